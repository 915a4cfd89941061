import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { useStatus } from "@/components/data/use-status";
import { Age } from "@/components/shell/age";
import { CopyButton } from "@/components/ui/copy-button";
import { Icon } from "@/components/ui/icon";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Paragraph, Prose } from "@/components/ui/prose";
import { useChanges } from "@/components/whatif/use-changes";
import { counted } from "@/lib/base/english";
import type { SubjectState } from "@/lib/cluster/subject";
import type { Explanation } from "@/lib/features/panel/explanation";
import styles from "./panel.module.css";

const STATE_WORDS: Record<SubjectState, string> = {
  pending: "Pending",
  "not-created": "Pods never created",
  "not-starting": "not starting",
  running: "running",
  proposed: "No pods now",
};

function CopyTicket({ row, since }: { row: string; since?: string }): ReactNode {
  const { data } = useQuery("ticket", { row, since, warnings: useStatus()?.warnings ?? [] });
  // It is there before its text is, so that the fix below does not move under the pointer.
  return <CopyButton text={data ?? ""} label="Copy as Markdown" variant="ghost" size="sm" disabled={!data} />;
}

interface HeadingProps {
  row: string;
  explanation: Explanation;
  /** A picture of the cause. */
  children: ReactNode;
}

/** Which workload, the cause, and who must act. */
export function Heading({ row, explanation, children }: HeadingProps): ReactNode {
  const { name, state, pods, since, cause, action, caveat } = explanation;
  const status = useStatus();
  const isSimulated = useChanges().length > 0;
  const size = pods.items.length + pods.more;
  return (
    <Stack gap={2}>
      <div>
        <h2>{name}</h2>
        <div className={styles.meta}>
          <p>
            {isSimulated && "In this simulation: "}
            {size > 0 && counted(size, "pod")} {STATE_WORDS[state]}{" "}
            {since && !isSimulated && <Age since={since} until={status?.type === "files" ? status.asOf : undefined} />}
          </p>
          <CopyTicket row={row} since={since} />
        </div>
      </div>
      <Paragraph className={styles.cause} data-long={cause.length > 220 || undefined} text={cause} />
      {children}
      {caveat && <Notice tone="warn" text={caveat} />}
      {action && (
        <p className={styles.action}>
          <Icon name="person" />
          <span>
            <Prose text={action} />
          </span>
        </p>
      )}
    </Stack>
  );
}
