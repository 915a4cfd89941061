import { useTrickle } from "@/components/ui/use-trickle";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cells } from "@/lib/features/matrix/cells";
import type { PlacedColumn } from "./grid-places";
import type { RowProps } from "./row-text";
import type { Rows } from "./use-rows";

type Drawn = Pick<RowProps, "row">;

const CELLS_PER_FRAME = 72;
/** A row's own text takes about as long to draw as this many cells. */
const CELLS_PER_TEXT = 5;

function cellsOf(drawn: Drawn | undefined): Cells {
  return typeof drawn?.row === "object" ? drawn.row.cells : [];
}

function costOf(drawn: Drawn, last: Drawn | undefined): number {
  if (isSameJson(drawn, last)) return 0;
  const lastCells = new Map(cellsOf(last));
  const changed = cellsOf(drawn).filter(([id, cell]) => !isSameJson(cell, lastCells.get(id)));
  return ((last ? 1 : CELLS_PER_TEXT) + changed.length) / CELLS_PER_FRAME;
}

/** These rows, with what has been fetched of these columns, no faster than the browser can draw them. */
export function useDrawnRows({ byId }: Rows, ids: string[], columns: PlacedColumn[]): ReadonlyMap<string, Drawn> {
  const isDrawn = new Set(columns.map(({ id }) => id));
  const narrowed = (row: Drawn["row"]): Drawn["row"] =>
    typeof row === "object" ? { ...row, cells: row.cells.filter(([id]) => isDrawn.has(id)) } : row;
  return useTrickle(new Map(ids.map((id) => [id, { row: narrowed(byId.get(id)) }])), costOf);
}
