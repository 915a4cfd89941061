/** Row -1 is the column headers, and column -1 the row headers. */
export interface Position {
  row: number;
  column: number;
}

interface Bounds {
  rows: number;
  columns: number;
  /** How many rows are in sight. */
  page: number;
}

interface Keystroke {
  key: string;
  ctrlKey: boolean;
  metaKey: boolean;
}

function target({ row, column }: Position, { key, ctrlKey, metaKey }: Keystroke, page: number): Position | undefined {
  const far = ctrlKey || metaKey;
  const moves: Record<string, Position> = {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: Math.max(0, row - page), column },
    PageDown: { row: row + page, column },
    Home: { row: far ? 0 : row, column: -1 },
    End: { row: far ? Number.POSITIVE_INFINITY : row, column: Number.POSITIVE_INFINITY },
  };
  return moves[key];
}

/** Where a key moves the cursor, as in the ARIA grid pattern. Undefined for a key that moves nothing. */
export function moveCursor(from: Position, keystroke: Keystroke, bounds: Bounds): Position | undefined {
  const to = target(from, keystroke, bounds.page);
  const within = (index: number, count: number): number => Math.max(-1, Math.min(count - 1, index));
  return to && { row: within(to.row, bounds.rows), column: within(to.column, bounds.columns) };
}
