import { createContext, type ReactNode, useContext } from "react";
import { Age } from "@/components/shell/age";
import { Badge } from "@/components/ui/badge";
import { Icon } from "@/components/ui/icon";
import { Prose } from "@/components/ui/prose";
import { ShortName } from "@/components/ui/short-name";
import { Skeleton } from "@/components/ui/skeleton";
import { counted } from "@/lib/base/english";
import { plainText } from "@/lib/base/prose";
import type { RowGroup } from "@/lib/features/matrix/groups";
import { type NamePart, withoutPrefix } from "@/lib/features/matrix/name-parts";
import { parseRowId } from "@/lib/features/matrix/row-id";
import type { RowView } from "@/lib/features/matrix/row-view";
import { type View, viewOf } from "@/lib/features/matrix/states";
import { CAVEAT_LOOKS, CURED, type Look, STATE_LOOKS } from "./looks";
import styles from "./row-text.module.css";

export interface RowProps {
  id: string;
  /** Undefined while it loads. */
  row: RowView | "gone" | undefined;
  view: View;
  isLeaving: boolean;
  isNew: boolean;
  /** The group that it stands in. What the heading says, the row leaves out. */
  group?: RowGroup;
  partsOf: (name: string) => NamePart[];
}

/** When a saved file was made. Ages in it are counted up to then. */
export const SavedAt = createContext<string | undefined>(undefined);

const DELETED: Look = { icon: "minus", tone: "neutral", word: "Deleted" };

/** Its pods run. A workload that was deleted or scaled to nothing is not cured, only gone. */
export function isCured({ row, view, isLeaving }: RowProps): boolean {
  if (!isLeaving || typeof row !== "object") return false;
  return row.state === "running" || (view === "pending" && viewOf(row.state) === "misplaced");
}

function lookOf(props: RowProps): Look | undefined {
  if (isCured(props)) return CURED;
  const { row } = props;
  if (typeof row !== "object") return row && DELETED;
  return row.state === "running" && row.caveat ? CAVEAT_LOOKS[row.caveat.type] : STATE_LOOKS[row.state];
}

/** Under a release's heading, its name need not be repeated at the start of every row. */
function withoutRelease(parts: NamePart[], group: RowGroup | undefined): NamePart[] {
  return group?.by === "release" ? withoutPrefix(parts, `${group.title}-`) : parts;
}

export function RowIdentity(props: RowProps): ReactNode {
  const { id, row, isNew, group, partsOf } = props;
  const { kind, namespace, name } = parseRowId(id);
  const look = lookOf(props);
  const loaded = typeof row === "object" ? row : undefined;

  return (
    <p className={styles.identity} title={`${kind} ${namespace}/${name}`} data-grouped={group && true}>
      <span className={styles.mark} data-tone={look?.tone} title={look?.word}>
        {look && <Icon name={look.icon} />}
      </span>
      <span className="visually-hidden">{name} </span>
      <strong aria-hidden="true">
        <ShortName parts={withoutRelease(partsOf(name), group)} />
      </strong>
      {isNew && <Badge tone="accent">New</Badge>}
      <small>{namespace !== group?.namespace && namespace} </small>
      {loaded && loaded.wanted > 0 && (
        <span
          className={styles.count}
          data-short={loaded.running < loaded.wanted || undefined}
          title="Pods that run, of those wanted"
        >
          {loaded.running}/{loaded.wanted} <span className="visually-hidden">running. </span>
        </span>
      )}
    </p>
  );
}

function causeInBrief(props: RowProps, { cause, causes, caveat }: RowView): string | undefined {
  if (isCured(props)) return CURED.word;
  const others = causes.length > 1 ? counted(causes.length - 1, "more cause") : undefined;
  const own = cause && cause.key !== props.group?.cause?.key ? cause.title : undefined;
  return [own, others].filter(Boolean).join(", and ") || caveat?.title;
}

/** The cause in a few words, and how long the pods have waited. */
export function RowCause(props: RowProps): ReactNode {
  const { row } = props;
  const savedAt = useContext(SavedAt);
  if (typeof row !== "object") return row && <span className={styles.brief}>{DELETED.word}</span>;
  const words = causeInBrief(props, row) ?? (row.state === "idle" ? STATE_LOOKS.idle.word : "");
  return (
    <>
      <span className={styles.brief} title={plainText(words)}>
        <Prose text={words} />
      </span>
      {row.since && (
        <small className={styles.age}>
          <Age since={row.since} until={savedAt} />
        </small>
      )}
    </>
  );
}

export function RowSentence(props: RowProps): ReactNode {
  const { row } = props;
  const look = lookOf(props);
  if (!row || !look) return <Skeleton lines={1} />;
  const text =
    row === "gone" ? "Deleted from the cluster." : [row.summary, row.caveat?.sentence].filter(Boolean).join(" ");
  return (
    <p className={styles.sentence}>
      {look.tone !== "neutral" && <strong>{look.word}. </strong>}
      <Prose text={text} />
    </p>
  );
}
