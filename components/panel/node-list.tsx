import { type ReactNode, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { IconButton } from "@/components/ui/button";
import { TextInput } from "@/components/ui/field";
import { FitBadge } from "@/components/ui/fit-badge";
import { Inline, Muted } from "@/components/ui/layout";
import { Paragraph } from "@/components/ui/prose";
import { NODES_PER_PAGE } from "@/lib/features/panel/capped";
import type { NodeVerdict } from "@/lib/features/panel/evidence";
import { Answer } from "./answer";
import type { CellRef } from "./cell";
import styles from "./panel.module.css";

function Verdicts({ nodes }: { nodes: NodeVerdict[] }): ReactNode {
  return (
    <ul className={styles.nodes} aria-label="Nodes">
      {nodes.map(({ name, state, reasons }) => (
        <li key={name}>
          <p className={styles.spread}>
            <strong>{name}</strong> <FitBadge state={state} />
          </p>
          {reasons.map((reason) => (
            <Paragraph key={reason} text={reason} />
          ))}
        </li>
      ))}
    </ul>
  );
}

export function OneNode({ cell, node }: { cell: CellRef; node: string }): ReactNode {
  return (
    <div className={styles.inset} aria-live="polite">
      <Answer to={useQuery("nodeVerdicts", { ...cell, node })} label="Checking the node">
        {({ nodes }) => (nodes.length > 0 ? <Verdicts nodes={nodes} /> : <Muted>{node} is no longer here.</Muted>)}
      </Answer>
    </div>
  );
}

/** Every node of a column with its own reasons, the closest to fitting first. */
export function NodeList({ cell, size }: { cell: CellRef; size: number }): ReactNode {
  const [{ search, page }, setPlace] = useState({ search: "", page: 0 });
  const answer = useQuery("nodeVerdicts", { ...cell, search, page });
  const total = answer.data?.total ?? size;
  const end = Math.min(total, (page + 1) * NODES_PER_PAGE);
  const turnTo = (next: number): void => setPlace({ search, page: next });
  return (
    <>
      {size > NODES_PER_PAGE && (
        <div className={styles.spread}>
          <TextInput
            label="Find a node"
            hideLabel
            type="search"
            placeholder="Find a node"
            maxLength={253}
            value={search}
            onChange={({ target }) => setPlace({ search: target.value.trim(), page: 0 })}
          />
          <Inline gap={1}>
            <Muted>{total === 0 ? "None found" : `${page * NODES_PER_PAGE + 1}–${end} of ${total}`}</Muted>
            <IconButton
              icon="arrow-left"
              label="Previous nodes"
              disabled={page === 0}
              onClick={() => turnTo(page - 1)}
            />
            <IconButton
              icon="arrow-right"
              label="Next nodes"
              disabled={end >= total}
              onClick={() => turnTo(page + 1)}
            />
          </Inline>
        </div>
      )}
      <Answer to={answer} label="Checking the nodes">
        {({ nodes }) => <Verdicts nodes={nodes} />}
      </Answer>
    </>
  );
}
