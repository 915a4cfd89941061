import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, workloadOf } from "@/lib/cluster/ownership";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Holder } from "./cause";

type Identity = Pick<Holder, "kind" | "namespace" | "name" | "workload">;

function identify(cluster: Cluster, pod: Pod): Identity {
  const workload = workloadOf(cluster, pod);
  const namespace = namespaceOf(pod);
  if (workload) return { kind: workload.kind, namespace, name: workload.metadata.name, workload };
  const owner = controllerRef(pod);
  // A static pod's owner is its node, which says nothing of what it is.
  if (!owner || owner.kind === "Node") return { kind: "Pod", namespace, name: pod.metadata.name };
  return { kind: owner.kind, namespace, name: owner.name };
}

const keyOf = ({ kind, namespace, name }: Identity): string => `${kind} ${namespace}/${name}`;

/** Tells whether a holder is this pod's own workload. */
export function ownershipTest(cluster: Cluster, pod: Pod): (holder: Identity) => boolean {
  const own = identify(cluster, pod);
  return ({ kind, namespace, name }) => name === own.name && namespace === own.namespace && kind === own.kind;
}

/** Pods by the workload that they belong to, the most numerous first. `judged` is the pod being explained. */
export function holdersOf(cluster: Cluster, pods: Iterable<Pod>, judged?: Pod): Holder[] {
  const isOwn = judged && ownershipTest(cluster, judged);
  const holders = new Map<string, Holder>();
  const byController = groupBy(pods, (pod) => {
    const owner = controllerRef(pod);
    return owner && owner.kind !== "Node" ? (owner.uid ?? `${pod.metadata.namespace}/${owner.name}`) : pod;
  });
  for (const group of byController.values()) {
    const identity = identify(cluster, group[0] as Pod);
    const key = keyOf(identity);
    const pods = holders.get(key)?.pods.concat(group) ?? group;
    holders.set(key, { ...identity, pods, own: isOwn?.(identity) ?? false });
  }
  return [...holders.values()].sort((a, b) => b.pods.length - a.pods.length);
}
