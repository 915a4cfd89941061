import type { ReactNode } from "react";
import { Section } from "@/components/ui/layout";
import { Code, Paragraph } from "@/components/ui/prose";
import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { Explanation } from "@/lib/features/panel/explanation";
import type { PreemptionReport } from "@/lib/report/words/preemption";
import { TOPICS } from "@/lib/scheduler/topics";
import type { CellRef } from "./cell";
import { Fold } from "./fold";
import { Ledger } from "./ledger";
import { Headroom, Preferences } from "./on-demand";
import { OtherColumns } from "./other-columns";
import { Funnel } from "./pictures/funnel";
import { ReadMore } from "./read-more";
import { SchedulerMessage } from "./scheduler-message";

/** The sentence names this many pods itself. */
const MOST_NAMED = 4;

const PREEMPTION_GISTS: Partial<Record<PreemptionReport["outcome"], string>> = {
  possible: "Would make room",
  waiting: "Under way",
  unknown: "Unknown",
};

function Preemption({ preemption: { outcome, text, victims = [] } }: { preemption: PreemptionReport }): ReactNode {
  return (
    <Fold
      title="Evicting other pods"
      gist={PREEMPTION_GISTS[outcome] ?? "Cannot help"}
      startsOpen={outcome === "possible"}
    >
      <Paragraph text={text} />
      {victims.length > MOST_NAMED && (
        <Ledger title="It would evict" lines={victims.map((pod) => ({ id: pod, what: pod, figure: "" }))} />
      )}
      <ReadMore topic={TOPICS.priority} />
    </Fold>
  );
}

function Pods({ explanation: { pods, pod } }: { explanation: Explanation }): ReactNode {
  const lines = pods.items.map(({ name, node }) => ({
    id: name,
    what: <Code>{name}</Code>,
    figure: node ?? "No node",
  }));
  return (
    <Fold title="Pods" gist={counted(lines.length + pods.more, "pod")}>
      <Ledger
        title={lines.length > 1 ? `${code(pod ?? "")} was checked, and stands for the rest.` : undefined}
        lines={lines}
        more={pods.more}
      />
    </Fold>
  );
}

/** All that is not about the column in view, most of it folded. */
export function AcrossCluster({ explanation, cell }: { explanation: Explanation; cell?: CellRef }): ReactNode {
  const { funnel, columns, preemption, selfCheck, pod, verdict } = explanation;
  return (
    <Section title="Across the cluster">
      {funnel.steps.length + funnel.unknown > 0 && <Funnel funnel={funnel} />}
      <div>
        {cell && columns > 1 && (
          <Fold title={cell.groupBy ? "Other columns" : "Other pools"}>
            <OtherColumns cell={cell} />
          </Fold>
        )}
        {selfCheck && <SchedulerMessage check={selfCheck} />}
        {preemption && <Preemption preemption={preemption} />}
        {pod && verdict === "fits" && (
          <>
            <Fold title="Why this node?" gist="Which pool it prefers">
              <Preferences pod={pod} />
            </Fold>
            <Fold title="Headroom" gist="How many more replicas fit">
              <Headroom pod={pod} />
            </Fold>
          </>
        )}
        {pod && <Pods explanation={explanation} />}
      </div>
    </Section>
  );
}
