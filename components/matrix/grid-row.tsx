// biome-ignore-all lint/a11y/useSemanticElements: a table cannot be laid out in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell
import { memo, type ReactNode } from "react";
import { fillStyle } from "@/components/charts/fills";
import { isSameJson } from "@/lib/base/json-tree";
import { describeCell } from "@/lib/features/matrix/cell-words";
import type { Cell } from "@/lib/features/matrix/cells";
import type { RowGroup } from "@/lib/features/matrix/groups";
import styles from "./grid.module.css";
import type { Position } from "./grid-keys";
import { type PlacedColumn, placeAt } from "./grid-places";
import { GroupHeading } from "./group-heading";
import { HeatCell } from "./heat-cell";
import { isCured, RowCause, RowIdentity, type RowProps, RowSentence } from "./row-text";

interface GridCellProps extends Position {
  cell?: Cell;
  /** The row's band says it for all cells. */
  isCovered: boolean;
  isUrgent: boolean;
  isCursor: boolean;
  isSelected: boolean;
}

const GridCell = memo(function GridCell({ row, column, cell, ...marks }: GridCellProps): ReactNode {
  const words = cell && describeCell(cell);
  return (
    <div
      role="gridcell"
      aria-label={words}
      aria-selected={marks.isSelected}
      title={words}
      className={styles.cell}
      {...placeAt(row, column, marks.isCursor)}
    >
      {cell && !marks.isCovered && <HeatCell cell={cell} isUrgent={marks.isUrgent} isTile />}
    </div>
  );
}, isSameJson);

interface LineProps {
  index: number;
  top: number;
  /** The cursor's column, if it is in this line. */
  cursor?: number;
}

interface GridRowProps extends RowProps, LineProps {
  columns: PlacedColumn[];
  isSelected: boolean;
  selectedColumn?: string;
}

export const GridRow = memo(function GridRow(props: GridRowProps): ReactNode {
  const { index, top, row, columns, cursor, isSelected, selectedColumn } = props;
  const loaded = typeof row === "object" ? row : undefined;
  const cells = new Map(loaded?.cells);
  const everywhere = loaded?.everywhere.join(", ");
  const isBusy = !row || (loaded && columns.some(({ id }) => !cells.has(id)));

  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      aria-selected={isSelected}
      aria-busy={isBusy}
      className={`${styles.line} ${styles.row}`}
      data-grouped={props.group !== undefined}
      data-cured={isCured(props) || undefined}
      style={{ top }}
    >
      <div role="rowheader" className={styles.name} {...placeAt(index, -1, cursor === -1)}>
        <RowIdentity {...props} />
        {everywhere && (
          <span className={styles.everywhere} style={fillStyle("never")}>
            <span>The same on every node: {everywhere}</span>
          </span>
        )}
        <div className={isSelected ? styles.sentence : "visually-hidden"}>{row && <RowSentence {...props} />}</div>
      </div>
      {columns
        .filter((column) => cells.has(column.id) || column.index === cursor)
        .map(({ id, index: column }) => (
          <GridCell
            key={id}
            row={index}
            column={column}
            cell={cells.get(id)}
            isCovered={Boolean(everywhere)}
            isUrgent={loaded?.isClosedEverywhere ?? false}
            isCursor={cursor === column}
            isSelected={id === selectedColumn}
          />
        ))}
      <div className={styles.cause} aria-hidden="true">
        <RowCause {...props} />
      </div>
    </div>
  );
});

interface GroupRowProps extends LineProps {
  group: RowGroup;
  isFolded: boolean;
  columnCount: number;
}

export function GroupRow({ index, top, cursor, group, isFolded, columnCount }: GroupRowProps): ReactNode {
  return (
    <div role="row" aria-rowindex={index + 2} className={`${styles.line} ${styles.group}`} style={{ top }}>
      <div
        role="gridcell"
        aria-colspan={columnCount + 1}
        aria-expanded={!isFolded}
        {...placeAt(index, -1, cursor !== undefined)}
      >
        <GroupHeading group={group} isFolded={isFolded} />
      </div>
    </div>
  );
}
