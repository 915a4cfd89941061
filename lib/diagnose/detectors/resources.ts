import { groupBy, maxBy, sumBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareObjects } from "@/lib/cluster/object-store";
import { isDaemonPod, podsOf, workloadOf } from "@/lib/cluster/ownership";
import { requestedBy } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import { devicePlugin } from "../agents";
import { type Blockage, type Detector, scopeOf } from "../blockage";
import type { Cause, CauseOf, Scope, Shortage } from "../cause";
import { holdersOf, ownershipTest } from "../holders";
import { isOpenTo } from "../intended-pool";
import { isExtendedResource, largestIn } from "../node-facts";
import { nodesIn, withCode } from "../pool-reasons";
import { requestParts, unchosenPart } from "../request-parts";
import { kindredOn, rivalsOn, substitutesOn } from "../substitutes";

const LARGEST_HOLDERS = 5;
/** With less than this share free, a pool counts as full even if its free room adds up to the request. */
const FRAGMENTED_SHARE = 0.15;

function poolsOffering({ cluster, pool }: Blockage, resource: string, amount: number): string[] {
  const others = cluster.pools.filter((other) => other !== pool && largestIn(cluster, other, resource) >= amount);
  return others.map(({ name }) => name);
}

/** Free room, less what is promised to pods that have preempted others there. */
function freeOn({ cluster, filterResult }: Blockage, node: NodeInfo, resource: string): number {
  return node.free(resource) - requestedBy(filterResult.nominatedPods.get(node) ?? [], resource, cluster.features);
}

/** A node that will take the pod once its terminating pods are gone. */
function freeingUp(
  blockage: Blockage,
  resource: string,
  asked: number,
  nodes: readonly NodeInfo[],
): NodeInfo | undefined {
  const { cluster, filterResult } = blockage;
  const { terminating } = cluster.podIndex;
  if (terminating.size === 0) return undefined;
  return nodes.find((node) => {
    const leaving = terminating.get(node.name);
    if (leaving.size === 0 || filterResult.failing(node).length > 1) return false;
    return freeOn(blockage, node, resource) + requestedBy(leaving, resource, cluster.features) >= asked;
  });
}

/** The workloads that request the most on a node. Many pods wait for the same few nodes. */
function largestHolders(cluster: Cluster, node: NodeInfo, resource: string): CauseOf<"full">["holders"] {
  const rank = (): CauseOf<"full">["holders"] =>
    holdersOf(cluster, node.pods)
      .map((holder) => ({ ...holder, amount: requestedBy(holder.pods, resource, cluster.features) }))
      .filter(({ amount }) => amount > 0)
      .sort((a, b) => b.amount - a.amount)
      .slice(0, LARGEST_HOLDERS);
  return cluster.memo(`holders of ${resource} on ${node.name}`, rank);
}

function full({ cluster, pod }: Blockage, shortage: Shortage, leaving: Pod[]): CauseOf<"full"> {
  const { resource, node, scope, asked, allocatable } = shortage;
  const isOwn = ownershipTest(cluster, pod);
  const holders = largestHolders(cluster, node, resource).map((holder) =>
    isOwn(holder) ? { ...holder, own: true } : holder,
  );
  const slot = cluster.slotOf(resource);
  const totalFree = sumBy(scope.nodes, (each) => Math.max(0, each.freeAt(slot)));
  const enough = Math.max(asked, FRAGMENTED_SHARE * allocatable * scope.nodes.length);
  return { code: "full", ...shortage, totalFree, fragmented: totalFree >= enough, holders, leaving };
}

function notAdvertised(blockage: Blockage, resource: string, asked: number, scope: Scope, node: NodeInfo): Cause {
  const substitutes = unique(scope.nodes.flatMap((each) => substitutesOn(each, resource)));
  const rivals = rivalsOn(node, resource);
  // A node that offers the device in another form has a plugin that works.
  const mayLackPlugin = isExtendedResource(resource) && substitutes.length + rivals.length === 0;
  const plugin = mayLackPlugin ? devicePlugin(blockage.cluster, resource, node) : undefined;
  const kindred = unique(scope.nodes.flatMap((each) => kindredOn(each, resource)));
  const elsewhere = poolsOffering(blockage, resource, 1);
  const rewritten = requestParts(blockage.cluster, blockage.pod, resource)[0]?.rewritten;
  return { code: "not-advertised", scope, resource, asked, elsewhere, substitutes, rivals, kindred, plugin, rewritten };
}

function shortageOf(blockage: Blockage, resource: string, asked: number, nodes: readonly NodeInfo[]): Cause[] {
  const { cluster, pod } = blockage;
  const slot = cluster.slotOf(resource);
  const largeEnough = nodes.filter((each) => each.allocatableAt(slot) >= asked);
  const freeing = freeingUp(blockage, resource, asked, largeEnough);
  const node =
    freeing ?? maxBy(largeEnough, (each) => each.freeAt(slot)) ?? maxBy(nodes, (each) => each.allocatableAt(slot));
  if (!node) return [];
  const scope = scopeOf(blockage, { nodes });
  const [free, allocatable] = [freeOn(blockage, node, resource), node.allocatableAt(slot)];
  if (allocatable === 0) return [notAdvertised(blockage, resource, asked, scope, node)];
  const parts = requestParts(cluster, pod, resource);
  const promisedTo = blockage.filterResult.nominatedPods.get(node) ?? [];
  const unchosen = unchosenPart(resource, parts, asked - free, largeEnough.length === 0);
  const shortage = { scope, resource, asked, parts, node, free, allocatable, promisedTo, unchosen };
  const leaving = freeing ? [...cluster.podIndex.terminating.get(freeing.name)].sort(compareObjects) : [];
  if (largeEnough.length > 0) return [full(blockage, shortage, leaving)];
  const largerPools = poolsOffering(blockage, resource, asked);
  const anywhere = largerPools.length === 0 && largestIn(cluster, blockage.pool, resource) < asked;
  const canMove =
    !isDaemonPod(pod) &&
    cluster.pools.some((pool) => largerPools.includes(pool.name) && isOpenTo(blockage.filterResult, pool));
  const workload = workloadOf(cluster, pod);
  const own = groupBy(workload ? podsOf(cluster, workload) : [], ({ spec }) => spec.nodeName);
  const roomOn = (each: NodeInfo): number =>
    each.freeAt(slot) + requestedBy(own.get(each.name) ?? [], resource, cluster.features);
  const room = roomOn(maxBy(nodes, roomOn) ?? node);
  return [{ code: "too-big", ...shortage, anywhere, largerPools, canMove, room }];
}

function transience(cause: Cause): number {
  return cause.code === "full" ? 1 + Math.sign(cause.leaving.length) : 0;
}

/** Requests that the nodes have no room for, and nodes that take no more pods. */
export const resources: Detector = (blockage) => {
  const byResource = groupBy(withCode(blockage.filterReasons, "insufficient"), ({ reason }) => reason.resource);
  const shortages = [...byResource].flatMap(([resource, found]) =>
    shortageOf(blockage, resource, found[0]?.reason.asked ?? 0, nodesIn(found)),
  );
  const slots = withCode(blockage.filterReasons, "too-many-pods").map((filterReason): Cause => {
    const { pods, allocatable } = filterReason.reason;
    return { code: "pod-slots", scope: scopeOf(blockage, filterReason), pods, allocatable };
  });
  return [...shortages.sort((a, b) => transience(a) - transience(b)), ...slots];
};
