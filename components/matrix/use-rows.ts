import { useMemo } from "react";
import { useQuery } from "@/components/data/use-query";
import type { CaseFilter } from "@/lib/features/matrix/filter";
import type { RowView } from "@/lib/features/matrix/row-view";

export interface Rows {
  /** A row that is still loading is absent. */
  byId: ReadonlyMap<string, RowView | "gone">;
  error?: string;
}

export function useRows({ view, cause, state }: CaseFilter, rows: string[], columns: string[], groupBy?: string): Rows {
  const { data, error } = useQuery("matrixRows", { view, cause, state, rows, columns, groupBy });
  const byId = useMemo(
    () =>
      new Map<string, RowView | "gone">([
        ...(data?.rows ?? []).map((row) => [row.id, row] as const),
        ...(data?.gone ?? []).map((id) => [id, "gone"] as const),
      ]),
    [data],
  );
  return { byId, error };
}
