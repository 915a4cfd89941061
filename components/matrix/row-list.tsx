import { type ReactNode, useState } from "react";
import { fillStyle } from "@/components/charts/fills";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { describeCell } from "@/lib/features/matrix/cell-words";
import type { Cell } from "@/lib/features/matrix/cells";
import type { RowView } from "@/lib/features/matrix/row-view";
import { CellLegend } from "./cell-legend";
import { GroupHeading } from "./group-heading";
import { HeatCell } from "./heat-cell";
import type { MatrixProps } from "./matrix-props";
import { PoolRoom } from "./pool-room";
import styles from "./row-list.module.css";
import { isCured, RowCause, RowIdentity, type RowProps } from "./row-text";
import { type Lines, useLines } from "./use-lines";
import { useRows } from "./use-rows";

const PAGE_LINES = 40;
const MOST_COLUMNS = 200;
const MOST_TILES = 9;
const MOST_NAMED = 2;

/** Higher for a pool that says more about the workload. */
function interest({ meant, isGuess, waiting, running, state }: Cell): number {
  if (meant || isGuess || waiting) return 3;
  return running > 0 ? 2 : Number(state !== "never");
}

/** The row's cells in the order of the pools. Those that matter are named, and of many pools the least relevant are left out. */
function Strip({ row }: { row: RowView }): ReactNode {
  if (row.everywhere.length > 0) {
    return (
      <span className={styles.everywhere} style={fillStyle("never")}>
        The same on every node: {row.everywhere.join(", ")}
      </span>
    );
  }
  const ranked = row.cells.toSorted(([, a], [, b]) => interest(b) - interest(a)).slice(0, MOST_TILES);
  const named = ranked.slice(0, MOST_NAMED).filter(([, cell]) => interest(cell) > 0);
  return row.cells
    .filter((each) => ranked.includes(each))
    .map((each) => {
      const [id, cell] = each;
      const isNamed = named.includes(each);
      return (
        <span
          key={id}
          role="img"
          aria-label={`${id}: ${describeCell(cell)}.`}
          aria-hidden={!isNamed}
          data-named={isNamed}
        >
          <HeatCell cell={cell} isUrgent={row.isClosedEverywhere} label={isNamed ? id : undefined} />
        </span>
      );
    });
}

function Item({ onSelect, ...props }: RowProps & Pick<MatrixProps, "onSelect">): ReactNode {
  const row = typeof props.row === "object" ? props.row : undefined;
  return (
    <li data-cured={isCured(props) || undefined} aria-busy={!props.row}>
      <button type="button" onClick={() => onSelect({ row: row?.target ?? props.id })}>
        <RowIdentity {...props} />
        <span className={styles.strip}>{row && <Strip row={row} />}</span>
        {!props.group?.cause && (
          <span className={styles.cause}>
            {row && !row.cause && !row.caveat ? (
              <span>
                <Prose text={row.summary} />
              </span>
            ) : (
              <RowCause {...props} />
            )}
          </span>
        )}
      </button>
    </li>
  );
}

function ListPage(props: MatrixProps & Lines & { page: number }): ReactNode {
  const { page, lines, folded, toggle, partsOf, shown, layout, groupBy, onSelect } = props;
  const own = lines.slice(page * PAGE_LINES, (page + 1) * PAGE_LINES);
  const ids = own.filter(({ isHeading }) => !isHeading).map(({ id }) => id);
  const columnIds = layout.columns.slice(0, MOST_COLUMNS).map(({ id }) => id);
  const { byId, error } = useRows(shown.filter, ids, columnIds, groupBy);
  if (error && byId.size === 0) {
    return (
      <li>
        <Notice tone="bad">{error}</Notice>
      </li>
    );
  }
  const items = own.map(({ id, group, isHeading }) =>
    group && isHeading ? (
      <li key={id} className={styles.group}>
        <button type="button" aria-expanded={!folded.has(id)} onClick={() => toggle(id)}>
          <GroupHeading group={group} isFolded={folded.has(id)} />
        </button>
      </li>
    ) : (
      <Item
        key={id}
        id={id}
        row={byId.get(id)}
        view={shown.filter.view}
        group={group}
        partsOf={partsOf}
        isLeaving={shown.rows.leaving.has(id)}
        isNew={shown.rows.arrived.has(id)}
        onSelect={onSelect}
      />
    ),
  );
  return (
    <>
      {page === 0 && (
        <li className={styles.legend} data-tour="marks">
          <Disclosure summary="What the marks mean">
            <CellLegend rows={byId} />
          </Disclosure>
        </li>
      )}
      {items}
    </>
  );
}

/** The matrix on a phone: each workload above a strip of its cells, and then how full the pools are. */
export function RowList(props: MatrixProps): ReactNode {
  const lines = useLines(props.shown);
  const [pages, setPages] = useState(1);
  const hidden = lines.lines.length - pages * PAGE_LINES;
  return (
    <div className={styles.list}>
      <ul aria-label="Workloads" data-tour="list">
        {[...Array(pages).keys()].map((page) => (
          <ListPage key={page} page={page} {...props} {...lines} />
        ))}
      </ul>
      {hidden > 0 && <Button onClick={() => setPages(pages + 1)}>Show {Math.min(hidden, PAGE_LINES)} more</Button>}
      <div className={styles.pools}>
        <PoolRoom {...props} />
      </div>
    </div>
  );
}
