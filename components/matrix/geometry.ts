/** In pixels. Every row is as tall as the next, and every column as wide, so nothing needs measuring. */
export interface Geometry {
  /** The scrolling box. */
  width: number;
  height: number;
  headHeight: number;
  nameWidth: number;
  rowHeight: number;
  columnWidth: number;
  /** The column at the right edge that names each row's cause. Zero when there is no room for it. */
  causeWidth: number;
  /** The only extra height: the selected row's sentence, below that row. */
  sentenceHeight: number;
}

/** From `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

const REM = {
  head: 4.375,
  headLine: 0.75,
  row: 1.375,
  sentence: 2.25,
  name: [14, 24],
  column: [3.75, 8],
  cause: 10,
  /** Narrower than this, the cells need all the room. */
  leastForCause: 50,
} as const;

function clamp(value: number, [least, most]: readonly [number, number], rem: number): number {
  return Math.floor(Math.min(most * rem, Math.max(least * rem, value)));
}

export function geometryOf(
  box: { width: number; height: number; rem: number },
  columns: number,
  hasGpus: boolean,
): Geometry {
  const { width, height, rem } = box;
  const leastCause = width >= REM.leastForCause * rem ? REM.cause * rem : 0;
  const nameWidth = clamp(Math.min(width * 0.26, width - leastCause - columns * REM.column[0] * rem), REM.name, rem);
  const rest = width - nameWidth;
  const forCells = leastCause > 0 ? rest - Math.max(leastCause, rest * 0.3) : rest;
  const columnWidth = clamp(forCells / Math.max(1, columns), REM.column, rem);
  return {
    width,
    height,
    nameWidth,
    columnWidth,
    causeWidth: leastCause && Math.max(leastCause, rest - columns * columnWidth),
    headHeight: (REM.head + (hasGpus ? REM.headLine : 0)) * rem,
    rowHeight: REM.row * rem,
    sentenceHeight: REM.sentence * rem,
  };
}

/** The items in sight, widened to whole pages of `step` and one page more each way. */
export function spanOf(offset: number, length: number, itemSize: number, count: number, step: number): Span {
  const page = itemSize * step;
  const start = Math.max(0, Math.floor(offset / page) - 1) * step;
  return { start: Math.min(start, count), end: Math.min(count, (Math.ceil((offset + length) / page) + 1) * step) };
}

/** The nearest scroll offset at which an item, from `start` on, is wholly in sight. */
export function offsetShowing(start: number, itemSize: number, offset: number, length: number): number {
  return Math.min(start, Math.max(offset, start + itemSize - length));
}

/** Where a row starts. `open` is the row that shows its sentence, or -1. */
export function rowTop({ rowHeight, sentenceHeight }: Geometry, index: number, open: number): number {
  return index * rowHeight + (open >= 0 && index > open ? sentenceHeight : 0);
}
