import { maxBy, sumBy, unique } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { podRequests } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { DEVICES } from "./amounts";
import { amountsOf, tileOf } from "./capacity";
import { tileJudge } from "./judged-tiles";
import type { Amounts, Tile } from "./view";

/** One node as the map would draw it, with only the resources that matter to the pod. */
export interface ClosestNode {
  resources: string[];
  asked: Amounts;
  tile: Tile;
}

/** Of these nodes, the one with the fewest filters against the pod, and then the smallest shortfall. */
export function closestNode(
  filterResult: FilterResult,
  nodes: readonly NodeInfo[],
  running: Pod[],
): ClosestNode | undefined {
  const { cluster, pod } = filterResult;
  const requests = [...podRequests(pod, cluster.features)].filter(([, asked]) => asked > 0);
  const missingShare = (node: NodeInfo): number =>
    sumBy(requests, ([resource, asked]) => Math.max(0, 1 - Math.max(0, node.free(resource)) / asked)) /
    (requests.length + 1);
  // A cordon is rarely the cause, so a cordoned node would illustrate the wrong thing.
  const open = nodes.filter(({ unschedulable }) => !unschedulable);
  const node = maxBy(open.length > 0 ? open : nodes, (each) => -filterResult.failing(each).length - missingShare(each));
  if (!node) return undefined;
  const filterReasons = filterResult.reasonsOn([node]);
  const resources = unique([
    "cpu",
    "memory",
    ...requests.map(([resource]) => resource),
    ...(filterReasons.some(({ reason }) => reason.code === "too-many-pods") ? ["pods"] : []),
    ...(pod.spec.resourceClaims?.length ? [DEVICES] : []),
  ]);
  const tile = tileJudge(filterResult, filterReasons, resources, running)(tileOf(cluster, resources, node), false);
  return { resources, asked: amountsOf(cluster, resources, [pod]), tile };
}
