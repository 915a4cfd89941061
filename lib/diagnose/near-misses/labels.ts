import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import {
  formatRequirement,
  HOSTNAME_LABEL,
  requiredNodeAffinity,
  requiredPodAffinity,
  requirementsOf,
} from "@/lib/k8s/selectors";
import type { Requirement } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import type { NodeRequirement } from "@/lib/scheduler/plugins/node-affinity/reasons";
import { type LabelCounts, nodeLabels, nodesMeeting } from "../node-facts";
import type { NearMiss, Typo } from "./kinds";
import { closestKey, closestValue, isFlagValue } from "./likeness";

export interface Correction {
  meant: Requirement;
  typo: Typo;
}

/** All that a pod requires of a node's labels and name, across its alternative terms. */
export function nodeRequirements(spec: PodSpec): NodeRequirement[] {
  const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [];
  const selected = requirementsOf({ matchLabels: spec.nodeSelector });
  return [
    ...selected.map((requirement): NodeRequirement => ({ ...requirement, source: "nodeSelector" })),
    ...terms.flatMap((term, index) =>
      (["matchExpressions", "matchFields"] as const).flatMap((source) =>
        (term[source] ?? []).map((requirement) => ({ ...requirement, source, term: { index, of: terms.length } })),
      ),
    ),
  ];
}

function correctValues({ key, operator, values = [] }: Requirement, labels: LabelCounts): Correction | undefined {
  const offered = [...(labels.get(key)?.keys() ?? [])];
  // `In ["a,b"]` is a list written as one value.
  const parts = values.flatMap((value) => value.split(/\s*,\s*/));
  if (parts.length > values.length && parts.some((part) => offered.includes(part))) {
    return { meant: { key, operator, values: parts }, typo: "value" };
  }
  const found = values.map((value) => closestValue(value, offered));
  const typo = found.find((resemblance) => resemblance)?.typo;
  return typo && { meant: { key, operator, values: values.map((value, index) => found[index]?.text ?? value) }, typo };
}

/** The key under which the wanted value exists, when one key alone, or only pool labels, hold it. */
function keyHolding({ values = [] }: Requirement, labels: LabelCounts): string | undefined {
  const specific = values.filter((value) => !isFlagValue(value) && value !== "false");
  const keys = [...labels].filter(([, offered]) => specific.some((value) => offered.has(value))).map(([key]) => key);
  return keys.length === 1 ? keys[0] : keys.find((key) => /pool|group|^kubernetes\.io\//.test(key));
}

/** What a requirement that nothing meets was probably meant to be, given the labels that exist. */
export function correctRequirement(written: Requirement, labels: LabelCounts): Correction | undefined {
  const { key, operator, values } = written;
  if (operator !== "In" && operator !== "Exists") return undefined;
  if (labels.has(key)) return correctValues(written, labels);
  const withKey = (text: string): Requirement => ({ key: text, operator, ...(values && { values }) });
  const near = closestKey(key, [...labels.keys()]);
  if (near) {
    const holds = operator === "Exists" || values?.some((value) => labels.get(near.text)?.has(value));
    const meant = holds ? withKey(near.text) : correctValues(withKey(near.text), labels)?.meant;
    if (meant) return { meant, typo: near.typo };
  }
  const other = keyHolding(written, labels);
  return other === undefined ? undefined : { meant: withKey(other), typo: "key" };
}

/** A node's name is not always its hostname label, and people write one for the other. */
function correctHostname(cluster: Cluster, { key, operator, values = [] }: Requirement): Correction | undefined {
  if (key !== HOSTNAME_LABEL || operator !== "In") return undefined;
  const hostnames = values.flatMap((name) => cluster.node(name)?.labels[HOSTNAME_LABEL] ?? []);
  return hostnames.length > 0 ? { meant: { key, operator, values: hostnames }, typo: "value" } : undefined;
}

export function nodeLabelMisses(cluster: Cluster, spec: PodSpec): NearMiss[] {
  return nodeRequirements(spec).flatMap((written): NearMiss[] => {
    if (written.source === "matchFields" || nodesMeeting(cluster, written).length > 0) return [];
    const guess = (): Correction | undefined =>
      correctHostname(cluster, written) ?? correctRequirement(written, nodeLabels(cluster));
    const found = cluster.memo(`meant by ${formatRequirement(written)}`, guess, ["Node"]);
    return found ? [{ type: "node-label", written, ...found, nodes: nodesMeeting(cluster, found.meant).length }] : [];
  });
}

export function topologyKeyMisses(cluster: Cluster, spec: PodSpec): NearMiss[] {
  const rules = [
    ...(spec.topologySpreadConstraints?.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === "DoNotSchedule") ?? []),
    ...requiredPodAffinity(spec),
  ];
  const labels = nodeLabels(cluster);
  return unique(rules.map(({ topologyKey }) => topologyKey)).flatMap((written): NearMiss[] => {
    const near = labels.has(written) ? undefined : closestKey(written, [...labels.keys()]);
    return near ? [{ type: "topology-key", typo: near.typo, written, meant: near.text }] : [];
  });
}
