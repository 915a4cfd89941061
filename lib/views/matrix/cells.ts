import type { Judgement } from "@/lib/engine/judge";
import { groupBy, sumBy, unique } from "@/lib/k8s/collections";
import type { Pod } from "@/lib/k8s/types/pod";
import { poolFit } from "@/lib/report/pool-fit";
import { reasonLabel } from "@/lib/report/words/labels";
import type { Column } from "./columns";

export interface Cell {
  state: ReturnType<typeof poolFit>["state"];
  fit: number;
  total: number;
  /** A word or two for each thing in the way. */
  reasons: string[];
  /** How many of the workload's pods run on these nodes now. */
  running: number;
  /** The pod was meant for this pool. */
  meant: boolean;
}

/** By column id. */
export type Cells = [string, Cell][];

export function judgeCells(judgement: Judgement, columns: Column[], running: Pod[], meantFor?: string): Cells {
  const byNode = groupBy(running, ({ spec }) => spec.nodeName);
  return columns.map(({ id, name, nodes, pool, growable }) => {
    const { state, fit, total, findings } = poolFit(judgement, pool ?? { name, nodes, platform: "label" });
    const cell: Cell = {
      state,
      fit,
      total,
      reasons: state === "fits" ? [] : unique(findings.map(({ reason }) => reasonLabel(reason))),
      running: byNode.size > 0 ? sumBy(nodes, (node) => byNode.get(node.name)?.length ?? 0) : 0,
      meant: Boolean(pool ?? growable) && name === meantFor,
    };
    return [id, cell];
  });
}

/** A DaemonSet's pod is tied to one node, so where its siblings run says more than where it could move. */
export function asDaemonCells(cells: Cells): Cells {
  return cells.map(([id, cell]) => [
    id,
    cell.running > 0 && !cell.meant
      ? { ...cell, state: "fits", fit: Math.min(cell.running, cell.total), reasons: [] }
      : cell,
  ]);
}
