import { distinct } from "@/lib/causes/survey";
import type { Judgement } from "@/lib/engine/judge";
import { unique } from "@/lib/k8s/collections";
import type { NodeState } from "@/lib/model/node-state";
import { describeFinding } from "@/lib/report/words/reasons";
import { targetNodeName } from "@/lib/simulate/daemon-pods";
import { type Cell, judgeCells } from "../matrix/cells";
import type { Column } from "../matrix/columns";
import { type Capped, NODES_PER_PAGE } from "./capped";
import { type FreshNodeView, freshNodeView } from "./fresh-node";
import { closedNodes, type ReasonView, reasonViews } from "./reasons";
import { type NodeFit, rankNodes, type Tile, verdictTiles } from "./tiles";

export interface ColumnVerdict extends Pick<Cell, "state" | "fit" | "total" | "reasons"> {
  id: string;
  name: string;
}

/** Why a pod does or does not fit one column of the matrix. */
export interface Evidence {
  verdict: ColumnVerdict;
  /** It is a pool, and not a label's value. */
  isPool: boolean;
  /** The pod can only ever go to this node, so the tiles and reasons are about it alone. */
  tie?: { node: string; isHere: boolean };
  tiles: Tile[];
  /** Without those that hold on every node of the cluster. */
  reasons: Capped<ReasonView>;
  fresh?: FreshNodeView;
}

export interface NodeVerdict {
  name: string;
  state: NodeFit;
  reasons: string[];
}

export function columnVerdicts(judgement: Judgement, columns: Column[]): ColumnVerdict[] {
  return judgeCells(judgement, columns, []).map(([id, { state, fit, total, reasons }], index) => {
    return { id, name: columns[index]?.name ?? id, state, fit, total, reasons };
  });
}

export function evidenceOf(judgement: Judgement, column: Column): Evidence {
  const { nodes, pool, growable } = column;
  const target = judgement.cluster.node(targetNodeName(judgement.pod) ?? "");
  const open = target ? nodes.filter((node) => node === target) : nodes;
  const findings = judgement.findings(open);
  const local = findings.filter(({ everywhere }) => !everywhere);
  const verdict = columnVerdicts(judgement, [column])[0] as ColumnVerdict;
  const couldGrow = growable && verdict.state !== "fits" && !target;
  return {
    verdict,
    isPool: Boolean(pool ?? growable),
    tie: target && { node: target.name, isHere: open.length > 0 },
    tiles: verdictTiles(rankNodes(judgement, open, closedNodes(findings))),
    reasons: reasonViews(judgement, local),
    fresh: couldGrow ? freshNodeView(judgement, growable) : undefined,
  };
}

/** One page of nodes, each explained alone. */
export function nodeVerdicts(judgement: Judgement, nodes: readonly NodeState[], page: number): NodeVerdict[] {
  return rankNodes(judgement, nodes, closedNodes(judgement.findings(nodes)))
    .slice(page * NODES_PER_PAGE, (page + 1) * NODES_PER_PAGE)
    .map(({ node, state }) => ({
      name: node.name,
      state,
      reasons: unique(
        distinct(judgement.findings([node])).map((finding) => describeFinding(finding, judgement.cluster)),
      ),
    }));
}
