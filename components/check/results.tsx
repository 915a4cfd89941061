import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import type { Position } from "@/lib/features/check/manifests/documents";
import type { CheckRow, CheckView } from "@/lib/features/check/queries";
import styles from "./check.module.css";
import { ManifestRow } from "./manifest-row";

export interface Asked {
  text: string;
  namespace: string;
}

interface ResultsProps {
  view: CheckView | undefined;
  error: string | undefined;
  asked: Asked;
  /** The view is of the text that is in the editor now. */
  isCurrent: boolean;
  goTo(position: Position): void;
}

function Headline({ rows }: { rows: CheckRow[] }): ReactNode {
  const [blocked = 0, unknown = 0] = ["blocked", "unknown"].map(
    (one) => rows.filter(({ verdict }) => verdict === one).length,
  );
  const some = (count: number): string =>
    rows.length === 1 ? "This manifest" : `${count} of ${rows.length} manifests`;
  if (rows.length === 0) return <h2>Nothing here makes pods</h2>;
  if (blocked > 0) return <h2>{some(blocked)} would not run as written</h2>;
  if (unknown > 0) return <h2>{some(unknown)} cannot be judged</h2>;
  return <h2>Everything here would be scheduled</h2>;
}

export function Results({ view, error, asked, isCurrent, goTo }: ResultsProps): ReactNode {
  // Typing passes through invalid YAML all the time, and the rows should not flicker away when it does.
  const [lastGood, setLastGood] = useState<CheckView>();
  if (view && !view.fault && view !== lastGood) setLastGood(view);
  const fault = view?.fault;
  const firstBlocked = lastGood?.rows.find(({ verdict }) => verdict === "blocked");

  return (
    <section className={styles.results} aria-label="Result" aria-busy={!isCurrent && !error}>
      {error && (
        <Notice tone="bad" role="alert">
          {error}
        </Notice>
      )}
      {fault && (
        <Notice
          tone="bad"
          role="status"
          title={`Line ${fault.line}, column ${fault.column}:`}
          actions={
            <Button size="sm" onClick={() => goTo(fault)}>
              Go there
            </Button>
          }
        >
          <Prose text={fault.message} /> {lastGood && "Below is the last text that could be read."}
        </Notice>
      )}
      {!lastGood && !fault && !error && <Skeleton />}
      {lastGood && (
        <>
          <div role="status">
            <Headline rows={lastGood.rows} />
          </div>
          {lastGood.rows.map((row, index) => (
            <ManifestRow
              // biome-ignore lint/suspicious/noArrayIndexKey: a row must stay while its name is being typed
              key={index}
              row={row}
              asked={fault ? undefined : asked}
              isCurrent={isCurrent}
              leads={row === firstBlocked}
              goTo={goTo}
            />
          ))}
          {lastGood.warnings.map((warning) => (
            <p key={warning} className={styles.note}>
              {warning}
            </p>
          ))}
        </>
      )}
    </section>
  );
}
