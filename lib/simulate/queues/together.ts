import { groupBy, maxBy, sumBy } from "@/lib/base/collections";
import type { Cluster, NotPromise } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { podRequests } from "@/lib/k8s/requests";
import { labelValue } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import { roomCounter } from "../demand";
import { deletePod } from "../lifecycle";
import { Placer } from "../placer";

export interface Together<Why> {
  placed: number;
  /** Some nodes could not be judged, so more may fit. */
  unknown: boolean;
  /** For the first pod that finds no node, once the others have theirs. */
  why?: Why;
}

/** Places pods all at once, the largest first. `leaving` are supposed gone before that. */
export function placeTogether<Why extends NotPromise>(
  cluster: Cluster,
  pods: readonly Pod[],
  leaving: readonly Pod[],
  explain: (filterResult: FilterResult) => Why,
): Together<Why> {
  const devices = (pod: Pod): number =>
    sumBy(podRequests(pod, cluster.features), ([resource, amount]) => (resource.includes("/") ? amount : 0));
  const cpu = (pod: Pod): number => podRequests(pod, cluster.features).get("cpu") ?? 0;
  const inOrder = pods.toSorted((a, b) => devices(b) - devices(a) || cpu(b) - cpu(a));
  return cluster.suppose((cluster) => {
    for (const pod of leaving) deletePod(cluster, pod);
    // Only the count matters, so the nodes need no scores.
    const placer = new Placer(cluster, Infinity);
    const stuck = new Map<string, Pod>();
    let [placed, unknown] = [0, false];
    for (const pod of inOrder) {
      if (stuck.size > 0 && stuck.has(JSON.stringify(pod.spec))) continue;
      const placing = placer.place(pod);
      if (placing.node) placed++;
      else stuck.set(JSON.stringify(pod.spec), placing.pod);
      unknown ||= placing.unknown;
    }
    const [first] = stuck.values();
    return { placed, unknown, why: first && explain(runFilters(cluster, first)) };
  });
}

/** The domain with room for the most copies of a pod. Its nodes agree on all `keys`. Undefined if that is not known. */
export function roomiestDomain(
  cluster: Cluster,
  pod: Pod,
  keys: readonly string[],
  needed = keys,
): { labels: Labels; fit: number } | undefined {
  const { feasible, unknown } = runFilters(cluster, pod);
  if (unknown.length > 0 || cluster.gap("Node")) return undefined;
  const roomOn = roomCounter(cluster, pod);
  const labelsOf = ({ labels }: NodeInfo): Labels => Object.fromEntries(keys.map((key) => [key, labels[key] ?? ""]));
  const labelled = feasible.filter(({ labels }) => needed.every((key) => labelValue(labels, key) !== undefined));
  const domains = [...groupBy(labelled, (node) => JSON.stringify(labelsOf(node))).values()].map((nodes) => ({
    labels: labelsOf(nodes[0] as NodeInfo),
    // A node that passes the filters takes one pod at least, even where its devices are not counted as a resource.
    fit: sumBy(nodes, (node) => Math.max(1, roomOn(node).copies)),
  }));
  return maxBy(domains, ({ fit }) => fit) ?? { labels: {}, fit: 0 };
}
