import { sumBy } from "@/lib/base/collections";
import { jsonOf } from "@/lib/base/json-tree";
import type { NodeInfo } from "@/lib/cluster/node-info";
import {
  isEmptyTerm,
  isParsable,
  labelValue,
  matchesNodeSelector,
  matchesNodeTerm,
  matchesValue,
  requiredNodeAffinity,
  selectsNode,
} from "@/lib/k8s/selectors";
import type { NodeSelectorTerm } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { reasonWhere } from "../../explain";
import type { NodesReason, SchedulerPlugin, Scores, Scoring } from "../../plugin";
import { againstHighest } from "../../score";
import { unresolvable } from "../../status";
import { NODE_AFFINITY_REASONS, type NodeAffinityReason, type NodeRequirement } from "./reasons";
import { nodesSelectedBy, selectionKey } from "./selected-nodes";

const MISMATCH = unresolvable("node(s) didn't match Pod's node affinity/selector");
const ENFORCED = unresolvable("node(s) didn't match scheduler-enforced node affinity");

/** A node must match `nodeSelector`, any one term of the required affinity, and the affinity that the profile adds. */
export const nodeAffinity: SchedulerPlugin<"NodeAffinity", NodeAffinityReason> = {
  name: "NodeAffinity",
  title: "Node selection",
  reads: [],
  isLocal: true,
  score: { weight: 2, title: "preferred node affinity", of: scorePreferredTerms },
  reasons: NODE_AFFINITY_REASONS,
  preFilter({ spec }, cluster, args) {
    const enforced = args.NodeAffinity?.addedAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
    const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms;
    if (!terms && !spec.nodeSelector && !enforced) return undefined;
    const only = terms && namedNodes(terms);
    const selected = only ? undefined : nodesSelectedBy(cluster, spec);
    const accepts = (node: NodeInfo): boolean =>
      selected ? selected[node.index] === 1 : only?.has(node.name) === true && selectsNode(spec, node);
    const isBarred = (node: NodeInfo): boolean => enforced !== undefined && !matchesNodeSelector(enforced, node);
    return {
      filter: (node) => (isBarred(node) ? ENFORCED : accepts(node) ? "pass" : MISMATCH),
      explain: (nodes) => [
        ...(enforced ? reasonWhere(nodes, isBarred, () => ({ code: "profile-affinity", required: enforced })) : []),
        ...explainSelector(spec, nodes),
        ...(terms ? explainTerms(terms, nodes) : []),
      ],
      // No other pod would share the result of one that names its node.
      sharedAs: only ? undefined : `affinity ${selectionKey(spec)} ${enforced ? jsonOf(enforced) : ""}`,
      nodeNames: only,
      rejection: only?.size === 0 ? "pod affinity terms conflict" : undefined,
    };
  },
};

/** When every term names its nodes, as a DaemonSet pod's does, the scheduler looks at no others. */
function namedNodes(terms: NodeSelectorTerm[]): Set<string> | undefined {
  const names: string[] = [];
  for (const { matchFields = [] } of terms) {
    const [first, ...rest] = matchFields.filter(({ operator }) => operator === "In").map(({ values = [] }) => values);
    if (!first) return undefined;
    names.push(...first.filter((name) => rest.every((values) => values.includes(name))));
  }
  return terms.length > 0 ? new Set(names) : undefined;
}

function valueFor({ source, key }: NodeRequirement, node: NodeInfo): string | undefined {
  return source === "matchFields" ? node.name : labelValue(node.labels, key);
}

function meets(requirement: NodeRequirement): (node: NodeInfo) => boolean {
  if (requirement.source === "matchExpressions" && !isParsable(requirement)) return () => false;
  return (node) => matchesValue(requirement, valueFor(requirement, node));
}

function explainRequirement(requirement: NodeRequirement, nodes: NodeInfo[]): NodesReason<NodeAffinityReason>[] {
  const isMet = meets(requirement);
  return reasonWhere(
    nodes,
    (node) => !isMet(node),
    (failing) => {
      const values = new Set<string | undefined>();
      for (const node of failing) values.add(valueFor(requirement, node));
      const found = [...values].filter((value) => value !== undefined).sort();
      return { code: "requirement-unmet", requirement, found, absent: values.has(undefined) };
    },
  );
}

function explainSelector({ nodeSelector = {} }: PodSpec, nodes: NodeInfo[]): NodesReason<NodeAffinityReason>[] {
  return Object.entries(nodeSelector).flatMap(([key, value]) =>
    explainRequirement({ source: "nodeSelector", key, operator: "In", values: [value] }, nodes),
  );
}

function explainTerms(terms: NodeSelectorTerm[], nodes: NodeInfo[]): NodesReason<NodeAffinityReason>[] {
  const alternatives = terms.flatMap((term, index): NodeRequirement[][] => {
    const position = { index, of: terms.length };
    const from = (source: "matchExpressions" | "matchFields"): NodeRequirement[] =>
      (term[source] ?? []).map((requirement) => ({ ...requirement, source, term: position }));
    return isEmptyTerm(term) ? [] : [[...from("matchExpressions"), ...from("matchFields")]];
  });
  if (alternatives.length === 0) return [{ reason: { code: "empty-affinity-term" }, nodes }];
  const tests = alternatives.map((requirements) => requirements.map(meets));
  const unmatched = nodes.filter((node) => !tests.some((term) => term.every((isMet) => isMet(node))));
  return alternatives.flat().flatMap((requirement) => explainRequirement(requirement, unmatched));
}

function scorePreferredTerms({ pod, feasible, framework }: Scoring): Scores {
  const terms = [pod.spec.affinity?.nodeAffinity, framework.args.NodeAffinity?.addedAffinity].flatMap(
    (affinity) => affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [],
  );
  if (terms.length === 0) return undefined;
  const weightOn = (node: NodeInfo): number =>
    sumBy(terms, ({ weight, preference }) => (matchesNodeTerm(preference, node) ? weight : 0));
  return againstHighest(feasible.map(weightOn)) ?? 0;
}
