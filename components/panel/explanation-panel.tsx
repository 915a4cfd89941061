import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { OptionalFixes, WorkloadFixes } from "@/components/fixes/workload-fixes";
import { WorkloadHistory } from "@/components/history/workload-history";
import { WorkloadQueue } from "@/components/queue/workload-queue";
import { changeView, openRow, useViewState } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Muted, Section } from "@/components/ui/layout";
import { Code } from "@/components/ui/prose";
import type { Explanation } from "@/lib/features/panel/explanation";
import { AcrossCluster } from "./across-cluster";
import { Answer } from "./answer";
import { ColumnEvidence, VerdictBadge } from "./column-evidence";
import { Fold } from "./fold";
import { Heading } from "./heading";
import { ScopedPin } from "./on-demand";
import styles from "./panel.module.css";
import { ClosestNode } from "./pictures/closest-node";
import { ReasonList } from "./reason-list";

interface ExplanationPanelProps {
  row: string;
  column?: string;
}

const MOST_CHOICES = 12;

function MeantFor({ pool }: { pool: string }): ReactNode {
  return (
    <div className={styles.spread}>
      <Muted>
        Its intended pool is <Code>{pool}</Code>.
      </Muted>
      <Button size="sm" variant="ghost" icon="arrow-right" onClick={() => changeView({ column: pool })}>
        Show that pool
      </Button>
    </div>
  );
}

/** Nothing says where the workload belongs, so the user chooses. */
function PoolChoice({ row, pools, chosen }: { row: string; pools: string[]; chosen?: string }): ReactNode {
  return (
    <fieldset className={styles.choice}>
      <legend>Nothing says which pool it belongs on. Choose one for its fix:</legend>
      {pools.slice(0, MOST_CHOICES).map((pool) => (
        <Button
          key={pool}
          size="sm"
          variant={pool === chosen ? "primary" : undefined}
          aria-pressed={pool === chosen}
          onClick={() => changeView({ row, column: pool })}
        >
          {pool}
        </Button>
      ))}
    </fieldset>
  );
}

/** Choosing the cell of a pool that refuses the pod is taken as asking how to run it there. */
function poolAskedFor({ evidence, fixes, leadingPool }: Explanation, column: string | undefined): string | undefined {
  if (!evidence?.isPool || evidence.verdict.id !== column) return undefined;
  const isAnswered = fixes === "needed" && column === leadingPool;
  return !isAnswered && evidence.verdict.state === "never" ? column : undefined;
}

interface SectionsProps extends ExplanationPanelProps {
  groupBy?: string;
  explanation: Explanation;
}

function Sections({ row, column, groupBy, explanation }: SectionsProps): ReactNode {
  const { proviso, fixes, closest, everywhere, evidence, leadingPool, meantFor, candidates = [] } = explanation;
  const cell = evidence && { row, column: evidence.verdict.id, groupBy };
  const askedPool = poolAskedFor(explanation, column);
  // The chosen pool's fix comes first, unless the workload needs a fix for its intended pool.
  const leadingPin = fixes === "needed" && meantFor ? undefined : askedPool;
  const pin = leadingPin ? "none" : askedPool ? "open" : "folded";
  return (
    <div className={styles.panel}>
      <Heading row={row} explanation={explanation}>
        {closest && leadingPool && cell?.column === leadingPool && (
          <ClosestNode row={row} pool={leadingPool} closest={closest} />
        )}
      </Heading>
      <WorkloadQueue row={row} />
      {fixes === "needed" && candidates.length > 1 && <PoolChoice row={row} pools={candidates} chosen={cell?.column} />}
      {leadingPin && (
        <Section
          title={
            <>
              To run on pool <Code>{leadingPin}</Code>
            </>
          }
        >
          <ScopedPin key={leadingPin} row={row} pool={leadingPin} />
        </Section>
      )}
      {/* When another pool's cell is chosen, the fix shrinks to one line to leave room for that pool. */}
      {fixes === "needed" && !leadingPin && <WorkloadFixes row={row} brief={cell?.column !== leadingPool} />}
      {fixes === "optional" && (
        <Fold title="If you would rather not wait">
          <OptionalFixes row={row} />
        </Fold>
      )}
      {everywhere.items.length > 0 && (
        <Section title="Whatever the node">
          <ReasonList reasons={everywhere} onOpen={openRow} />
        </Section>
      )}
      {cell && (
        <Section
          key={cell.column}
          title={
            <>
              {proviso ? `${proviso}, on` : "On"} {evidence.isPool && "pool "}
              <Code>{evidence.verdict.name}</Code>
            </>
          }
          aside={<VerdictBadge verdict={evidence.verdict} />}
        >
          {fixes === "needed" && meantFor && meantFor !== cell.column && <MeantFor pool={meantFor} />}
          <ColumnEvidence cell={cell} evidence={evidence} pin={pin} />
        </Section>
      )}
      <WorkloadHistory row={row} />
      <AcrossCluster explanation={explanation} cell={cell} />
    </div>
  );
}

/** The cause, the fix, then the evidence. */
export function ExplanationPanel({ row, column }: ExplanationPanelProps): ReactNode {
  const { group: groupBy } = useViewState();
  const gone = (
    <EmptyState icon="void" title="Not in this cluster">
      There is no <Code>{row}</Code> now. It may have been deleted, or the link may be for another cluster.
    </EmptyState>
  );
  return (
    <Answer to={useQuery("explanation", { row, column, groupBy })} label="Checking the pod" lines={6} gone={gone}>
      {(explanation) => <Sections row={row} column={column} groupBy={groupBy} explanation={explanation} />}
    </Answer>
  );
}
