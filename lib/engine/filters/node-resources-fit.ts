import { podRequests } from "@/lib/k8s/requests";
import { atLeast } from "@/lib/k8s/version";
import type { NodeState } from "@/lib/model/node-state";
import { type Blame, type Filter, passUnless, type Refusal, type Status, unread } from "../filter";
import type { Reason } from "../reasons";

interface Need {
  resource: string;
  slot: number;
  asked: number;
}

/** Each resource that the pod asks for must be free, and so must one pod slot. Usage plays no part. */
export const nodeResourcesFit: Filter = {
  name: "NodeResourcesFit",
  prepare(pod, cluster) {
    const needs: Need[] = [...podRequests(pod, cluster.version), ["pods", 1] as const]
      .filter(([, asked]) => asked > 0)
      .map(([resource, asked]) => ({ resource, slot: cluster.slotOf(resource), asked }));
    const doubts = unread(cluster, ["Pod"]);
    const otherwise = passUnless(doubts);
    const sizeIsFinal = atLeast(cluster.version, 34);
    const refusals = new Map<number, Refusal>();

    function refusalFor(node: NodeState): Refusal {
      const short = needs.filter(({ slot, asked }) => asked > node.freeAt(slot));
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
        if (need.asked > node.freeAt(need.slot)) shortages += isTooSmall(node, need) ? 2 : 1;
      }
      if (shortages === 0) return otherwise;
      if (!refusals.has(shortages)) refusals.set(shortages, refusalFor(node));
      return refusals.get(shortages) as Refusal;
    }

    return { doubts, test, explain: (nodes) => needs.flatMap((need) => explainNeed(need, nodes)) };
  },
};

function isTooSmall(node: NodeState, { resource, slot, asked }: Need): boolean {
  return asked > node.allocatableAt(slot) && resource !== "pods";
}

interface Shortfall {
  nodes: NodeState[];
  roomiest?: NodeState;
  free: number;
}

/** Nodes that are full now are told apart from nodes that could never hold the pod. */
function explainNeed(need: Need, nodes: NodeState[]): Blame[] {
  const full: Shortfall = { nodes: [], roomiest: undefined, free: 0 };
  const tooSmall: Shortfall = { nodes: [], roomiest: undefined, free: 0 };
  for (const node of nodes) {
    const free = node.freeAt(need.slot);
    if (need.asked <= free) continue;
    const shortfall = isTooSmall(node, need) ? tooSmall : full;
    shortfall.nodes.push(node);
    if (shortfall.roomiest && free <= shortfall.free) continue;
    shortfall.roomiest = node;
    shortfall.free = free;
  }
  return [full, tooSmall].flatMap(({ nodes: blamed, roomiest }) =>
    roomiest ? { reason: reasonFor(need, roomiest), nodes: blamed } : [],
  );
}

function reasonFor(need: Need, node: NodeState): Reason {
  const { resource, slot, asked } = need;
  const allocatable = node.allocatableAt(slot);
  if (resource === "pods") return { code: "too-many-pods", pods: node.pods.size, allocatable };
  return {
    code: "insufficient",
    resource,
    asked,
    free: node.freeAt(slot),
    allocatable,
    tooSmall: isTooSmall(node, need),
  };
}
