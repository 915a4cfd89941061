import type { ReactNode } from "react";
import { Meter } from "@/components/charts/meter";
import { Fold } from "@/components/panel/fold";
import { Age } from "@/components/shell/age";
import { sourceLabel } from "@/components/shell/source-label";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import { Icon, type IconName } from "@/components/ui/icon";
import { Popover } from "@/components/ui/popover";
import { Paragraph, Prose } from "@/components/ui/prose";
import type { Tone } from "@/components/ui/tone";
import { counted } from "@/lib/base/english";
import type { Progress } from "@/lib/features/copied-fixes/progress";
import { nameOf } from "@/lib/fix/plan/target";
import { Caution } from "../caution";
import styles from "./copied.module.css";
import { type CopiedFix, changeCopiedFixes, MOST_KEPT } from "./store";
import { useProgress } from "./use-progress";

const LOOKS: Record<Progress["stage"] | "unseen", { word: string; icon: IconName; tone: Tone }> = {
  unseen: { word: "Copied", icon: "copy", tone: "neutral" },
  unchanged: { word: "No change yet", icon: "clock", tone: "neutral" },
  "under-way": { word: "Under way", icon: "pulse", tone: "info" },
  blocked: { word: "Still waiting", icon: "warning", tone: "warn" },
  worked: { word: "Worked", icon: "check-circle", tone: "good" },
  undone: { word: "Undone", icon: "undo", tone: "neutral" },
  gone: { word: "Gone", icon: "void", tone: "neutral" },
};

function lookOf(fix: CopiedFix | undefined): (typeof LOOKS)["unseen"] {
  return LOOKS[fix?.progress?.stage ?? "unseen"];
}

function sentenceOf({ source, progress }: CopiedFix, isFollowed: boolean): string {
  if (source.type !== "live") return "podfit is not connected to that cluster, so it cannot see whether this worked.";
  if (!progress) return isFollowed ? "Looking at the cluster…" : "podfit has not seen whether this worked.";
  return isFollowed ? progress.sentence : `When last seen: ${progress.sentence}`;
}

function Pods({ ready, starting, blocked }: Progress["pods"]): ReactNode {
  const total = ready + starting + blocked;
  if (total === 0) return null;
  return (
    <div className={styles.pods}>
      <Meter
        total={total}
        parts={[
          { value: ready, fill: "good" },
          { value: starting, fill: "used" },
          { value: blocked, fill: "never" },
        ]}
      />
      {ready} of {total} ready
    </div>
  );
}

function Entry({ fix, isFollowed }: { fix: CopiedFix; isFollowed: boolean }): ReactNode {
  const { title, workloads, source, at, form, undo, undoWarning, progress } = fix;
  const { word, icon, tone } = lookOf(fix);
  const [only, ...more] = workloads;
  const subject = only && (more.length === 0 ? nameOf(only) : counted(workloads.length, "workload"));
  const forget = (): void => changeCopiedFixes((fixes) => fixes.filter((each) => each.at !== at));
  return (
    <li>
      <div className={styles.top}>
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
        <small>
          {sourceLabel(source.name)} · copied <Age since={at} /> ago
        </small>
        <IconButton icon="close" size="sm" label={`Forget ${title}`} onClick={forget} />
      </div>
      <h3>
        <Prose text={title} />
      </h3>
      {subject && <small>{subject}</small>}
      {progress && <Pods {...progress.pods} />}
      <Paragraph text={sentenceOf(fix, isFollowed)} />
      {undo && (
        <div className={styles.undo}>
          <CopyButton text={undo} label="Copy undo" what={title} size="sm" />
          <Caution text={undoWarning} />
        </div>
      )}
      {undo && form.language !== "shell" && form.label !== "Request" && (
        <small>If you put this in a file, take it out there too. The undo changes only the cluster.</small>
      )}
      <Fold title={undo ? "What was copied, and its undo" : "What was copied"}>
        <CodeBlock title={form.label} language={form.language} code={form.text} copy={false} />
        {undo && <CodeBlock title="Undo" language="shell" code={undo} copy={false} />}
      </Fold>
    </li>
  );
}

/** Keeps a fix's undo after its workload has left the Pending view. The button shows the newest fix's progress. */
export function CopiedList({ fixes }: { fixes: CopiedFix[] }): ReactNode {
  const isFollowed = useProgress(fixes);
  const { word, icon, tone } = lookOf(fixes[0]);
  const trigger = (
    <Button variant="ghost" aria-label={`Copied fixes: ${fixes.length}. The newest: ${word}`}>
      <span className={styles.trigger} data-tone={tone} title={`The newest: ${word}`}>
        <Icon name={icon} /> <span>Copied fixes</span> {fixes.length}
      </span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label="Copied fixes" align="end">
      <ul className={styles.list}>
        {fixes.map((fix) => (
          <Entry key={fix.at} fix={fix} isFollowed={isFollowed(fix)} />
        ))}
      </ul>
      <small className={styles.foot}>This browser keeps the last {MOST_KEPT}. podfit never runs a fix itself.</small>
    </Popover>
  );
}
