import { groupBy, sumBy } from "@/lib/base/collections";
import type { Pod } from "@/lib/k8s/types/pod";
import { type Obstacles, obstaclesOf } from "@/lib/report/obstacles";
import { type FitState, poolFit } from "@/lib/report/pool-fit";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import type { Column } from "./columns";

export interface Cell extends Obstacles {
  state: FitState;
  fit: number;
  total: number;
  /** How many of the workload's pods run on these nodes now. */
  running: number;
  /** This is the pod's intended pool. */
  meant: boolean;
  /** Nothing says which pool is intended, and this one only comes closest. */
  isGuess?: boolean;
  /** For a DaemonSet: how many of its pods wait for these nodes. */
  waiting?: number;
}

/** By column id. */
export type Cells = [string, Cell][];

export type ColumnFit = Pick<Cell, "state" | "fit" | "total" | "reasons" | "kinds">;

export function columnFit(filterResult: FilterResult, { name, nodes, pool }: Column): ColumnFit {
  const { state, fit, total, filterReasons } = poolFit(filterResult, pool ?? { name, nodes, platform: "label" });
  return { state, fit, total, ...obstaclesOf(state, filterReasons) };
}

export function judgeCells(
  filterResult: FilterResult,
  columns: Column[],
  running: Pod[],
  meantFor?: string,
  isGuess?: boolean,
): Cells {
  const byNode = groupBy(running, ({ spec }) => spec.nodeName);
  return columns.map((column) => {
    const { id, name, nodes, pool, scalable } = column;
    const isLeading = Boolean(pool ?? scalable) && name === meantFor;
    const cell: Cell = {
      ...columnFit(filterResult, column),
      running: byNode.size > 0 ? sumBy(nodes, (node) => byNode.get(node.name)?.length ?? 0) : 0,
      meant: isLeading && !isGuess,
      isGuess: (isLeading && isGuess) || undefined,
    };
    return [id, cell];
  });
}

export function unknownCells(columns: Column[]): Cells {
  const blank = { fit: 0, reasons: [], kinds: [], running: 0, meant: false };
  return columns.map(({ id, nodes }) => [id, { ...blank, state: "unknown", total: nodes.length }]);
}
