import { boundedCache } from "@/lib/k8s/bounded-cache";
import type { ObjectMeta } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";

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

/** Makes a function that swaps a pod's parts for equal ones already held, so that replicas cost little memory. */
export function partSharer(): (metadata: ObjectMeta, spec: PodSpec) => void {
  const canonical = boundedCache((text: string): unknown => JSON.parse(text));
  function share<Holder>(holder: Holder, fields: readonly (keyof Holder)[]): void {
    for (const field of fields) {
      if (holder[field] !== undefined) holder[field] = canonical(JSON.stringify(holder[field])) as Holder[keyof Holder];
    }
  }
  return (metadata, spec) => {
    share(metadata, SHARED_METADATA);
    share(spec, SHARED_SPEC);
  };
}
