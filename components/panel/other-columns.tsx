import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";

import type { ColumnVerdict } from "@/lib/features/panel/evidence";
import { Answer } from "./answer";
import type { CellRef } from "./cell";
import { ColumnEvidence, VerdictBadge } from "./column-evidence";
import { Fold } from "./fold";
import styles from "./panel.module.css";

function AskedEvidence({ cell }: { cell: CellRef }): ReactNode {
  return (
    <Answer to={useQuery("evidence", cell)} label="Checking the nodes">
      {(evidence) => <ColumnEvidence cell={cell} evidence={evidence} />}
    </Answer>
  );
}

/** Other pools usually refuse a pod by design, so a pool that never fits gets plain words and no red badge. */
function Gist({ verdict }: { verdict: ColumnVerdict }): ReactNode {
  if (verdict.state !== "never") return <VerdictBadge verdict={verdict} />;
  return `Ruled out: ${verdict.reasons.join(", ") || "no nodes"}`;
}

/** Every column but that of `cell`, each opening to its evidence. */
export function OtherColumns({ cell }: { cell: CellRef }): ReactNode {
  return (
    <div className={styles.nested}>
      <Answer to={useQuery("columnVerdicts", { row: cell.row, groupBy: cell.groupBy })} label="Checking the rest">
        {(verdicts) =>
          verdicts
            .filter(({ id }) => id !== cell.column)
            .sort((a, b) => Number(a.state === "never") - Number(b.state === "never"))
            .map((verdict) => (
              <Fold key={verdict.id} title={verdict.name} gist={<Gist verdict={verdict} />}>
                <AskedEvidence cell={{ ...cell, column: verdict.id }} />
              </Fold>
            ))
        }
      </Answer>
    </div>
  );
}
