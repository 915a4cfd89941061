import { counted } from "@/lib/base/english";
import { codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { poolNames } from "@/lib/diagnose/node-facts";
import { selectsNode } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import type { DaemonSet } from "@/lib/k8s/types/workload";
import { taintList } from "@/lib/k8s/words";
import { poolList } from "@/lib/report/words/phrases";
import { withDaemonTolerations } from "@/lib/simulate/controllers/daemon-pods";
import { type Reach, reachOf } from "./replicas";
import type { IndexedWorkload } from "./workload-index";

/** What to know about a workload whose pods all run. */
export interface Caveat {
  type: "immovable" | "partial" | "unjudged";
  title: string;
  sentence: string;
}

/** For a DaemonSet that misses some of the nodes which its own selector allows. */
export function coverageCaveat(cluster: Cluster, daemonSet: DaemonSet, running: readonly Pod[]): Caveat | undefined {
  if (cluster.gap("Pod", daemonSet.metadata.namespace)) return undefined;
  const spec = withDaemonTolerations(daemonSet.spec.template.spec);
  const homes = new Set(running.map((pod) => pod.spec.nodeName));
  const missed = cluster.nodes.filter((node) => !homes.has(node.name) && selectsNode(spec, node));
  if (missed.length === 0) return undefined;
  const share = `${homes.size} of ${counted(homes.size + missed.length, "node")}`;
  const taints = missed.flatMap((node) => firstUntolerated(spec.tolerations, node.taints) ?? []);
  const distinct = [...new Map(taints.map((taint) => [`${taint.key} ${taint.value}`, taint])).values()];
  const why = distinct.length > 0 ? `, and does not tolerate the ${taintList(distinct, 3)}` : "";
  return {
    type: "partial",
    title: `On ${share}`,
    sentence: `It runs on ${share} that its selector allows. It misses ${missed.length} in ${poolList(poolNames(cluster, missed))}${why}.`,
  };
}

export function reachCaveat({ immovable, obstacle, unjudged }: Reach, replicas: number): Caveat | undefined {
  const left =
    unjudged > 0 ? `${unjudged} of its ${replicas} replicas were not checked for another node to move to.` : "";
  if (immovable.length === 0) {
    return unjudged > 0
      ? { type: "unjudged", title: `${counted(unjudged, "replica")} not checked`, sentence: left }
      : undefined;
  }
  const names = immovable.map(({ metadata }) => metadata.name);
  const why = obstacle ? ` (${obstacle})` : "";
  return {
    type: "immovable",
    title: `${counted(immovable.length, "replica")} cannot move${why}`,
    sentence:
      `No other node would take ${codes(names, "or", 3)} now${why}, so losing a node would leave a replica Pending. ${left}`.trimEnd(),
  };
}

export function workloadCaveat(
  cluster: Cluster,
  { workload, running }: Pick<IndexedWorkload, "workload" | "running">,
): Caveat | undefined {
  if (workload?.kind === "DaemonSet") return coverageCaveat(cluster, workload, running);
  return reachCaveat(reachOf(cluster, running), running.length);
}
