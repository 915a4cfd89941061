import type { Judgement } from "@/lib/engine/judge";
import { compareText } from "@/lib/k8s/collections";
import { labelValue, ZONE_LABEL } from "@/lib/k8s/selectors";
import type { NodeState } from "@/lib/model/node-state";
import type { Obstacle } from "./reasons";

export type NodeFit = "fits" | Obstacle;

export interface Tile {
  name: string;
  zone?: string;
  /** All that the tile shows, in words. */
  title: string;
  /** With a pod: whether the node takes it. */
  state?: NodeFit;
  /** Without one: the share that is requested of its fullest resource. */
  load?: number;
}

export const MOST_TILES = 96;

const FIT_WORDS: Record<NodeFit, string> = {
  fits: "fits",
  full: "not now",
  unknown: "unknown",
  never: "never as written",
};
const BEST_FIRST = Object.keys(FIT_WORDS);

export function tileOf({ name, labels }: NodeState, words: string): Tile {
  return { name, zone: labelValue(labels, ZONE_LABEL), title: `${name}: ${words}` };
}

export function byZone(a: Tile, b: Tile): number {
  return compareText(a.zone ?? "", b.zone ?? "");
}

/** Each node with its verdict, the closest to fitting first. `closed` are those that waiting will not open. */
export function rankNodes(
  judgement: Judgement,
  nodes: readonly NodeState[],
  closed: ReadonlySet<NodeState>,
): { node: NodeState; state: NodeFit }[] {
  const stateOf = (node: NodeState): NodeFit =>
    (({ pass: "fits", unknown: "unknown", fail: closed.has(node) ? "never" : "full" }) as const)[
      judgement.outcome(node)
    ];
  return nodes
    .map((node) => ({ node, state: stateOf(node), faults: judgement.failing(node).length }))
    .sort((a, b) => BEST_FIRST.indexOf(a.state) - BEST_FIRST.indexOf(b.state) || a.faults - b.faults);
}

export function verdictTiles(ranked: { node: NodeState; state: NodeFit }[]): Tile[] {
  return ranked
    .slice(0, MOST_TILES)
    .map(({ node, state }) => ({ ...tileOf(node, FIT_WORDS[state]), state }))
    .sort(byZone);
}
