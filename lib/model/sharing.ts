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
  function share<Holder>(holder: Holder, fields: readonly (keyof Holder)[]): void {
    for (const field of fields) {
      if (holder[field] !== undefined) holder[field] = canonical(JSON.stringify(holder[field])) as Holder[keyof Holder];
    }
  }
  return (object) => {
    if (isKind(object, "Node") && object.spec) share(object.spec, ["taints"]);
    if (!isKind(object, "Pod")) return;
    share(object.metadata, SHARED_METADATA);
    share(object.spec, SHARED_SPEC);
  };
}
