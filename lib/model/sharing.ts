import { boundedCache } from "@/lib/k8s/bounded-cache";
import { isKind } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";

const texts = new WeakMap<object, string>();

/** The JSON of a value that never changes, made once. */
export function jsonOf(value: object): string {
  let text = texts.get(value);
  if (text === undefined) {
    text = JSON.stringify(value);
    texts.set(value, text);
  }
  return text;
}

/** Whether two values would give the same JSON, but for the order of keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSameJson(item, b[at]));
  const [left, right] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  for (const key in left) if (!isSameJson(left[key], right[key])) return false;
  for (const key in right) if (left[key] === undefined && right[key] !== undefined) return false;
  return !Array.isArray(b);
}

const SHARED_METADATA = ["labels", "annotations", "ownerReferences"] as const;
const SHARED_SPEC = [
  "containers",
  "initContainers",
  "tolerations",
  "affinity",
  "nodeSelector",
  "topologySpreadConstraints",
  "volumes",
] as const;

/** Makes a function that swaps an object's parts for equal ones already held, so that replicas cost little memory. */
export function partSharer(): (object: KubeObject) => void {
  const canonical = boundedCache((text: string): unknown => JSON.parse(text));
  // Replicas arrive side by side, and comparing with the last one is cheaper than serialising.
  const latest = new Map<PropertyKey, unknown>();
  function share<Holder>(holder: Holder, fields: readonly (keyof Holder)[]): void {
    for (const field of fields) {
      const own = holder[field];
      if (own === undefined) continue;
      if (!isSameJson(own, latest.get(field))) latest.set(field, canonical(JSON.stringify(own)));
      holder[field] = latest.get(field) as Holder[keyof Holder];
    }
  }
  return (object) => {
    if (isKind(object, "Node") && object.spec) share(object.spec, ["taints"]);
    if (!isKind(object, "Pod")) return;
    share(object.metadata, SHARED_METADATA);
    share(object.spec, SHARED_SPEC);
  };
}
