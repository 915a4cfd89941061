import { ensure, maxBy, sumBy } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { amountOf } from "@/lib/k8s/quantity";
import { WORKLOAD_ANNOTATION } from "@/lib/k8s/queues";
import { type Amounts, podRequests } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import type { KueueWorkload, PodSet } from "@/lib/k8s/types/queue";
import { admit, POD_DEFAULT_KINDS } from "../admission/admit";
import { ownerRefOf } from "./workloads";

/** One pod of a set, as the API server would store it. */
export function podOfSet(cluster: Cluster, workload: KueueWorkload, podSet: PodSet): Pod {
  const make = (): Pod => {
    const owner = { ...ownerRefOf(workload), controller: true };
    const { template } = podSet;
    const { name, namespace } = workload.metadata;
    const annotations = { ...template.metadata?.annotations, [WORKLOAD_ANNOTATION]: name };
    const podName = `${owner.name}-${podSet.name}`;
    const metadata = { ...template.metadata, name: podName, annotations, ownerReferences: [owner], namespace };
    return admit(cluster, { apiVersion: "v1", kind: "Pod", metadata, spec: template.spec }).pod;
  };
  const known = cluster.cache(podOfSet, () => new WeakMap<PodSet, Pod>(), POD_DEFAULT_KINDS);
  return ensure(known, podSet, make);
}

export function podSetOf({ spec: { podSets } }: KueueWorkload, { spec }: Pod): PodSet | undefined {
  const names = (containers: Pod["spec"]["containers"]): string[] => containers.map(({ name }) => name);
  return (
    podSets.find(({ template }) => isSameJson(template.spec.containers, spec.containers)) ??
    podSets.find(({ template }) => isSameJson(names(template.spec.containers), names(spec.containers))) ??
    podSets[0]
  );
}

/** Pods that have finished give their quota back. */
export function reclaimed({ status }: KueueWorkload, podSet: string): number {
  return status?.reclaimablePods?.find(({ name }) => name === podSet)?.count ?? 0;
}

/** The fewest pods with which Kueue would admit the set. */
export function leastCount(workload: KueueWorkload, { name, count, minCount = count }: PodSet): number {
  return Math.max(0, Math.min(minCount, count - reclaimed(workload, name)));
}

/** The quota that one pod takes. Kueue's own figure comes first, since its configuration may drop or convert resources. */
export function quotaPerPod(cluster: Cluster, workload: KueueWorkload, podSet: PodSet): Amounts {
  const reported = workload.status?.resourceRequests?.find(({ name }) => name === podSet.name)?.resources;
  const count = podSet.count - reclaimed(workload, podSet.name);
  if (!reported || count <= 0) return podRequests(podOfSet(cluster, workload, podSet), cluster.features);
  return new Map(Object.entries(reported).map(([resource, total]) => [resource, amountOf(resource, total) / count]));
}

/** The set that stands for the Workload: the workers with the devices, and not the launcher. */
export function largestPodSet(cluster: Cluster, workload: KueueWorkload): PodSet | undefined {
  const size = (podSet: PodSet): number =>
    sumBy(quotaPerPod(cluster, workload, podSet), ([resource, amount]) =>
      resource.includes("/") ? amount * 1e6 : resource === "cpu" ? amount : 0,
    );
  return maxBy(
    workload.spec.podSets.filter(({ count }) => count > 0),
    size,
  );
}
