import { formatRequirement, requiredNodeAffinity, requirementsOf } from "@/lib/k8s/selectors";
import type { Labels, Requirement, ResourceList } from "@/lib/k8s/types/meta";
import type { Container, PodAffinityTerm, PodSpec, Toleration } from "@/lib/k8s/types/pod";
import type { NearMiss, NearMissOf } from "./kinds";

function replaceEntry(entries: Labels, oldKey: string, key: string, value: string | undefined): Labels {
  return Object.fromEntries(
    Object.entries(entries).map((entry) => (entry[0] === oldKey ? [key, value ?? entry[1]] : entry)),
  );
}

function replaceRequirement(list: Requirement[], written: Requirement, meant: Requirement): Requirement[] {
  return list.map((item) => (formatRequirement(item) === formatRequirement(written) ? meant : item));
}

function correctNodeLabel(spec: PodSpec, { written, meant }: NearMissOf<"node-label">): PodSpec {
  if (written.source === "nodeSelector") {
    return { ...spec, nodeSelector: replaceEntry(spec.nodeSelector ?? {}, written.key, meant.key, meant.values?.[0]) };
  }
  const { source } = written;
  const nodeSelectorTerms = requiredNodeAffinity(spec)?.nodeSelectorTerms.map((term) =>
    term[source] ? { ...term, [source]: replaceRequirement(term[source], written, meant) } : term,
  );
  if (!nodeSelectorTerms) return spec;
  const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
  return { ...spec, affinity: { ...spec.affinity, nodeAffinity: { ...spec.affinity?.nodeAffinity, ...required } } };
}

function correctToleration(spec: PodSpec, { written, meant }: NearMissOf<"toleration">): PodSpec {
  const isWritten = ({ key, value, effect }: Toleration): boolean =>
    key === written.key && value === written.value && effect === written.effect;
  const tolerations = spec.tolerations ?? [];
  // Admission may have added the toleration, or an earlier correction replaced it.
  if (!tolerations.some(isWritten)) return { ...spec, tolerations: [...tolerations, meant] };
  return { ...spec, tolerations: tolerations.map((toleration) => (isWritten(toleration) ? meant : toleration)) };
}

function mapAffinityTerms(spec: PodSpec, change: (term: PodAffinityTerm) => PodAffinityTerm): PodSpec {
  const terms = spec.affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  if (!terms) return spec;
  const required = { requiredDuringSchedulingIgnoredDuringExecution: terms.map(change) };
  return { ...spec, affinity: { ...spec.affinity, podAffinity: { ...spec.affinity?.podAffinity, ...required } } };
}

function correctTopologyKey(spec: PodSpec, { written, meant }: NearMissOf<"topology-key">): PodSpec {
  const rename = <Rule extends { topologyKey: string }>(rule: Rule): Rule =>
    rule.topologyKey === written ? { ...rule, topologyKey: meant } : rule;
  const constraints = spec.topologySpreadConstraints?.map(rename);
  return { ...mapAffinityTerms(spec, rename), ...(constraints && { topologySpreadConstraints: constraints }) };
}

function correctPodLabel(spec: PodSpec, { written, meant }: NearMissOf<"pod-label">): PodSpec {
  return mapAffinityTerms(spec, (term) => {
    const { matchLabels, matchExpressions } = term.labelSelector ?? {};
    const labelSelector = { ...term.labelSelector };
    if (matchLabels && matchLabels[written.key] === written.values?.[0]) {
      labelSelector.matchLabels = replaceEntry(matchLabels, written.key, meant.key, meant.values?.[0]);
    }
    if (matchExpressions) labelSelector.matchExpressions = replaceRequirement(matchExpressions, written, meant);
    return term.labelSelector ? { ...term, labelSelector } : term;
  });
}

function correctNamespace(spec: PodSpec, miss: NearMissOf<"namespace">): PodSpec {
  const asked = requirementsOf(miss.term.labelSelector ?? {}).map(formatRequirement);
  // The pod's term may hold more than its template's: admission adds `matchLabelKeys` to it.
  const isSame = ({ labelSelector = {} }: PodAffinityTerm): boolean =>
    requirementsOf(labelSelector).every((requirement) => asked.includes(formatRequirement(requirement)));
  return mapAffinityTerms(spec, (term) =>
    isSame(term) ? { ...term, namespaces: [...(term.namespaces ?? []), miss.meant] } : term,
  );
}

function mapResources(
  spec: PodSpec,
  change: (list: ResourceList, side: "request" | "limit", container: string) => ResourceList,
): PodSpec {
  const changeContainer = (container: Container): Container => {
    if (!container.resources) return container;
    const resources = { ...container.resources };
    if (resources.requests) resources.requests = change(resources.requests, "request", container.name);
    if (resources.limits) resources.limits = change(resources.limits, "limit", container.name);
    return { ...container, resources };
  };
  const initContainers = spec.initContainers?.map(changeContainer);
  return { ...spec, containers: spec.containers.map(changeContainer), ...(initContainers && { initContainers }) };
}

function correctName(spec: PodSpec, { field, written, meant }: NearMissOf<"name">): PodSpec {
  if (field !== "claimName") return { ...spec, [field]: meant };
  const volumes = spec.volumes?.map((volume) =>
    volume.persistentVolumeClaim?.claimName === written
      ? { ...volume, persistentVolumeClaim: { ...volume.persistentVolumeClaim, claimName: meant } }
      : volume,
  );
  return { ...spec, volumes };
}

/** The spec of a pod, or of its template, with what was meant in place of what is written. */
export function correct(spec: PodSpec, miss: NearMiss): PodSpec {
  switch (miss.type) {
    case "node-label":
      return correctNodeLabel(spec, miss);
    case "toleration":
      return correctToleration(spec, miss);
    case "topology-key":
      return correctTopologyKey(spec, miss);
    case "pod-label":
      return correctPodLabel(spec, miss);
    case "namespace":
      return correctNamespace(spec, miss);
    case "unit":
      return mapResources(spec, (list, side, container) =>
        container === miss.container ? replaceEntry(list, miss.resource, miss.resource, miss.meant[side]) : list,
      );
    case "resource-name":
      return mapResources(spec, (list) => replaceEntry(list, miss.written, miss.meant, undefined));
    case "name":
      return correctName(spec, miss);
  }
}
