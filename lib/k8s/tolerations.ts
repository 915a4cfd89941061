import type { Features } from "./features";
import type { Taint } from "./types/node";
import type { PodSpec, Toleration } from "./types/pod";

export const CORDON_TAINT: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

/** PreferNoSchedule only lowers a score. */
export function forbidsScheduling({ effect }: Taint): boolean {
  return effect === "NoSchedule" || effect === "NoExecute";
}

const INTEGER = /^(0|-?[1-9]\d*)$/;

function isComparison({ operator }: Toleration): boolean {
  return operator === "Gt" || operator === "Lt";
}

/** `Gt` tolerates a taint whose value is greater than its own. */
function comparesAs(operator: "Gt" | "Lt", own: string, tainted: string): boolean {
  if (!INTEGER.test(own) || !INTEGER.test(tainted)) return false;
  return operator === "Gt" ? BigInt(tainted) > BigInt(own) : BigInt(tainted) < BigInt(own);
}

/** The tolerations that the scheduler honours. `Gt` and `Lt` need a feature gate. */
export function honouredTolerations({ tolerations }: PodSpec, features: Features): Toleration[] | undefined {
  if (features.TaintTolerationComparisonOperators || !tolerations?.some(isComparison)) return tolerations;
  return tolerations.filter((toleration) => !isComparison(toleration));
}

export function matchesTaint({ key, operator, value = "", effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  if (operator === "Gt" || operator === "Lt") return comparesAs(operator, value, taint.value ?? "");
  return operator === "Exists" || ((!operator || operator === "Equal") && value === (taint.value ?? ""));
}

export function tolerates(tolerations: readonly Toleration[] | undefined, taint: Taint): boolean {
  if (tolerations) for (const toleration of tolerations) if (matchesTaint(toleration, taint)) return true;
  return false;
}

/** The first taint that keeps a pod with these tolerations out. */
export function firstUntolerated(
  tolerations: readonly Toleration[] | undefined,
  taints: readonly Taint[],
): Taint | undefined {
  for (const taint of taints) if (forbidsScheduling(taint) && !tolerates(tolerations, taint)) return taint;
  return undefined;
}

/** The narrowest toleration of a taint. */
export function tolerationFor({ key, value, effect }: Taint): Toleration {
  return value ? { key, operator: "Equal", value, effect } : { key, operator: "Exists", effect };
}

/** In kubectl's notation, `key=value:Effect`. */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ""}:${effect}`;
}
