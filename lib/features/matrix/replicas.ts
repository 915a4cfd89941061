import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareObjects } from "@/lib/cluster/object-store";
import { controllerRef } from "@/lib/cluster/ownership";
import { scaleUpOutlook } from "@/lib/diagnose/scale-up-outlook";
import { claimNames } from "@/lib/k8s/claims";
import { labelValue, selectsNode, ZONE_LABEL } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import { obstaclesOf } from "@/lib/report/obstacles";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import type { Cells } from "./cells";
import type { Column } from "./columns";

/** Where a workload's running pods may go, all of them taken together. */
export interface Reach {
  /** By node name, a replica that the node would take. */
  open: Map<string, Pod>;
  /** Replicas that no other node would take now, even after a scale-up. */
  immovable: Pod[];
  /** What most often keeps the first of them from the other nodes. */
  obstacle?: string;
  /** Replicas that were left out, to keep a large cluster's matrix quick. */
  unjudged: number;
}

const NODE_TESTS_PER_ROW = 10_000;
const MOST_RUNS = 32;

/** Replicas with equal keys face the same nodes, apart from their own. */
function likenessOf(cluster: Cluster, pod: Pod): string {
  const { spec } = pod;
  const hasTopology =
    spec.topologySpreadConstraints?.length || spec.affinity?.podAntiAffinity || spec.affinity?.podAffinity;
  const zone = hasTopology ? labelValue(cluster.node(spec.nodeName ?? "")?.labels ?? {}, ZONE_LABEL) : "";
  return `${controllerRef(pod)?.uid} ${zone} ${claimNames(pod)}`;
}

function hasWayOut(filterResult: FilterResult, home: string | undefined): boolean {
  const { cluster, unknown } = filterResult;
  if (cluster.gap("Node") || unknown.some(({ name }) => name !== home)) return true;
  return scaleUpOutlook(filterResult).some(({ scaleUp }) => scaleUp.outcome === "fits");
}

function obstacleOf(filterResult: FilterResult, home: NodeInfo): string | undefined {
  const { cluster } = filterResult;
  const neighbours = cluster.poolOf(home).nodes.filter((node) => node !== home);
  const others = neighbours.length > 0 ? neighbours : cluster.nodes.filter((node) => node !== home);
  return obstaclesOf("never", filterResult.reasonsOn(others)).reasons[0];
}

export function reachOf(cluster: Cluster, running: readonly Pod[]): Reach {
  const reach: Reach = { open: new Map(), immovable: [], unjudged: 0 };
  let runsLeft = Math.min(MOST_RUNS, Math.ceil(NODE_TESTS_PER_ROW / cluster.nodes.length));

  /** Gives the number of other nodes that would take the pod. */
  const judge = (pod: Pod): number =>
    withFilterResult(cluster, pod, (filterResult) => {
      const home = cluster.node(pod.spec.nodeName ?? "");
      for (const { name } of filterResult.feasible) if (!reach.open.has(name)) reach.open.set(name, pod);
      const others = filterResult.feasible.filter((node) => node !== home).length;
      if (home && others === 0 && !hasWayOut(filterResult, home.name)) {
        reach.immovable.push(pod);
        reach.obstacle ??= obstacleOf(filterResult, home);
      }
      return others;
    });

  // A static pod belongs to its node, and is not expected to move.
  const pods = running.filter((pod) => controllerRef(pod)?.kind !== "Node").sort(compareObjects);
  for (const alike of groupBy(pods, (pod) => likenessOf(cluster, pod)).values()) {
    // With two other nodes open to one replica, each replica like it has at least one that is not its own.
    let isSettled = false;
    for (const pod of alike) {
      if (!isSettled && runsLeft-- > 0) {
        isSettled = judge(pod) >= 2;
        continue;
      }
      if (!isSettled) reach.unjudged++;
      const home = cluster.node(pod.spec.nodeName ?? "");
      if (home && keepsItsPods(home, pod)) reach.open.set(home.name, pod);
    }
  }
  return reach;
}

/** A replica that was not judged has room where it is. Only a cordon, a label or a taint could have closed it since. */
function keepsItsPods(node: NodeInfo, { spec }: Pod): boolean {
  return !node.unschedulable && selectsNode(spec, node) && !firstUntolerated(spec.tolerations, node.taints);
}

/** Cells that were judged for one replica, opened wherever another replica fits. */
export function withReach(cells: Cells, columns: Column[], { open }: Reach): Cells {
  return cells.map(([id, cell], index) => {
    const fit = columns[index]?.nodes.filter(({ name }) => open.has(name)).length ?? 0;
    return [id, fit > cell.fit ? { ...cell, state: "fits", fit, reasons: [], kinds: [] } : cell];
  });
}
