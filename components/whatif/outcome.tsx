import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { openRow } from "@/components/shell/use-view-state";
import { Badge } from "@/components/ui/badge";
import { TextButton } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import type { IconName } from "@/components/ui/icon";
import { Muted } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Paragraph, Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import type { Tone } from "@/components/ui/tone";
import type { Section, SectionEntry, SectionId } from "@/lib/features/whatif/sections";
import { BeforeAfter, UpgradeProgress } from "./before-after";
import styles from "./what-if-bar.module.css";

const LOOKS: Record<SectionId, { tone: Tone; icon: IconName }> = {
  replicas: { tone: "warn", icon: "warning" },
  upgrade: { tone: "warn", icon: "clock" },
  held: { tone: "bad", icon: "pause" },
  lost: { tone: "bad", icon: "void" },
  "at-risk": { tone: "warn", icon: "warning" },
  "local-data": { tone: "warn", icon: "warning" },
  blocked: { tone: "bad", icon: "ban" },
  unknown: { tone: "unknown", icon: "question" },
  budgets: { tone: "warn", icon: "pause" },
  bare: { tone: "warn", icon: "void" },
  stranded: { tone: "warn", icon: "clock" },
  cured: { tone: "good", icon: "check-circle" },
  placed: { tone: "neutral", icon: "arrow-right" },
};

function EntryLine({ entry: { name, row, pods, text } }: { entry: SectionEntry }): ReactNode {
  return (
    <li>
      <span className={styles.name}>
        {row ? <TextButton onClick={() => openRow(row)}>{name}</TextButton> : name}
        {pods !== undefined && pods > 1 && <Muted> ×{pods}</Muted>}
      </span>
      <span>
        <Prose text={text} />
      </span>
    </li>
  );
}

/** The reasons behind the picture. They stay folded, but for the course of an upgrade. */
function SectionList({ section: { id, title, count, entries, more } }: { section: Section }): ReactNode {
  const summary = (
    <>
      <Badge {...LOOKS[id]}>{count}</Badge> {title}
    </>
  );
  return (
    <Disclosure summary={summary} defaultOpen={id === "upgrade"}>
      <ul className={styles.entries}>
        {entries.map((entry) => (
          <EntryLine key={`${entry.name} ${entry.text}`} entry={entry} />
        ))}
      </ul>
      {more > 0 && <Muted>And {more} more. podfit whatif lists them all.</Muted>}
    </Disclosure>
  );
}

/** What the changes break and fix, worst first. */
export function Outcome({ changes }: { changes: string[] }): ReactNode {
  const { data, error, loading } = useQuery("whatIf", { whatIf: [], changes });
  if (error) {
    return (
      <Notice tone="bad" role="alert" title="These changes cannot be simulated.">
        {error} Remove the change above to go on.
      </Notice>
    );
  }
  if (!data) return <Skeleton lines={2} label="Simulating" />;
  return (
    <div className={styles.outcome} aria-busy={loading}>
      <Paragraph
        className={styles.headline}
        role="status"
        text={loading ? "Simulating…" : (data.gist ?? data.headline)}
      />
      {data.upgrades.map((upgrade) => (
        <UpgradeProgress key={upgrade.pool} upgrade={upgrade} />
      ))}
      {data.workloads.length > 0 && <BeforeAfter workloads={data.workloads} more={data.moreWorkloads} />}
      {data.gist && <Paragraph className={styles.notes} text={data.headline} />}
      <div className={styles.sections}>
        {data.sections.map((section) => (
          <SectionList key={section.id} section={section} />
        ))}
      </div>
      {data.notes.length > 0 && <Paragraph className={styles.notes} text={data.notes.join(" ")} />}
    </div>
  );
}
