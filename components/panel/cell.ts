/** A row and a column of the matrix, as queries take them. */
export interface CellRef {
  row: string;
  column: string;
  groupBy?: string;
}
