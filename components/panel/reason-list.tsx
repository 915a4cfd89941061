import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { FIT_LOOKS } from "@/components/ui/fit-badge";
import { Icon } from "@/components/ui/icon";
import { Muted } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Paragraph, Prose } from "@/components/ui/prose";
import { counted } from "@/lib/base/english";
import { capitalise } from "@/lib/base/prose";
import type { Capped } from "@/lib/features/panel/capped";
import type { ReasonView } from "@/lib/features/panel/reasons";
import type { Sides } from "@/lib/features/panel/sides";
import { ReadMore } from "./read-more";
import { ReasonEvidence } from "./reason-evidence";
import styles from "./reason-list.module.css";

interface ReasonListProps {
  /** From `reasonViews`. */
  reasons: Capped<ReasonView>;
  /** How many nodes were looked at. Leave it out for reasons that hold whatever the node. */
  total?: number;
  /** Folds the pictures away, for when some nodes fit anyway. */
  brief?: boolean;
  /** Makes the names of other workloads buttons. */
  onOpen?: (row: string) => void;
}

function SideBySide({ sides: { asks, has, reversed }, nodes }: { sides: Sides; nodes: number }): ReactNode {
  return (
    <dl className={styles.sides}>
      <dt>{reversed ? "The pod has" : "The pod asks"}</dt>
      <dd>
        <Prose text={asks} />
      </dd>
      <dt>{nodes === 1 ? "The node has" : "The nodes have"}</dt>
      <dd>
        <Prose text={has} />
      </dd>
    </dl>
  );
}

function share({ nodes, node }: ReasonView, total: number): string {
  if (node && total > 1) return `only ${node}`;
  if (nodes < total) return `${nodes} of ${counted(total, "node")}`;
  return total === 1 ? "" : `${total === 2 ? "both" : `all ${total}`} nodes`;
}

function Reason({
  reason,
  total,
  brief,
  onOpen,
}: { reason: ReasonView } & Omit<ReasonListProps, "reasons">): ReactNode {
  const { label, obstacle, nodes, sides, sentence, caveat, meaning } = reason;
  const { icon, tone } = FIT_LOOKS[obstacle];
  const evidence = <ReasonEvidence reason={reason} onOpen={onOpen} />;
  const isFolded = brief || reason.isMinor;
  return (
    <li className={styles.reason}>
      <p className={styles.label} data-tone={tone}>
        <Icon name={icon} />
        <strong>{/^[cgt]pu$/.test(label) ? label.toUpperCase() : capitalise(label)}</strong>{" "}
        {total !== undefined && <Muted>{share(reason, total)}</Muted>}
      </p>
      {sides ? <SideBySide sides={sides} nodes={nodes} /> : <Paragraph text={sentence} />}
      {caveat && <Notice tone="warn" text={caveat} />}
      {!isFolded && evidence}
      <div className={styles.meaning}>
        <Disclosure summary="What this means">
          {isFolded && evidence}
          <Paragraph text={meaning.text} />
          <ReadMore topic={meaning} />
        </Disclosure>
      </div>
    </li>
  );
}

/** Reasons against a group of nodes, each with both sides' values, its picture and its meaning. */
export function ReasonList({ reasons: { items, more }, ...rest }: ReasonListProps): ReactNode {
  if (items.length === 0) return null;
  return (
    <ul className={styles.list}>
      {items.map((reason, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a reason's figures change while it stays the same reason
        <Reason key={`${index} ${reason.label}`} reason={reason} {...rest} />
      ))}
      {more > 0 && (
        <li>
          <Muted>and {counted(more, "rarer reason")}</Muted>
        </li>
      )}
    </ul>
  );
}
