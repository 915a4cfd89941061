import { useEffect, useRef, useState } from "react";
import { changeView, useViewState } from "@/components/shell/use-view-state";
import type { Selection } from "./selection";

interface SelectionControls {
  selection: Selection;
  isOpen: boolean;
  select: (selection: Selection) => void;
  close: () => void;
}

/** What the side panel shows: what the URL selects or else, until the user closes it, the `offered` row. */
export function useSelection(offered: string | undefined): SelectionControls {
  const { row, column } = useViewState();
  const [dismissed, setDismissed] = useState(false);
  const opener = useRef<Element>(null);
  const selection: Selection = row || column ? { row, column } : { row: dismissed ? undefined : offered };
  const isOpen = Boolean(selection.row ?? selection.column);

  useEffect(() => {
    if (isOpen || !dismissed || document.activeElement !== document.body) return;
    const target = opener.current?.isConnected ? opener.current : document.querySelector("[role=grid]");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }, [isOpen, dismissed]);

  return {
    selection,
    isOpen,
    select(next) {
      opener.current = document.activeElement;
      changeView({ row: next.row, column: next.column });
    },
    close() {
      setDismissed(true);
      changeView({ row: undefined, column: undefined });
    },
  };
}
