import type { ReactNode } from "react";
import { Glyph } from "@/components/charts/glyph";
import { Legend } from "@/components/charts/legend";
import { Meter } from "@/components/charts/meter";
import { changeView } from "@/components/shell/use-view-state";
import type { Failure, Finding } from "@/lib/features/audit/finding";
import type { AuditCell, AuditColumn, AuditRow } from "@/lib/features/audit/grid";
import { RULE_QUESTIONS } from "@/lib/features/audit/words";
import styles from "./audit.module.css";
import { harmWord, LOOKS, type LookName, lookOf, RULE_TITLES } from "./looks";

/** The replicas that are left, against those that are lost. */
export function ReplicasLeft({ finding: { before }, failure }: { finding: Finding; failure: Failure }): ReactNode {
  const { after = before } = failure;
  if (after >= before) return null;
  return (
    <Meter
      total={before}
      parts={[
        { fill: "good", value: after },
        { fill: "short", value: before - after },
      ]}
    />
  );
}

function painted(look: LookName): Record<string, string> {
  return { "data-look": look, "data-tone": LOOKS[look].tone };
}

function titleOf({ rule, zone }: AuditColumn): string {
  return zone ? `Lose ${zone}` : RULE_TITLES[rule];
}

function Cell({ row, column, chosen }: { row: AuditRow; column: AuditColumn; chosen?: AuditCell }): ReactNode {
  const cell = row.cells.get(column.id);
  if (!cell) {
    return (
      <td className={styles.sound}>
        <Glyph name="fits" />
        <span className="visually-hidden">No finding</span>
      </td>
    );
  }
  const word = "unjudged" in cell ? "Unknown" : harmWord(cell.finding, cell.failure);
  return (
    <td>
      <button
        type="button"
        className={styles.cell}
        {...painted(lookOf(cell))}
        aria-pressed={cell === chosen}
        aria-label={`${word}: ${row.name}, ${titleOf(column)}`}
        onClick={() => changeView({ row: row.row, column: column.id })}
      >
        {word}
        {"finding" in cell && cell.failure.severity !== "outage" && <ReplicasLeft {...cell} />}
      </button>
    </td>
  );
}

interface GridProps {
  columns: AuditColumn[];
  rows: AuditRow[];
  chosen?: AuditCell;
}

export function WorkloadsByFailure({ columns, rows, chosen }: GridProps): ReactNode {
  const shown = new Set(rows.flatMap(({ cells }) => [...cells.values()].map(lookOf)));
  const looks = (Object.keys(LOOKS) as LookName[]).filter((look) => shown.has(look));
  return (
    <figure className={styles.figure}>
      <Legend
        entries={[
          ...looks.map((look) => ({
            mark: <i className={styles.swatch} {...painted(look)} />,
            label: LOOKS[look].meaning,
          })),
          { mark: <Glyph name="fits" />, label: "No finding" },
        ]}
      />
      <div className={styles.scroller}>
        <table className={styles.grid} aria-label="Workloads against failures">
          <thead>
            <tr>
              <th scope="col">Workload, worst first</th>
              {columns.map((column) => (
                <th key={column.id} scope="col" title={RULE_QUESTIONS[column.rule]}>
                  {column.zone ? (
                    <>
                      Lose zone <small>{column.zone}</small>
                    </>
                  ) : (
                    titleOf(column)
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.row}>
                <th scope="row" title={`${row.kind} ${row.namespace}/${row.name}`}>
                  {row.name} <small>{row.namespace}</small>
                </th>
                {columns.map((column) => (
                  <Cell key={column.id} row={row} column={column} chosen={chosen} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
