import { podRequests } from "@/lib/k8s/requests";
import { atLeast } from "@/lib/k8s/version";
import type { NodeState } from "@/lib/model/node-state";
import type { Room } from "@/lib/model/room";
import { type Blame, type Filter, passUnless, type Refusal, type Status, unread } from "../filter";
import type { Reason } from "../reasons";

interface Need extends Room {
  resource: string;
  asked: number;
}

interface Shortfall {
  count: number;
  roomiest: NodeState | undefined;
  free: number;
}

/** Each resource that the pod asks for must be free, and so must one pod slot. Usage plays no part. */
export const nodeResourcesFit: Filter = {
  name: "NodeResourcesFit",
  prepare(pod, cluster) {
    const needs: Need[] = [];
    for (const [resource, asked] of [...podRequests(pod, cluster.version), ["pods", 1] as const]) {
      if (asked === 0) continue;
      const { allocatable, free } = cluster.room(resource);
      needs.push({ resource, asked, allocatable, free });
    }
    const doubts = unread(cluster, ["Pod"]);
    const otherwise = passUnless(doubts);
    const sizeIsFinal = atLeast(cluster.version, 34);
    const refusals: Refusal[] = [];

    function refusalFor(node: NodeState): Refusal {
      const short = needs.filter((need) => need.asked > freeOn(node, need));
      return {
        phrases: short.map(({ resource }) => (resource === "pods" ? "Too many pods" : `Insufficient ${resource}`)),
        severity: sizeIsFinal && short.some((need) => isTooSmall(node, need)) ? "unresolvable" : "resolvable",
      };
    }

    function test(node: NodeState): Status {
      // One base-3 digit per need, so that nodes short of the same things share a refusal.
      let shortages = 0;
      for (const need of needs) {
        shortages *= 3;
        if (need.asked > freeOn(node, need)) shortages += isTooSmall(node, need) ? 2 : 1;
      }
      if (shortages === 0) return otherwise;
      refusals[shortages] ??= refusalFor(node);
      return refusals[shortages] as Refusal;
    }

    function explain(nodes: NodeState[]): Blame[] {
      const blames: Blame[] = [];
      for (const need of needs) blames.push(...explainNeed(need, nodes));
      return blames;
    }

    return { doubts, test, explain };
  },
};

function freeOn(node: NodeState, { resource, free }: Need): number {
  return node.isTrial ? node.free(resource) : (free[node.index] ?? 0);
}

function isTooSmall({ index }: NodeState, { resource, allocatable, asked }: Need): boolean {
  return asked > (allocatable[index] ?? 0) && resource !== "pods";
}

/** Nodes that are full now are told apart from nodes that could never hold the pod. */
function explainNeed(need: Need, nodes: NodeState[]): Blame[] {
  const full: Shortfall = { count: 0, roomiest: undefined, free: 0 };
  const tooSmall: Shortfall = { count: 0, roomiest: undefined, free: 0 };
  for (const node of nodes) {
    const free = freeOn(node, need);
    if (need.asked <= free) continue;
    const shortfall = isTooSmall(node, need) ? tooSmall : full;
    if (shortfall.count++ > 0 && free <= shortfall.free) continue;
    shortfall.roomiest = node;
    shortfall.free = free;
  }
  const blames: Blame[] = [];
  for (const { count, roomiest } of [full, tooSmall]) {
    if (!roomiest) continue;
    const isAlike = (node: NodeState): boolean =>
      need.asked > freeOn(node, need) && isTooSmall(node, need) === isTooSmall(roomiest, need);
    blames.push({ reason: reasonFor(need, roomiest), nodes: count === nodes.length ? nodes : nodes.filter(isAlike) });
  }
  return blames;
}

function reasonFor(need: Need, roomiest: NodeState): Reason {
  const { resource, asked } = need;
  const allocatable = need.allocatable[roomiest.index] ?? 0;
  if (resource === "pods") return { code: "too-many-pods", pods: roomiest.pods.size, allocatable };
  const free = freeOn(roomiest, need);
  return { code: "insufficient", resource, asked, free, allocatable, tooSmall: isTooSmall(roomiest, need) };
}
