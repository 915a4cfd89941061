import { ensure, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { formatRowId, parseRowId, rowOfPod } from "@/lib/features/matrix/row-id";
import { runningReplicas } from "@/lib/features/whatif/workloads";
import { podRequests } from "@/lib/k8s/requests";
import { applyChanges } from "@/lib/simulate/changes/apply";
import type { Change } from "@/lib/simulate/changes/changes";
import type { Move } from "@/lib/simulate/changes/outcome";
import { columnOf } from "./capacity";
import type { Traffic } from "./view";

/** The map may list other resources than this query knows of, so these amounts go by name. */
export type NodeTraffic = Omit<Traffic, "taken"> & { taken: Record<string, number> };

/** What a what-if does to each node, to be laid over the map of the cluster after it. */
export interface MapMoves {
  traffic: [node: string, traffic: NodeTraffic][];
  added: string[];
  removed: { name: string; pool: string; column: string }[];
}

/** `losses` are the replicas that each row ends up short of. A Pending sibling may take a displaced pod's place. */
function trafficOf(cluster: Cluster, moves: Move[], losses: Map<string, number>): MapMoves["traffic"] {
  const byNode = new Map<string, NodeTraffic>();
  const on = (node: string): NodeTraffic =>
    ensure(byNode, node, () => ({ arrived: 0, taken: {}, moved: 0, stuck: 0, casualties: [] }));
  for (const { pod, node, left, isBare, jobFailure } of moves) {
    // Nothing makes such a pod again, even where a node would take it.
    const lands = node !== undefined && !isBare && !jobFailure;
    const row = rowOfPod(cluster, pod);
    const unexplained = losses.get(row) ?? 0;
    if (left && !lands && unexplained > 0) {
      losses.set(row, unexplained - 1);
      const traffic = on(left.node);
      traffic.stuck++;
      traffic.casualties = unique([...traffic.casualties, parseRowId(row).name]);
    } else if (left) {
      on(left.node).moved++;
    }
    if (!lands) continue;
    const traffic = on(node);
    traffic.arrived++;
    for (const [resource, amount] of [...podRequests(pod, cluster.features), ["pods", 1] as const]) {
      traffic.taken[resource] = (traffic.taken[resource] ?? 0) + amount;
    }
  }
  return [...byNode];
}

/** With `row`, only that workload's pods are followed. */
export function mapMoves(cluster: Cluster, changes: readonly Change[], row?: string, key?: string): MapMoves {
  const before = cluster.nodes.map((node) => ({
    name: node.name,
    pool: cluster.poolOf(node).name,
    column: columnOf(node.labels, key),
  }));
  const known = new Set(before.map(({ name }) => name));
  const followed = row && formatRowId(parseRowId(row));
  const running = cluster.memo(runningReplicas, () => runningReplicas(cluster));
  return cluster.suppose((cluster) => {
    const { moves } = applyChanges(cluster, changes);
    const isFollowed = ({ pod }: Move): boolean => rowOfPod(cluster, pod) === followed;
    const after = new Set(cluster.nodes.map(({ name }) => name));
    const left = runningReplicas(cluster);
    const losses = new Map([...running].map(([id, count]) => [id, count - (left.get(id) ?? 0)]));
    return {
      traffic: trafficOf(cluster, followed ? moves.filter(isFollowed) : moves, losses),
      added: [...after].filter((name) => !known.has(name)),
      removed: before.filter(({ name }) => !after.has(name)),
    };
  });
}
