// biome-ignore-all lint/a11y/useSemanticElements: a table cannot be laid out in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell
"use client";

import { type CSSProperties, type MouseEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import { Notice } from "@/components/ui/notice";
import type { ColumnView } from "@/lib/views/matrix/layout";
import { type Span, spanOf } from "./geometry";
import styles from "./grid.module.css";
import type { Position } from "./grid-keys";
import { cellId, GridHead, GridRow, type PlacedColumn } from "./grid-row";
import { type Selection, selectsRow } from "./selection";
import { useCursor } from "./use-cursor";
import type { Shown } from "./use-listing";
import { useRows } from "./use-rows";
import { useViewport } from "./use-viewport";

interface GridProps {
  shown: Shown;
  columns: ColumnView[];
  groupBy?: string;
  selection: Selection;
  onSelect: (selection: Selection) => void;
}

/** Few are drawn beyond the edge. More are fetched, so that a row is ready when it scrolls in. */
const DRAWN_STEP = 1;
const FETCHED_STEP = 8;

/** The cursor's own row and column are always drawn, since a screen reader is pointed at them. */
function indexesOf({ start, end }: Span, cursor: number): number[] {
  const indexes = Array.from({ length: end - start }, (_, offset) => start + offset);
  if (cursor < 0 || indexes.includes(cursor)) return indexes;
  return cursor < start ? [cursor, ...indexes] : [...indexes, cursor];
}

export function Grid({
  shown: { question, filter, rows },
  columns,
  groupBy,
  selection,
  onSelect,
}: GridProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const tall = filter.view !== "all";
  const { geometry, ...first } = useViewport(scroller, columns.length, tall);
  const { width, height, rowHeight, columnWidth, nameWidth, headHeight } = geometry;
  const rowSpan = (step: number): Span => spanOf(first.row * rowHeight, height, rowHeight, rows.ids.length, step);
  const columnSpan = (step: number): Span =>
    spanOf(first.column * columnWidth, width - nameWidth, columnWidth, columns.length, step);

  const columnIds = useMemo(() => columns.map(({ id }) => id), [columns]);
  const slice = (ids: string[], { start, end }: Span): string[] => ids.slice(start, end);
  const fetched = useRows(
    filter,
    slice(rows.ids, rowSpan(FETCHED_STEP)),
    slice(columnIds, columnSpan(FETCHED_STEP)),
    groupBy,
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new question starts at the top
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [question]);

  function activate({ row, column }: Position): void {
    const id = rows.ids[row];
    const view = id === undefined ? undefined : fetched.byId.get(id);
    if (row >= 0 || column >= 0)
      onSelect({ row: typeof view === "object" ? view.target : id, column: columnIds[column] });
  }

  function onClick({ target }: MouseEvent): void {
    const indexOf = (name: string): number =>
      Number((target as Element).closest(`[${name}]`)?.getAttribute(name) ?? 1) - 2;
    // Dragging over a name to copy it is not a click on the row.
    if (window.getSelection()?.isCollapsed !== false)
      activate({ row: indexOf("aria-rowindex"), column: indexOf("aria-colindex") });
  }

  const { cursor, onKeyDown } = useCursor({
    scroller,
    geometry,
    rows: rows.ids,
    columns: columnIds,
    selection,
    onActivate: activate,
  });
  const drawnColumns = indexesOf(columnSpan(DRAWN_STEP), cursor.column).join();
  const placed = useMemo(
    () =>
      drawnColumns.split(",").flatMap((text): PlacedColumn[] => {
        const column = text && columns[Number(text)];
        return column ? [{ ...column, index: Number(text) }] : [];
      }),
    [columns, drawnColumns],
  );
  const sizes = {
    "--view-width": `${width}px`,
    "--name-width": `${nameWidth}px`,
    "--column-width": `${columnWidth}px`,
    "--head-height": `${headHeight}px`,
    "--row-height": `${rowHeight}px`,
    "--full-width": `${nameWidth + columns.length * columnWidth}px`,
  } as CSSProperties;

  return (
    <div className={styles.frame} data-tour="grid">
      {fetched.error && (
        <Notice tone="bad" role="alert">
          {fetched.error}
        </Notice>
      )}
      <div
        ref={scroller}
        role="grid"
        aria-label={`Workloads by ${groupBy ?? "pool"}`}
        aria-rowcount={rows.ids.length + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={cellId(cursor)}
        tabIndex={0}
        className={styles.grid}
        data-tall={tall}
        style={sizes}
        onKeyDown={onKeyDown}
        onClick={onClick}
      >
        <GridHead
          columns={placed}
          cursor={cursor.row < 0 ? cursor.column : undefined}
          selected={selection.row ? undefined : selection.column}
        />
        <div role="rowgroup" className={styles.body} style={{ height: rows.ids.length * rowHeight }}>
          {indexesOf(rowSpan(DRAWN_STEP), cursor.row).map((index) => {
            const id = rows.ids[index] ?? "";
            const isSelected = selectsRow(selection, id);
            return (
              <GridRow
                key={id}
                id={id}
                index={index}
                row={fetched.byId.get(id)}
                view={filter.view}
                isLeaving={rows.leaving.has(id)}
                isNew={rows.arrived.has(id)}
                columns={placed}
                cursor={cursor.row === index ? cursor.column : undefined}
                isSelected={isSelected}
                selectedColumn={isSelected ? selection.column : undefined}
              />
            );
          })}
        </div>
      </div>
    </div>
  );
}
