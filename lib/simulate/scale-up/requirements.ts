import {
  ARCH_LABEL,
  INSTANCE_TYPE_LABEL,
  matchesValue,
  OS_LABEL,
  REGION_LABEL,
  requiredNodeAffinity,
  requirementsOf,
  ZONE_LABEL,
} from "@/lib/k8s/selectors";
import type { Requirement } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { BETA_REGION_LABEL, BETA_ZONE_LABEL } from "@/lib/scheduler/volumes/in-tree";

/** The kubelet still sets the old keys beside the new. */
export const OLD_KEYS: ReadonlyMap<string, string> = new Map([
  ["beta.kubernetes.io/arch", ARCH_LABEL],
  ["beta.kubernetes.io/os", OS_LABEL],
  ["beta.kubernetes.io/instance-type", INSTANCE_TYPE_LABEL],
  [BETA_ZONE_LABEL, ZONE_LABEL],
  [BETA_REGION_LABEL, REGION_LABEL],
]);

export function currentKey({ key }: Requirement): string {
  return OLD_KEYS.get(key) ?? key;
}

/** Labels that follow from the kind of machine. */
export function describesMachine(key: string): boolean {
  return (
    [ARCH_LABEL, OS_LABEL, INSTANCE_TYPE_LABEL].includes(key) ||
    /^(karpenter\.k8s\.\w+|eks\.amazonaws\.com)\/instance-|^karpenter\.azure\.com\/sku-/.test(key)
  );
}

export function requirementsOn(requirements: readonly Requirement[], key: string): Requirement[] {
  return requirements.filter((requirement) => currentKey(requirement) === key);
}

/** Karpenter adds `Gte` and `Lte` to the operators of Kubernetes. */
export function allows(requirements: readonly Requirement[], value: string | undefined): boolean {
  return requirements.every((requirement) => {
    const strict = { Gte: "Gt", Lte: "Lt" }[requirement.operator];
    if (!strict) return matchesValue(requirement, value);
    return value === requirement.values?.[0] || matchesValue({ ...requirement, operator: strict }, value);
  });
}

/** Every value that requirements on one key leave, or nothing if they leave the choice open. */
export function listedValues(requirements: readonly Requirement[]): string[] | undefined {
  return requirements.find(({ operator }) => operator === "In")?.values?.filter((value) => allows(requirements, value));
}

/** Values that requirements on one key allow, with the nearest to each numeric bound. */
export function exampleValues(requirements: readonly Requirement[]): string[] {
  const named = requirements.flatMap(({ values = [] }) => values);
  const beside = named.filter((value) => /^\d+$/.test(value)).flatMap((value) => [`${+value + 1}`, `${+value - 1}`]);
  return [...named, ...beside, "any"].filter((value) => allows(requirements, value));
}

/** The alternative sets of requirements under which a pod accepts a node. */
export function alternativesOf(spec: PodSpec): Requirement[][] {
  const selector = requirementsOf({ matchLabels: spec.nodeSelector });
  const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [];
  return terms.length > 0 ? terms.map(({ matchExpressions = [] }) => [...selector, ...matchExpressions]) : [selector];
}
