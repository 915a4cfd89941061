import { type ReactNode, useState } from "react";
import { changeView } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Prose } from "@/components/ui/prose";
import type { CauseTally } from "@/lib/features/matrix/listing";
import { formatCount, STATE_LOOKS, whoActs } from "./looks";
import { FirstFix } from "./panels";
import styles from "./summary.module.css";
import { useHeldHeight } from "./use-held-height";
import type { Shown } from "./use-listing";

/** Each takes a search for fixes. */
const MOST_FIXES = 3;

function headline({ filter: { view }, listing: { totals, ids } }: Shown): string {
  const share = ids.length < totals[view] ? `${ids.length.toLocaleString("en")} of ` : "";
  const workloads = share + formatCount(totals[view], "workload");
  return view === "all" ? workloads : `${workloads} ${view === "pending" ? "waiting" : "misplaced"}`;
}

function CauseLine({
  cause,
  isChosen,
  withFix,
}: {
  cause: CauseTally;
  isChosen: boolean;
  withFix: boolean;
}): ReactNode {
  const { key, title, state, actor, pods, workloads, first } = cause;
  const { icon, tone } = STATE_LOOKS[state];
  const offersFix = withFix && actor !== "nobody";
  const choose = (): void => changeView({ cause: isChosen ? undefined : key, row: undefined, column: undefined });
  return (
    <li className={styles.cause}>
      <button type="button" aria-pressed={isChosen} title="Show only the workloads with this cause" onClick={choose}>
        <span className={styles.pods} data-tone={tone}>
          <Icon name={icon} /> {formatCount(pods, "pod")}
        </span>
        <span className={styles.title}>
          <Prose text={title} /> <small>{workloads === 1 ? first.name : formatCount(workloads, "workload")}</small>
        </span>
      </button>
      <div className={styles.next}>
        {offersFix ? (
          <FirstFix row={first.row} whose={workloads > 1 ? first.name : undefined} />
        ) : (
          whoActs(state, actor)
        )}
      </div>
    </li>
  );
}

/** What is wrong, by cause, with the first thing to do about the worst. */
export function Summary({ shown, topCauses }: { shown: Shown; topCauses: number }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const { filter, listing, rows } = shown;
  const section = useHeldHeight(rows.leaving.size > 0);
  const causes = filter.view === "all" ? [] : listing.causes;
  const states = listing.states.length > 1 || filter.state ? listing.states : [];
  const isShown = ({ key }: CauseTally, index: number): boolean =>
    expanded || index < topCauses || key === filter.cause;

  return (
    <section ref={section} className={styles.summary} aria-label="Summary" data-tour="causes">
      <div className={styles.top}>
        <h2 aria-live="polite">{headline(shown)}</h2>
        <div className={styles.states}>
          {states.map(({ state, workloads }) => (
            <button
              key={state}
              type="button"
              className={styles.state}
              data-tone={STATE_LOOKS[state].tone}
              aria-pressed={filter.state === state}
              onClick={() => changeView({ state: filter.state === state ? undefined : state, cause: undefined })}
            >
              <Icon name={STATE_LOOKS[state].icon} /> <strong>{workloads.toLocaleString("en")}</strong>{" "}
              {STATE_LOOKS[state].word.toLowerCase()}
            </button>
          ))}
        </div>
        {causes.length > topCauses && (
          <Button variant="ghost" size="sm" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
            {expanded ? "Fewer" : `${causes.length} causes`} <Icon name="chevron-down" />
          </Button>
        )}
      </div>
      {causes.length > 0 && (
        <ul className={styles.causes} aria-label="Causes">
          {causes.map((cause, index) => {
            const isChosen = cause.key === filter.cause;
            return (
              isShown(cause, index) && (
                <CauseLine key={cause.key} cause={cause} isChosen={isChosen} withFix={isChosen || index < MOST_FIXES} />
              )
            );
          })}
        </ul>
      )}
    </section>
  );
}
