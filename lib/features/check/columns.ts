import { type Cell, judgeCells } from "@/lib/features/matrix/cells";
import { columnsOf } from "@/lib/features/matrix/columns";
import type { Capped } from "@/lib/features/panel/capped";
import { type ReasonView, reasonViews } from "@/lib/features/panel/reasons";
import type { FilterResult } from "@/lib/scheduler/filter-result";

/** How a manifest's pod stands with one pool, for the page. */
export interface CheckColumn {
  id: string;
  name: string;
  cell: Cell;
  reasons: Capped<ReasonView>;
}

export function checkColumns(filterResult: FilterResult, meantFor: string | undefined): CheckColumn[] {
  const columns = columnsOf(filterResult.cluster);
  return judgeCells(filterResult, columns, [], meantFor).map(([id, cell], index) => ({
    id,
    name: columns[index]?.name ?? id,
    cell,
    reasons: reasonViews(filterResult, filterResult.reasonsOn(columns[index]?.nodes ?? [])),
  }));
}
