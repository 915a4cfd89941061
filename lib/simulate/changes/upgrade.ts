import type { Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { freeNames, joinNodes, nodeLike } from "./add-nodes";
import type { ChangeOf } from "./changes";
import { deleteNodes, drainNodes } from "./node-changes";
import type { Effects, UpgradeResult } from "./outcome";
import type { Placement } from "./placement";
import { findPool } from "./targets";

export function planUpgrade(cluster: Hypothesis, effects: Effects, change: ChangeOf<"upgrade">): void {
  if (findPool(cluster, change.target).nodes.length > 0) effects.upgrades.push(change);
  else effects.notes.add(`Pool \`${change.target}\` has no nodes to upgrade.`);
}

function withoutNode({ moves, waiting }: Effects): Pod[] {
  return [...waiting].flatMap((name) => moves.get(name)?.left?.pod ?? []);
}

/**
 * Replaces a pool's nodes in name order, `surge` at a time. With a surge the new nodes come first. Without one, a node
 * is replaced only after it has gone. The upgrade stalls where a disruption budget never lets a pod go.
 */
export function playUpgrade(placement: Placement, { target: pool, surge }: ChangeOf<"upgrade">): UpgradeResult {
  const { cluster, effects } = placement;
  const old = cluster.pools.find(({ name }) => name === pool)?.nodes ?? [];
  const names = freeNames(cluster, pool);
  const states = new Map<NodeInfo, "replaced" | "stalled">();
  const interrupted = new Set<Pod>();
  const width = Math.max(1, surge);

  for (let start = 0; start < old.length; start += width) {
    const batch = old.slice(start, start + width);
    const successors = batch.map((node) => nodeLike(cluster, node, names.next().value));
    effects.opened.clear();
    if (surge > 0) joinNodes(cluster, effects, successors);
    drainNodes(cluster, effects, batch, "upgrade");
    placement.settle();

    const stalled = batch.filter(({ name }) => effects.guarded.some(({ node }) => node === name));
    for (const node of batch) states.set(node, stalled.includes(node) ? "stalled" : "replaced");
    for (const pod of withoutNode(effects)) interrupted.add(pod);
    const emptied = batch.filter((node) => !stalled.includes(node));
    deleteNodes(cluster, effects, emptied, "upgrade");
    if (surge === 0 && stalled.length === 0) joinNodes(cluster, effects, successors);
    placement.settle();
    if (stalled.length > 0) break;
  }
  return {
    pool,
    surge,
    nodes: old.map((node) => ({ name: node.name, state: states.get(node) ?? "waiting" })),
    interrupted: [...interrupted].filter((pod) => effects.moves.get(fullName(pod))?.node),
  };
}
