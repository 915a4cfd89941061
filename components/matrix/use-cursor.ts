import { type KeyboardEvent, type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { type Geometry, offsetShowing, rowTop } from "./geometry";
import { moveCursor, type Position } from "./grid-keys";
import { type Selection, selectsRow } from "./selection";

interface CursorOptions {
  scroller: RefObject<HTMLElement | null>;
  geometry: Geometry;
  rows: string[];
  columns: string[];
  selection: Selection;
  /** The index of the row that shows its sentence, or -1. */
  open: number;
  onActivate: (position: Position) => void;
}

interface Cursor {
  cursor: Position;
  moveTo: (place: Selection) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** The grid's keyboard cursor. It is kept by id, so it stays on its row when rows above it leave. */
export function useCursor(options: CursorOptions): Cursor {
  const { scroller, geometry, rows, columns, selection, open, onActivate } = options;
  const [place, setPlace] = useState<Selection>({ row: rows[0] });

  function positionOf(at: Selection): Position {
    const row = at.row === undefined ? -1 : rows.findIndex((id) => selectsRow(at, id));
    return { row: at.row !== undefined && row < 0 ? 0 : row, column: columns.indexOf(at.column ?? "") };
  }

  function reveal({ row, column }: Position): void {
    const element = scroller.current;
    if (!element) return;
    const { rowHeight, sentenceHeight, columnWidth, headHeight, nameWidth, causeWidth } = geometry;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = element;
    const height = rowHeight + (row === open ? sentenceHeight : 0);
    const width = clientWidth - nameWidth - causeWidth;
    if (row >= 0)
      element.scrollTop = offsetShowing(rowTop(geometry, row, open), height, scrollTop, clientHeight - headHeight);
    if (column >= 0) element.scrollLeft = offsetShowing(column * columnWidth, columnWidth, scrollLeft, width);
  }

  const follow = useEffectEvent((selected: Selection): void => {
    if (!selected.row && !selected.column) return;
    setPlace(selected);
    reveal(positionOf(selected));
  });
  const { row, column } = selection;
  // biome-ignore lint/correctness/useExhaustiveDependencies: rows get their true height after the first render
  useEffect(() => follow({ row, column }), [row, column, geometry.rowHeight]);

  // What loads later can take room from the grid. The selected row then stays in sight, if it was.
  const lastHeight = useRef(geometry.height);
  const keepInSight = useEffectEvent((height: number): void => {
    const below = rowTop(geometry, open, open) - (scroller.current?.scrollTop ?? 0);
    if (open >= 0 && below >= 0 && below + geometry.headHeight < lastHeight.current) reveal({ row: open, column: -1 });
    lastHeight.current = height;
  });
  useEffect(() => keepInSight(geometry.height), [geometry.height]);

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

  return { cursor, moveTo: setPlace, onKeyDown };
}
