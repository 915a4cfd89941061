/** In pixels. Every row is as tall as the next, and every column as wide, so nothing needs measuring. */
export interface Geometry {
  /** The scrolling box. */
  width: number;
  height: number;
  headHeight: number;
  nameWidth: number;
  rowHeight: number;
  columnWidth: number;
}

/** From `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

const REM = { head: 2.875, tallRow: 4.875, shortRow: 3.125, name: [13.5, 23], column: [4.75, 10] } as const;

function clamp(value: number, [least, most]: readonly [number, number], rem: number): number {
  return Math.floor(Math.min(most * rem, Math.max(least * rem, value)));
}

export function geometryOf(
  box: { width: number; height: number; rem: number },
  columns: number,
  tall: boolean,
): Geometry {
  const { width, height, rem } = box;
  const gutter = rem / 2;
  const nameWidth = clamp(Math.min(width * 0.25, width - gutter - columns * REM.column[0] * rem), REM.name, rem);
  return {
    width,
    height,
    nameWidth,
    headHeight: REM.head * rem,
    rowHeight: (tall ? REM.tallRow : REM.shortRow) * rem,
    columnWidth: clamp((width - gutter - nameWidth) / Math.max(1, columns), REM.column, rem),
  };
}

/** The items in sight, widened to whole pages of `step` and one page more each way. */
export function spanOf(offset: number, length: number, itemSize: number, count: number, step: number): Span {
  const page = itemSize * step;
  const start = Math.max(0, Math.floor(offset / page) - 1) * step;
  return { start: Math.min(start, count), end: Math.min(count, (Math.ceil((offset + length) / page) + 1) * step) };
}

/** The nearest scroll offset at which an item is wholly in sight. */
export function offsetShowing(index: number, itemSize: number, offset: number, length: number): number {
  return Math.min(index * itemSize, Math.max(offset, (index + 1) * itemSize - length));
}
