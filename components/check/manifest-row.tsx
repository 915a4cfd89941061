import { type ReactNode, useState } from "react";
import { HeatCell } from "@/components/matrix/heat-cell";
import { ReasonList } from "@/components/panel/reason-list";
import { Button } from "@/components/ui/button";
import { FitBadge } from "@/components/ui/fit-badge";
import { Stack } from "@/components/ui/layout";
import { Paragraph, Prose } from "@/components/ui/prose";
import type { CheckColumn } from "@/lib/features/check/columns";
import type { Position } from "@/lib/features/check/manifests/documents";
import type { CheckRow } from "@/lib/features/check/queries";
import { describeCell } from "@/lib/features/matrix/cell-words";
import styles from "./check.module.css";
import { FileFixes } from "./file-fixes";
import type { Asked } from "./results";

interface ManifestRowProps {
  row: CheckRow;
  /** Absent while the text cannot be read. */
  asked: Asked | undefined;
  isCurrent: boolean;
  /** It is the first that is blocked, so its fixes show without a click. */
  leads: boolean;
  goTo(position: Position): void;
}

function Standing({ row: { verdict, problems, replicas, placed } }: { row: CheckRow }): ReactNode {
  if (problems.length > 0) return <FitBadge state="never">Would be refused</FitBadge>;
  if (verdict === "unknown") return <FitBadge state="unknown" />;
  const state = verdict === "fits" ? "fits" : placed ? "full" : "never";
  return <FitBadge state={state}>{`${placed} of ${replicas} placed`}</FitBadge>;
}

function PoolCells({ columns }: { columns: CheckColumn[] }): ReactNode {
  const [openId, setOpenId] = useState<string>();
  const open = columns.find(({ id }) => id === openId);
  return (
    <>
      <ul className={styles.cells} aria-label="Pools">
        {columns.map(({ id, name, cell }) => (
          <li key={id}>
            <button
              type="button"
              aria-expanded={id === openId}
              aria-label={`${name}: ${describeCell(cell)}`}
              onClick={() => setOpenId(id === openId ? undefined : id)}
            >
              <span className={styles.pool}>{name}</span>
              <HeatCell cell={cell} isUrgent={false} />
            </button>
          </li>
        ))}
      </ul>
      {open && (
        <Stack gap={2}>
          <p>
            <strong>{open.name}</strong>: {describeCell({ ...open.cell, reasons: [] })}.
          </p>
          <ReasonList reasons={open.reasons} total={open.cell.total} />
        </Stack>
      )}
    </>
  );
}

export function ManifestRow({ row, asked, isCurrent, leads, goTo }: ManifestRowProps): ReactNode {
  const { kind, namespace, name, source, problems, notes, columns } = row;
  const [wantsFixes, setWantsFixes] = useState(false);
  const canFix = asked && row.verdict === "blocked" && problems.length === 0;
  const lineLink = (position: Position): ReactNode => (
    <button type="button" className={styles.line} onClick={() => goTo(position)}>
      line {position.line}
    </button>
  );
  return (
    <article className={styles.row} aria-label={`${kind} ${namespace}/${name}`}>
      <header>
        <h3>{name}</h3>
        <span className={styles.note}>
          {kind} in {namespace}, {lineLink(source)}
        </span>
        <Standing row={row} />
      </header>
      {problems.map((problem) => (
        <p key={`${problem.line} ${problem.message}`} className={styles.problem} data-tone="bad">
          {lineLink(problem)} <Prose text={problem.message} />
        </p>
      ))}
      {row.outcome && (
        <p>
          {problems.length > 0 && "Judged without that: "}
          <Prose text={row.outcome} />
        </p>
      )}
      {columns.length > 0 && <PoolCells columns={columns} />}
      {notes.map((note) => (
        <Paragraph key={note} className={styles.note} text={note} />
      ))}
      {canFix && (leads || wantsFixes) && <FileFixes asked={asked} line={source.line} isCurrent={isCurrent} />}
      {canFix && !leads && !wantsFixes && (
        <div>
          <Button onClick={() => setWantsFixes(true)}>Show fixes</Button>
        </div>
      )}
    </article>
  );
}
