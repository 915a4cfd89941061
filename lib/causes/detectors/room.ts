import { groupBy, maxBy, sumBy } from "@/lib/k8s/collections";
import { isTerminating } from "@/lib/k8s/pods";
import { podRequests } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import type { NodeState } from "@/lib/model/node-state";
import { devicePlugin } from "../agents";
import { type Blockage, type Detector, scopeOf } from "../blockage";
import type { Cause, CauseOf, Shortage } from "../cause";
import { holdersOf } from "../holders";
import { isExtendedResource, largestIn } from "../node-facts";
import { requestParts } from "../request-parts";
import { withCode } from "../survey";

const LARGEST_HOLDERS = 8;

function poolsOffering({ cluster, pool }: Blockage, resource: string, amount: number): string[] {
  const others = cluster.pools.filter((other) => other !== pool && largestIn(cluster, other, resource) >= amount);
  return others.map(({ name }) => name);
}

function full({ cluster, pod }: Blockage, shortage: Shortage): CauseOf<"full"> {
  const { resource, node, scope, asked, free } = shortage;
  const held = (other: Pod): number => podRequests(other, cluster.version).get(resource) ?? 0;
  const occupants = [...node.pods].map((other) => ({ other, amount: held(other) })).sort((a, b) => b.amount - a.amount);
  const largest = occupants.slice(0, LARGEST_HOLDERS).flatMap(({ other, amount }) => (amount > 0 ? [other] : []));
  const holders = holdersOf(cluster, largest, pod).map((holder) => ({ ...holder, amount: sumBy(holder.pods, held) }));
  const terminating = occupants.map(({ other }) => other).filter(isTerminating);
  const slot = cluster.slotOf(resource);
  return {
    code: "full",
    ...shortage,
    totalFree: sumBy(scope.nodes, (each) => Math.max(0, each.freeAt(slot))),
    holders: holders.sort((a, b) => b.amount - a.amount),
    leaving: free + sumBy(terminating, held) >= asked ? terminating : [],
  };
}

function shortageOf(blockage: Blockage, resource: string, asked: number, nodes: readonly NodeState[]): Cause[] {
  const { cluster, pod } = blockage;
  const slot = cluster.slotOf(resource);
  const largeEnough = nodes.filter((each) => each.allocatableAt(slot) >= asked);
  const node = maxBy(largeEnough, (each) => each.freeAt(slot)) ?? maxBy(nodes, (each) => each.allocatableAt(slot));
  if (!node) return [];
  const scope = scopeOf(blockage, { nodes });
  const [free, allocatable] = [node.freeAt(slot), node.allocatableAt(slot)];
  if (allocatable === 0) {
    const plugin = isExtendedResource(resource) ? devicePlugin(cluster, resource, node) : undefined;
    return [
      { code: "not-advertised", scope, resource, asked, elsewhere: poolsOffering(blockage, resource, 1), plugin },
    ];
  }
  const shortage = { scope, resource, asked, parts: requestParts(cluster, pod, resource), node, free, allocatable };
  if (largeEnough.length > 0) return [full(blockage, shortage)];
  const largerPools = poolsOffering(blockage, resource, asked);
  const anywhere = largerPools.length === 0 && largestIn(cluster, blockage.pool, resource) < asked;
  return [{ code: "too-big", ...shortage, anywhere, largerPools }];
}

const NEVER_FIRST: Cause["code"][] = ["not-advertised", "too-big", "full"];

/** Requests that the nodes have no room for, and nodes that take no more pods. */
export const room: Detector = (blockage) => {
  const byResource = groupBy(withCode(blockage.findings, "insufficient"), ({ reason }) => reason.resource);
  const shortages = [...byResource].flatMap(([resource, found]) =>
    shortageOf(
      blockage,
      resource,
      found[0]?.reason.asked ?? 0,
      found.flatMap(({ nodes }) => nodes),
    ),
  );
  const slots = withCode(blockage.findings, "too-many-pods").map((finding): Cause => {
    const { pods, allocatable } = finding.reason;
    return { code: "pod-slots", scope: scopeOf(blockage, finding), pods, allocatable };
  });
  return [...shortages.sort((a, b) => NEVER_FIRST.indexOf(a.code) - NEVER_FIRST.indexOf(b.code)), ...slots];
};
