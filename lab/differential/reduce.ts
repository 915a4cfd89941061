import type { KubeObject } from "../api";
import type { Pod } from "../pod";

/** Drops ever smaller runs of items for as long as the rest still fails. */
export async function shrink<T>(items: T[], stillFails: (rest: T[]) => Promise<boolean>): Promise<T[]> {
  let kept = items;
  for (let size = kept.length; size > 0; size = Math.floor(size / 2)) {
    for (let start = 0; start < kept.length; ) {
      const rest = kept.toSpliced(start, size);
      if (await stillFails(rest)) kept = rest;
      else start += size;
    }
  }
  return kept;
}

/** A pod on a node that is gone would be a different case, not a smaller one. */
function withoutOrphans(objects: KubeObject[]): KubeObject[] {
  const nodes = objects.flatMap(({ kind, metadata }) => (kind === "Node" ? [metadata.name] : []));
  return objects.filter((object) => {
    const node = object.kind === "Pod" && (object as Pod).spec.nodeName;
    return !node || nodes.includes(node);
  });
}

/** Leaves of `others`, and of the pod's own spec, just what the failure needs. The pod comes last. */
export async function reduceCase(
  pod: Pod,
  others: KubeObject[],
  stillFails: (objects: KubeObject[]) => Promise<boolean>,
): Promise<KubeObject[]> {
  const { containers, ...optional } = pod.spec;
  const podWith = (fields: [string, unknown][]): Pod => ({
    ...pod,
    spec: { containers, ...Object.fromEntries(fields) },
  });
  const fields = Object.entries(optional).filter(([, value]) => value !== undefined);

  // The scheduler never tries a pod whose device claim is missing.
  const claimed = pod.spec.resourceClaims?.map(({ resourceClaimName }) => resourceClaimName) ?? [];
  const isNeeded = ({ kind, metadata }: KubeObject): boolean => kind === "Namespace" || claimed.includes(metadata.name);
  const assemble = (rest: KubeObject[], subject: Pod): KubeObject[] => [
    ...others.filter(isNeeded),
    ...withoutOrphans(rest),
    subject,
  ];

  const dispensable = others.filter((object) => !isNeeded(object));
  const kept = await shrink(dispensable, (rest) => stillFails(assemble(rest, pod)));
  return assemble(kept, podWith(await shrink(fields, (rest) => stillFails(assemble(kept, podWith(rest))))));
}
