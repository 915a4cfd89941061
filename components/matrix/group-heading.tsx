import type { ReactNode } from "react";
import { Meter } from "@/components/charts/meter";
import { Icon } from "@/components/ui/icon";
import { Prose } from "@/components/ui/prose";
import type { RowGroup } from "@/lib/features/matrix/groups";
import styles from "./group-heading.module.css";
import { formatCount, STATE_LOOKS } from "./looks";

function RollUp({ running, total }: RowGroup["rollUp"]): ReactNode {
  const parts = [
    { value: running, fill: "good" },
    { value: total - running, fill: "short" },
  ] as const;
  return (
    <span className={styles.rollUp} title="Workloads whose pods all run">
      <Meter parts={parts} total={total} />
      {running} of {total} running
    </span>
  );
}

/** What a group's rows have in common, shown once. A group whose rows have all left says only its name. */
export function GroupHeading({ group, isFolded }: { group: RowGroup; isFolded: boolean }): ReactNode {
  const { by, title, namespace, ids, cause, state, pods, rollUp } = group;
  const isCurrent = ids.length > 0;
  const tone = state && isCurrent ? STATE_LOOKS[state].tone : undefined;
  return (
    <span className={styles.heading} data-tone={tone}>
      <Icon name={isFolded ? "chevron-right" : "chevron-down"} />
      <strong>{by === "cause" ? <Prose text={title} /> : title}</strong>
      {by === "release" && <small>release in {namespace}</small>}
      {isCurrent && by === "cause" && (
        <small>
          {formatCount(ids.length, "workload")} · {formatCount(pods, "pod")}
        </small>
      )}
      {isCurrent && by !== "cause" && rollUp.total > 0 && <RollUp {...rollUp} />}
      {isCurrent && by !== "cause" && cause && (
        <span className={styles.cause}>
          <Prose text={cause.title} />
        </span>
      )}
    </span>
  );
}
