import { interruption } from "@/lib/base/interruption";
import type { Cluster, NotPromise } from "@/lib/cluster/cluster";
import { refOf } from "@/lib/k8s/kinds";
import { unbound } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { FilterResult } from "./filter-result";
import { extendedClaimsOf } from "./plugins/dynamic-resources/extended-resources";

/** Runs every filter on every node, for a pod that occupies none. */
export function runFilters(cluster: Cluster, pod: Pod): FilterResult {
  interruption.check();
  return new FilterResult(cluster, pod);
}

/** Gives `read` a pod that occupies no node. A bound one is lifted off, so that it is not counted against itself. */
export function withLifted<Result extends NotPromise>(
  cluster: Cluster,
  pod: Pod,
  read: (cluster: Cluster, pod: Pod) => Result,
): Result {
  if (!pod.spec.nodeName || !cluster.hasPod(pod)) return read(cluster, pod);
  return cluster.suppose((cluster) => {
    cluster.assumeGone(refOf(pod));
    for (const claim of extendedClaimsOf(cluster, pod)) cluster.assumeGone(refOf(claim));
    return read(cluster, unbound(pod));
  });
}

/** Filters for any pod, bound or not. */
export function withFilterResult<Result extends NotPromise>(
  cluster: Cluster,
  pod: Pod,
  read: (filterResult: FilterResult) => Result,
): Result {
  return withLifted(cluster, pod, (cluster, lifted) => read(runFilters(cluster, lifted)));
}
