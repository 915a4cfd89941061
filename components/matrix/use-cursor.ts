"use client";

import { type KeyboardEvent, type RefObject, useEffect, useEffectEvent, useState } from "react";
import { type Geometry, offsetShowing } from "./geometry";
import { moveCursor, type Position } from "./grid-keys";
import { type Selection, selectsRow } from "./selection";

interface CursorOptions {
  scroller: RefObject<HTMLElement | null>;
  geometry: Geometry;
  rows: string[];
  columns: string[];
  selection: Selection;
  onActivate: (position: Position) => void;
}

/** The grid's keyboard cursor. It is kept by id, so it stays on its row when rows above it leave. */
export function useCursor(options: CursorOptions): { cursor: Position; onKeyDown: (event: KeyboardEvent) => void } {
  const { scroller, geometry, rows, columns, selection, onActivate } = options;
  const [place, setPlace] = useState<Selection>({ row: rows[0] });

  function positionOf(at: Selection): Position {
    const row = at.row === undefined ? -1 : rows.findIndex((id) => selectsRow(at, id));
    return { row: at.row !== undefined && row < 0 ? 0 : row, column: columns.indexOf(at.column ?? "") };
  }

  function reveal({ row, column }: Position): void {
    const element = scroller.current;
    if (!element) return;
    const { rowHeight, columnWidth, headHeight, nameWidth } = geometry;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = element;
    if (row >= 0) element.scrollTop = offsetShowing(row, rowHeight, scrollTop, clientHeight - headHeight);
    if (column >= 0) element.scrollLeft = offsetShowing(column, columnWidth, scrollLeft, clientWidth - nameWidth);
  }

  const follow = useEffectEvent((selected: Selection): void => {
    if (!selected.row && !selected.column) return;
    setPlace(selected);
    reveal(positionOf(selected));
  });
  const { row, column } = selection;
  // biome-ignore lint/correctness/useExhaustiveDependencies: rows get their true height after the first render
  useEffect(() => follow({ row, column }), [row, column, geometry.rowHeight]);

  const cursor = positionOf(place);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey) return;
    const page = Math.max(1, Math.floor((geometry.height - geometry.headHeight) / geometry.rowHeight));
    const next = moveCursor(cursor, event, { rows: rows.length, columns: columns.length, page });
    if (next) {
      setPlace({ row: rows[next.row], column: columns[next.column] });
      reveal(next);
    } else if (event.key === "Enter" || event.key === " ") onActivate(cursor);
    else return;
    event.preventDefault();
  }

  return { cursor, onKeyDown };
}
