// biome-ignore-all lint/a11y/useSemanticElements: a table cannot be laid out in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell

import { type CSSProperties, type MouseEvent, type ReactNode, useMemo, useRef } from "react";
import { Notice } from "@/components/ui/notice";
import type { ColumnView } from "@/lib/features/matrix/layout";
import { CellLegend } from "./cell-legend";
import { type Geometry, rowTop, type Span, spanOf } from "./geometry";
import styles from "./grid.module.css";
import { GridHead } from "./grid-head";
import type { Position } from "./grid-keys";
import { cellId } from "./grid-places";
import { GridRow, GroupRow } from "./grid-row";
import type { Line } from "./lines";
import type { MatrixProps } from "./matrix-props";
import { type Selection, selectsRow } from "./selection";
import { useCursor } from "./use-cursor";
import { useDrawnRows } from "./use-drawn-rows";
import { useKeptScroll } from "./use-kept-scroll";
import { useLines } from "./use-lines";
import { useRows } from "./use-rows";
import { useViewport } from "./use-viewport";

interface GridProps extends MatrixProps {
  selection: Selection;
}

/** Few are drawn beyond the edge. More are fetched, so that a row is ready when it scrolls in. */
const DRAWN_STEP = 1;
const FETCHED_STEP = 8;

/** The cursor's own row and column are always included, since a screen reader is pointed at them. */
function indexesOf({ start, end }: Span, cursor: number): number[] {
  const indexes = Array.from({ length: end - start }, (_, offset) => start + offset);
  if (cursor < 0 || indexes.includes(cursor)) return indexes;
  return cursor < start ? [cursor, ...indexes] : [...indexes, cursor];
}

function sizesOf(geometry: Geometry, columns: number): CSSProperties {
  const { width, nameWidth, columnWidth, causeWidth, headHeight, rowHeight, sentenceHeight } = geometry;
  return {
    "--cause-width": `${causeWidth}px`,
    "--sentence-height": `${sentenceHeight}px`,
    "--view-width": `${width}px`,
    "--name-width": `${nameWidth}px`,
    "--column-width": `${columnWidth}px`,
    "--head-height": `${headHeight}px`,
    "--row-height": `${rowHeight}px`,
    "--full-width": `${nameWidth + columns * columnWidth + causeWidth}px`,
  } as CSSProperties;
}

export function Grid({ shown, layout, groupBy, selection, onSelect }: GridProps): ReactNode {
  const { question, filter, rows } = shown;
  const { columns } = layout;
  const { lines, folded, toggle, all, partsOf } = useLines(shown);
  const scroller = useRef<HTMLDivElement>(null);
  const { geometry, ...first } = useViewport(scroller, columns.length, layout.hasGpus);
  const { width, height, rowHeight, columnWidth, nameWidth, causeWidth } = geometry;
  const rowSpan = (step: number): Span => spanOf(first.row * rowHeight, height, rowHeight, lines.length, step);
  const columnSpan = (step: number): Span =>
    spanOf(first.column * columnWidth, width - nameWidth - causeWidth, columnWidth, columns.length, step);

  const lineIds = useMemo(() => lines.map(({ id }) => id), [lines]);
  const columnIds = useMemo(() => columns.map(({ id }) => id), [columns]);
  const open = selection.row ? lineIds.findIndex((id) => selectsRow(selection, id)) : -1;
  const { cursor, moveTo, onKeyDown } = useCursor({
    scroller,
    geometry,
    rows: lineIds,
    columns: columnIds,
    selection,
    open,
    onActivate: activate,
  });
  // After the cursor, which would scroll back to the selected row.
  useKeptScroll(scroller, question);
  const fetchedRows = indexesOf(rowSpan(FETCHED_STEP), cursor.row).flatMap((index) => lines[index] ?? []);
  const fetchedColumns = indexesOf(columnSpan(FETCHED_STEP), cursor.column).flatMap((index) => columnIds[index] ?? []);
  const fetched = useRows(
    filter,
    fetchedRows.filter(({ isHeading }) => !isHeading).map(({ id }) => id),
    fetchedColumns,
    groupBy,
  );

  function activate({ row, column }: Position): void {
    const line = lines[row];
    const view = line && fetched.byId.get(line.id);
    if (line?.isHeading) {
      moveTo({ row: line.id });
      toggle(line.id);
    } else if (line || column >= 0)
      onSelect({ row: typeof view === "object" ? view.target : line?.id, column: columnIds[column] });
    else all?.toggle();
  }

  function onClick({ target }: MouseEvent): void {
    const indexOf = (name: string): number =>
      Number((target as Element).closest(`[${name}]`)?.getAttribute(name) ?? 1) - 2;
    // Dragging over a name to copy it is not a click on the row.
    if (window.getSelection()?.isCollapsed !== false && (target as Element).closest("[role=row]"))
      activate({ row: indexOf("aria-rowindex"), column: indexOf("aria-colindex") });
  }

  const { start, end } = columnSpan(DRAWN_STEP);
  const placed = useMemo(
    () => indexesOf({ start, end }, cursor.column).map((index) => ({ ...(columns[index] as ColumnView), index })),
    [columns, start, end, cursor.column],
  );

  const drawnLines = indexesOf(rowSpan(DRAWN_STEP), cursor.row);
  const drawnIds = drawnLines.flatMap((index) => lineIds[index] ?? []);
  const drawn = useDrawnRows(fetched, drawnIds, placed);

  function lineAt(index: number): ReactNode {
    const { id, group, isHeading } = lines[index] as Line;
    const place = {
      index,
      top: rowTop(geometry, index, open),
      cursor: cursor.row === index ? cursor.column : undefined,
    };
    if (group && isHeading)
      return <GroupRow key={id} group={group} isFolded={folded.has(id)} columnCount={columns.length} {...place} />;
    if (!drawn.has(id) && cursor.row !== index) return undefined;
    return (
      <GridRow
        key={id}
        id={id}
        row={drawn.get(id)?.row}
        view={filter.view}
        group={group}
        partsOf={partsOf}
        isLeaving={rows.leaving.has(id)}
        isNew={rows.arrived.has(id)}
        columns={placed}
        isSelected={index === open}
        selectedColumn={index === open ? selection.column : undefined}
        {...place}
      />
    );
  }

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
        aria-rowcount={lines.length + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={cellId(lines[cursor.row]?.isHeading ? { ...cursor, column: -1 } : cursor)}
        tabIndex={0}
        className={styles.grid}
        data-causes={causeWidth > 0}
        style={sizesOf(geometry, columns.length)}
        onKeyDown={onKeyDown}
        onClick={onClick}
      >
        <GridHead
          layout={layout}
          columns={placed}
          fetched={fetchedColumns}
          groupBy={groupBy}
          groups={all}
          cursor={cursor.row < 0 ? cursor.column : undefined}
          selected={selection.row ? undefined : selection.column}
        />
        <div
          role="rowgroup"
          aria-busy={!drawnIds.every((id) => drawn.has(id))}
          className={styles.body}
          style={{ height: rowTop(geometry, lines.length, open) }}
        >
          {drawnLines.map(lineAt)}
        </div>
      </div>
      <div data-tour="marks">
        <CellLegend rows={fetched.byId} />
      </div>
    </div>
  );
}
