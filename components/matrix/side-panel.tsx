import { type ReactNode, useEffect, useRef } from "react";
import { SimulationNotice } from "@/components/shell/source-notices";
import { isTyping } from "@/components/shell/typing";
import { openRow } from "@/components/shell/use-view-state";
import { useWindowEvent } from "@/components/shell/use-window-event";
import { IconButton } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { plainText } from "@/lib/base/prose";
import { parseRowId } from "@/lib/features/matrix/row-id";
import { formatCount } from "./looks";
import { ExplanationPanel, PoolPanel } from "./panels";
import type { Selection } from "./selection";
import styles from "./side-panel.module.css";
import { useRows } from "./use-rows";

interface SidePanelProps {
  selection: Selection;
  /** It covers the matrix, and so takes the focus. */
  isSheet: boolean;
  /** Its row was offered for a filter that no longer holds. */
  isOutdated: boolean;
  onClose: () => void;
}

/** Most workloads have one cause, and then this shows nothing. */
function CausePicker({ row }: { row: string }): ReactNode {
  const id = row.split("/", 3).join("/");
  const view = useRows({ view: "all" }, [id], []).byId.get(id);
  if (typeof view !== "object" || view.causes.length === 0) return null;
  const options = view.causes.map(({ target, title, pods }) => ({
    value: target,
    label: `${formatCount(pods, "pod")}: ${plainText(title)}`,
  }));
  return (
    <div className={styles.causes}>
      <Select
        label={`This workload's pods have ${options.length} different causes`}
        options={options}
        value={row}
        onChange={openRow}
      />
    </div>
  );
}

export function SidePanel({ selection: { row, column }, isSheet, isOutdated, onClose }: SidePanelProps): ReactNode {
  const panel = useRef<HTMLElement>(null);
  const { kind, namespace } = parseRowId(row ?? "");

  // biome-ignore lint/correctness/useExhaustiveDependencies: each selection starts at the top
  useEffect(() => void panel.current?.scrollTo({ top: 0 }), [row, row ? undefined : column]);

  useEffect(() => {
    if (isSheet) panel.current?.focus();
  }, [isSheet]);

  useWindowEvent("keydown", (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && !isTyping(event)) onClose();
  });

  return (
    <section
      ref={panel}
      aria-label={row ? "Explanation" : "Pool"}
      tabIndex={-1}
      className={styles.panel}
      data-sheet={isSheet}
      data-tour="panel"
    >
      <div className={styles.bar}>
        <span>{row ? `${kind} in ${namespace}` : "Nodes"}</span>
        <IconButton icon="close" size="sm" label="Close the panel" aria-keyshortcuts="Escape" onClick={onClose} />
        <SimulationNotice />
      </div>
      <div className={styles.content} aria-busy={isOutdated}>
        {row && <CausePicker row={row} />}
        {/* The keys keep one selection's answer from showing under another's name. */}
        {row ? (
          <ExplanationPanel key={row} row={row} column={column} />
        ) : (
          column && <PoolPanel key={column} column={column} />
        )}
      </div>
    </section>
  );
}
