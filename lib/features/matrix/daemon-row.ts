import { sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { unbound } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { DaemonSet } from "@/lib/k8s/types/workload";
import { obstaclesOf } from "@/lib/report/obstacles";
import { poolFit } from "@/lib/report/pool-fit";
import { runFilters } from "@/lib/scheduler/run-filters";
import { targetNodeName } from "@/lib/simulate/controllers/daemon-pods";
import type { Cell, Cells } from "./cells";
import type { Column } from "./columns";
import type { IndexedWorkload } from "./workload-index";

/**
 * Each pod of a DaemonSet is tied to its node, so no one pod can stand for the row. A node that runs one counts as
 * fitting, and the others are judged for a pod without the tie. A column in which a pod waits in vain is blocked.
 */
export function daemonCells(
  cluster: Cluster,
  entry: IndexedWorkload,
  daemonSet: DaemonSet,
  pod: Pod,
  columns: Column[],
): Cells {
  const free = unbound(pod);
  const { affinity } = daemonSet.spec.template.spec;
  const filterResult = runFilters(cluster, { ...free, spec: { ...free.spec, affinity } });
  const running = new Set(entry.running.map(targetNodeName));
  const bound = new Set(entry.troubled.map((subject) => subject.pod.spec.nodeName));
  const awaited = new Set(
    entry.troubled.flatMap((subject) => (subject.state === "pending" ? [targetNodeName(subject.pod)] : [])),
  );

  return columns.map(({ id, name, nodes }) => {
    const empty = nodes.filter((node) => !running.has(node.name) && !bound.has(node.name));
    const refusing = empty.filter((node) => awaited.has(node.name) && filterResult.outcome(node) === "fail");
    const rest = poolFit(filterResult, { name, nodes: refusing.length > 0 ? refusing : empty, platform: "label" });
    const fit = nodes.length - sumBy(empty, (node) => Number(filterResult.outcome(node) !== "pass"));
    // A new node does not help a pod that is tied to an old one.
    const blocked = rest.state === "scale-up" && nodes.length > 0 ? "full" : rest.state;
    const state = refusing.length === 0 && fit > 0 ? "fits" : blocked;
    const cell: Cell = {
      state,
      fit,
      total: nodes.length,
      ...obstaclesOf(state, rest.filterReasons),
      running: sumBy(nodes, (node) => Number(running.has(node.name))),
      meant: false,
      waiting: refusing.length || undefined,
    };
    return [id, cell];
  });
}
