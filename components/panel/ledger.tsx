import type { ReactNode } from "react";
import { TextButton } from "@/components/ui/button";
import { Paragraph, Prose } from "@/components/ui/prose";
import type { Capped } from "@/lib/features/panel/capped";
import type { HolderView } from "@/lib/features/panel/holders";
import styles from "./ledger.module.css";

interface LedgerProps {
  title?: string;
  lines: { id: string; what: ReactNode; figure: ReactNode }[];
  more?: number;
}

/** A short list of things, each with a figure at its right. */
export function Ledger({ title, lines, more = 0 }: LedgerProps): ReactNode {
  return (
    <div className={styles.ledger}>
      {title && <Paragraph text={title} />}
      <ul>
        {lines.map(({ id, what, figure }) => (
          <li key={id}>
            <span>{what}</span> <span>{figure}</span>
          </li>
        ))}
      </ul>
      {more > 0 && <p>and {more.toLocaleString("en")} more</p>}
    </div>
  );
}

interface WorkloadNameProps {
  workload: Pick<HolderView, "row" | "kind" | "namespace" | "name"> & { own?: boolean };
  /** Makes the name a button. */
  onOpen?: (row: string) => void;
}

export function WorkloadName({ workload: { row, kind, namespace, name, own }, onOpen }: WorkloadNameProps): ReactNode {
  const isLink = onOpen && !own;
  return (
    <>
      {isLink ? (
        <TextButton onClick={() => onOpen(row)}>
          {namespace}/{name}
        </TextButton>
      ) : (
        `${namespace}/${name}`
      )}{" "}
      <small>{own ? "this workload" : kind}</small>
    </>
  );
}

interface HoldersProps extends Pick<WorkloadNameProps, "onOpen"> {
  title?: string;
  holders: Capped<HolderView>;
}

export function Holders({ title, holders: { items, more }, onOpen }: HoldersProps): ReactNode {
  const lines = items.map((holder) => ({
    id: `${holder.kind} ${holder.namespace}/${holder.name}`,
    what: <WorkloadName workload={holder} onOpen={onOpen} />,
    figure: <Prose text={holder.detail} />,
  }));
  return <Ledger title={title} lines={lines} more={more} />;
}
