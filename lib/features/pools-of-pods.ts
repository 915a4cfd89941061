import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Pod } from "@/lib/k8s/types/pod";

/** The pool of each pod that is on a known node, so a pool is listed once for each of its pods. */
export function poolsOfPods(cluster: Cluster, pods: readonly Pod[]): Pool[] {
  return pods.flatMap(({ spec }) => cluster.node(spec.nodeName ?? "") ?? []).map((node) => cluster.poolOf(node));
}
