import { unique } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { distinct } from "@/lib/diagnose/pool-reasons";
import { type ColumnFit, columnFit } from "@/lib/features/matrix/cells";
import type { Column } from "@/lib/features/matrix/columns";
import { describeReason } from "@/lib/report/words/reasons";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { targetNodeName } from "@/lib/simulate/controllers/daemon-pods";
import { type Capped, NODES_PER_PAGE } from "./capped";
import { closedNodes, type ReasonView, reasonViews } from "./reasons";
import { type TemplateNodeView, templateNodeView } from "./template-node";
import { type NodeFit, rankNodes, type Tile, verdictTiles } from "./tiles";

export interface ColumnVerdict extends ColumnFit {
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
  fresh?: TemplateNodeView;
}

export interface NodeVerdict {
  name: string;
  state: NodeFit;
  reasons: string[];
}

export function columnVerdict(filterResult: FilterResult, column: Column): ColumnVerdict {
  return { id: column.id, name: column.name, ...columnFit(filterResult, column) };
}

export function evidenceOf(filterResult: FilterResult, column: Column): Evidence {
  const { nodes, pool, scalable } = column;
  const target = filterResult.cluster.node(targetNodeName(filterResult.pod) ?? "");
  const open = target ? nodes.filter((node) => node === target) : nodes;
  const filterReasons = filterResult.reasonsOn(open);
  const local = filterReasons.filter(({ everywhere }) => !everywhere);
  const verdict = columnVerdict(filterResult, column);
  const couldGrow = scalable && verdict.state !== "fits" && !target;
  return {
    verdict,
    isPool: Boolean(pool ?? scalable),
    tie: target && { node: target.name, isHere: open.length > 0 },
    tiles: verdictTiles(rankNodes(filterResult, open, closedNodes(filterReasons))),
    reasons: reasonViews(filterResult, local),
    fresh: couldGrow ? templateNodeView(filterResult, scalable) : undefined,
  };
}

/** One page of nodes, each explained alone. */
export function nodeVerdicts(filterResult: FilterResult, nodes: readonly NodeInfo[], page: number): NodeVerdict[] {
  const reasonsOn = (node: NodeInfo): string[] =>
    distinct(filterResult.reasonsOn([node])).map((filterReason) => describeReason(filterReason, filterResult.cluster));
  return rankNodes(filterResult, nodes, closedNodes(filterResult.reasonsOn(nodes)))
    .slice(page * NODES_PER_PAGE, (page + 1) * NODES_PER_PAGE)
    .map(({ node, state }) => ({ name: node.name, state, reasons: unique(reasonsOn(node)) }));
}
