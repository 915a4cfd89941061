import { type ReactNode, useState } from "react";
import { openRow } from "@/components/shell/use-view-state";
import { FitBadge } from "@/components/ui/fit-badge";
import { Muted, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Code } from "@/components/ui/prose";
import type { Tone } from "@/components/ui/tone";
import { counted } from "@/lib/base/english";
import { verdictWord } from "@/lib/features/matrix/cell-words";
import type { ColumnVerdict, Evidence } from "@/lib/features/panel/evidence";
import type { TemplateNodeView } from "@/lib/features/panel/template-node";
import type { CellRef } from "./cell";
import { Fold } from "./fold";
import { NodeList, OneNode, ScopedPin } from "./on-demand";
import { NodeTiles } from "./pictures/node-tiles";
import { ReasonList } from "./reason-list";

const SCALE_UP_TONES: Record<TemplateNodeView["outcome"], Tone> = {
  fits: "info",
  "at-limit": "warn",
  backoff: "warn",
  "would-not-fit": "neutral",
  unknown: "unknown",
};

export function VerdictBadge({ verdict }: { verdict: ColumnVerdict }): ReactNode {
  return <FitBadge state={verdict.state}>{verdictWord(verdict)}</FitBadge>;
}

interface ColumnEvidenceProps {
  cell: CellRef;
  evidence: Evidence;
  /** How the fix that pins the workload here is offered. */
  pin?: "folded" | "open" | "none";
}

/** Why the pod does or does not fit one column: its nodes, every reason, and what a new node would do. */
export function ColumnEvidence({ cell, evidence, pin = "folded" }: ColumnEvidenceProps): ReactNode {
  const { verdict, tiles, tie, reasons, fresh, isPool } = evidence;
  const { name, total, fit } = verdict;
  const [chosen, setChosen] = useState<string>();
  const size = tie ? 1 : total;
  if (tie && !tie.isHere) {
    return (
      <p>
        This pod is tied to <Code>{tie.node}</Code>, so no node here can take it.
      </p>
    );
  }
  return (
    <Stack>
      {total > 0 ? (
        <NodeTiles label={`Nodes of ${name}`} tiles={tiles} total={size} chosen={chosen} onChoose={setChosen} />
      ) : (
        <Muted>It has no nodes now.</Muted>
      )}
      {chosen && <OneNode cell={cell} node={chosen} />}
      {tie && (
        <p>
          This pod is tied to <Code>{tie.node}</Code>, so only that node counts.
        </p>
      )}
      {size > fit && reasons.items.length === 0 && <Muted>Nothing else is in the way here.</Muted>}
      <ReasonList reasons={reasons} total={size} brief={fit > 0} onOpen={openRow} />
      {fresh && <Notice tone={SCALE_UP_TONES[fresh.outcome]} icon="grow" text={fresh.text} />}
      {total > 0 && (
        <div>
          <Fold title="Node by node" gist={counted(total, "node")}>
            <NodeList cell={cell} size={total} />
          </Fold>
          {isPool && pin !== "none" && (
            <Fold title="Pin to this pool" gist="Toleration and selector together" startsOpen={pin === "open"}>
              <ScopedPin row={cell.row} pool={name} />
            </Fold>
          )}
        </div>
      )}
    </Stack>
  );
}
