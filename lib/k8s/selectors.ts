import { isLabelValue } from "./label-syntax";
import type { LabelSelector, Labels, NodeSelector, NodeSelectorTerm, Requirement } from "./types/meta";
import type { PodAffinityTerm, PodSpec } from "./types/pod";

export const HOSTNAME_LABEL = "kubernetes.io/hostname";
export const OS_LABEL = "kubernetes.io/os";
export const ARCH_LABEL = "kubernetes.io/arch";
export const ZONE_LABEL = "topology.kubernetes.io/zone";
export const REGION_LABEL = "topology.kubernetes.io/region";
export const INSTANCE_TYPE_LABEL = "node.kubernetes.io/instance-type";

/** What a node selector reads. Without a name, `matchFields` always passes, as it does for volumes. */
export interface Selectable {
  name?: string;
  labels: Labels;
}

/** Safe for keys such as `constructor`, which are valid labels. */
export function labelValue(labels: Labels | undefined, key: string): string | undefined {
  const value: unknown = labels?.[key];
  return typeof value === "string" ? value : undefined;
}

function readInteger(text: string | undefined): bigint | undefined {
  if (text === undefined || !/^[+-]?\d+$/.test(text)) return undefined;
  const value = BigInt(text);
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

export function matchesValue({ operator, values = [] }: Requirement, value: string | undefined): boolean {
  switch (operator) {
    case "In":
      return value !== undefined && values.includes(value);
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    case "Gt":
    case "Lt": {
      const [actual, bound] = [readInteger(value), readInteger(values[0])];
      if (actual === undefined || bound === undefined) return false;
      return operator === "Gt" ? actual > bound : actual < bound;
    }
    default:
      return false;
  }
}

export function matchesRequirement(requirement: Requirement, labels: Labels | undefined): boolean {
  return matchesValue(requirement, labelValue(labels, requirement.key));
}

export function hasLabels(wanted: Labels | undefined, labels: Labels | undefined): boolean {
  for (const key in wanted) if (labels?.[key] !== wanted[key]) return false;
  return true;
}

/** An absent selector matches nothing, and an empty one everything. */
export function matchesSelector(selector: LabelSelector | undefined, labels: Labels | undefined): boolean {
  if (!selector || !hasLabels(selector.matchLabels, labels)) return false;
  return selector.matchExpressions?.every((requirement) => matchesRequirement(requirement, labels)) ?? true;
}

export function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  const equalities = Object.entries(matchLabels).map(([key, value]) => ({ key, operator: "In", values: [value] }));
  return [...equalities, ...matchExpressions];
}

/** A requirement on each of these keys that `labels` has, with its value there. `matchLabelKeys` works this way. */
export function requirementsFrom(labels: Labels | undefined, keys: readonly string[], operator = "In"): Requirement[] {
  return keys.flatMap((key) => {
    const value = labelValue(labels, key);
    return value === undefined ? [] : { key, operator, values: [value] };
  });
}

export function selectorByName(nodeNames: string[]): NodeSelector {
  return { nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: nodeNames }] }] };
}

export function isEmptySelector(selector: LabelSelector): boolean {
  return requirementsOf(selector).length === 0;
}

/** The API accepts some values that the scheduler cannot parse. Their whole term then matches nothing. */
export function isParsable({ values = [] }: Requirement): boolean {
  return values.every(isLabelValue);
}

export function isEmptyTerm({ matchExpressions, matchFields }: NodeSelectorTerm): boolean {
  return !matchExpressions?.length && !matchFields?.length;
}

export function matchesNodeTerm(term: NodeSelectorTerm, { name, labels }: Selectable): boolean {
  const { matchExpressions = [], matchFields = [] } = term;
  return (
    !isEmptyTerm(term) &&
    matchExpressions.every((requirement) => matchesRequirement(requirement, labels)) &&
    (name === undefined || matchFields.every((requirement) => matchesValue(requirement, name))) &&
    matchExpressions.every(isParsable)
  );
}

export function matchesNodeSelector(selector: NodeSelector, node: Selectable): boolean {
  return selector.nodeSelectorTerms.some((term) => matchesNodeTerm(term, node));
}

export function requiredNodeAffinity(spec: PodSpec): NodeSelector | undefined {
  return spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
}

export function requiredPodAffinity(spec: PodSpec): PodAffinityTerm[] {
  return spec.affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

/** Whether a pod's `nodeSelector` and required node affinity both accept the node. */
export function selectsNode(spec: PodSpec, node: Selectable): boolean {
  const affinity = requiredNodeAffinity(spec);
  return hasLabels(spec.nodeSelector, node.labels) && (!affinity || matchesNodeSelector(affinity, node));
}

export function formatRequirement({ key, operator, values = [] }: Requirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  const sign = { In: "=", NotIn: "!=", Gt: ">", Lt: "<" }[operator];
  if (sign && values.length === 1) return `${key}${sign}${values[0]}`;
  return `${key} ${operator.toLowerCase()} (${values.join(", ")})`;
}

/** In kubectl's `-l` notation. */
export function formatSelector(selector: LabelSelector | undefined): string {
  if (!selector) return "(no selector)";
  return requirementsOf(selector).map(formatRequirement).join(", ") || "(any labels)";
}
