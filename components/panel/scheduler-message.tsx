import Link from "next/link";
import type { ReactNode } from "react";
import { pastedText } from "@/components/decoder/pasted-text";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { Icon } from "@/components/ui/icon";
import { Prose } from "@/components/ui/prose";
import type { SelfCheck } from "@/lib/report/self-check";
import { TOPICS } from "@/lib/scheduler/topics";
import { Fold } from "./fold";
import { ReadMore } from "./read-more";

const AGREEMENTS = {
  agrees: { tone: "good", icon: "check", children: "Agrees with the scheduler" },
  unknown: { tone: "unknown", icon: "question", children: "Cannot be compared" },
  differs: { tone: "warn", icon: "warning", children: "Differs from the scheduler" },
} as const;

function agreementOf({ agrees, likelyCause, rebuilt }: SelfCheck): keyof typeof AGREEMENTS {
  if (agrees) return "agrees";
  return likelyCause === "unread" && !rebuilt ? "unknown" : "differs";
}

/** The scheduler's own message and, where it differs, the one that podfit would expect. */
export function SchedulerMessage({ check }: { check: SelfCheck }): ReactNode {
  const { agrees, text, scheduler, rebuilt } = check;
  return (
    <Fold title="Scheduler's message" gist={<Badge {...AGREEMENTS[agreementOf(check)]} />} startsOpen={!agrees}>
      <CodeBlock title="What the scheduler said" code={scheduler} />
      {rebuilt && rebuilt !== scheduler && <CodeBlock title="What podfit expects it to say now" code={rebuilt} />}
      <p>
        {rebuilt && "podfit rebuilds this message from its own verdicts, to check itself. "}
        <Prose text={text} />
      </p>
      <ReadMore topic={TOPICS.scheduler}>
        <Link href="/decode" prefetch={false} onClick={() => pastedText.write(scheduler)}>
          <Icon name="search" /> Decode it phrase by phrase
        </Link>
      </ReadMore>
    </Fold>
  );
}
