import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { IconName } from "@/components/ui/icon";
import { Paragraph } from "@/components/ui/prose";
import ruled from "@/components/ui/ruled-list.module.css";
import type { Tone } from "@/components/ui/tone";
import { listed } from "@/lib/base/english";
import type { ReleaseOutcome, ReleaseWorkload, WorkloadResult } from "@/lib/fix/release/outcome";
import styles from "./release.module.css";

const LOOKS: Record<WorkloadResult, { tone: Tone; icon: IconName; label(workload: ReleaseWorkload): string }> = {
  pinned: { tone: "good", icon: "pin", label: ({ poolsAfter }) => listed(poolsAfter) },
  agent: { tone: "good", icon: "check", label: () => "Node agent" },
  stays: { tone: "neutral", icon: "minus", label: () => "Stays" },
  unconfined: { tone: "warn", icon: "stray", label: () => "May stray" },
  unmoved: { tone: "bad", icon: "ban", label: () => "Not moved" },
  stalls: { tone: "bad", icon: "full", label: () => "Does not fit" },
};

function Row({ workload }: { workload: ReleaseWorkload }): ReactNode {
  const { kind, name, hook, result, summary, basis } = workload;
  const { tone, icon, label } = LOOKS[result];
  return (
    <li>
      <span className={ruled.name}>
        {name} <small>{hook ? `${hook.join(", ")} hook` : kind}</small>
      </span>
      {basis === "guess" && (
        <Badge tone="warn" icon="question">
          Path guessed
        </Badge>
      )}
      <Badge tone={tone} icon={icon}>
        {label(workload)}
      </Badge>
      {result !== "pinned" && result !== "stays" && <Paragraph text={summary} />}
    </li>
  );
}

/** Where a release's fix leaves each of its workloads. */
export function ReleaseWorkloads({ release: { name, workloads } }: { release: ReleaseOutcome }): ReactNode {
  return (
    <ul className={`${ruled.list} ${styles.workloads}`} aria-label={`Workloads of release ${name} after the fix`}>
      {workloads.map((workload) => (
        <Row key={`${workload.kind} ${workload.name} ${workload.paths} ${workload.summary}`} workload={workload} />
      ))}
    </ul>
  );
}
