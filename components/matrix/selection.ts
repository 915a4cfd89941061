/** A row alone is a workload, a column alone a pool, and both a cell. */
export interface Selection {
  row?: string;
  column?: string;
}

/** The selected id may go on to name one of the row's pods. */
export function selectsRow({ row }: Selection, id: string): boolean {
  return row === id || row?.startsWith(`${id}/`) === true;
}
