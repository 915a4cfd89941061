import { groupBy } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import { at } from "./amounts";
import { amountsOf, podAmounts, tileOf } from "./capacity";
import { neighboursByNode, volumesByNode } from "./ties";
import { obstaclesByNode, verdictOn } from "./verdicts";
import type { Tile } from "./view";

/** Adds the pod's verdict to a node's tile. `isQuiet`: the pod is not meant for that pool. */
export type TileJudge = (drawn: Tile, isQuiet: boolean) => Tile;

/** `filterReasons` must cover every node whose tile is then judged. `running` are the workload's replicas. */
export function tileJudge(
  filterResult: FilterResult,
  filterReasons: FilterReason[],
  resources: readonly string[],
  running: Pod[],
): TileJudge {
  const { cluster, nominatedPods } = filterResult;
  const obstacles = obstaclesByNode(filterReasons);
  const neighbours = neighboursByNode(filterResult, filterReasons);
  const volumes = volumesByNode(filterResult, filterReasons);
  const replicas = groupBy(running, ({ spec }) => spec.nodeName);

  return (drawn, isQuiet) => {
    const node = cluster.node(drawn.name) as NodeInfo;
    const own = replicas.get(node.name) ?? [];
    // The scheduler sees the node without the pod that it judges, and with those that are nominated for it.
    const nominated = amountsOf(cluster, resources, nominatedPods.get(node) ?? []);
    const requested = tileOf(cluster, resources, node).requested.map((amount, slot) => amount + at(nominated, slot));
    const tile = { ...drawn, requested, stranded: undefined, exhausted: undefined };
    const counted = own.filter((pod) => node.pods.has(pod));
    const others = [...node.pods].filter((pod) => !own.includes(pod));
    return {
      ...tile,
      verdict: verdictOn(filterResult, node, obstacles.get(node) ?? [], { tile, resources, isQuiet }),
      own: own.length > 0 ? { replicas: own.length, requested: amountsOf(cluster, resources, counted) } : undefined,
      pods: podAmounts(cluster, resources, others),
      neighbour: neighbours.get(node.name),
      volume: volumes.get(node.name),
    };
  };
}
