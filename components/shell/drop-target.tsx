"use client";

import type { ReactNode } from "react";
import { DropZone } from "./drop-zone";
import { isTyping } from "./typing";
import { useSources } from "./use-sources";
import { useWindowEvent } from "./use-window-event";

/** Opens whatever is dropped on the page, or pasted outside a field. */
export function DropTarget(): ReactNode {
  const sources = useSources();

  useWindowEvent("paste", (event) => {
    if (isTyping(event) || !event.clipboardData) return;
    sources.paste([...event.clipboardData.files], event.clipboardData.getData("text/plain"));
  });

  return (
    <DropZone title="Drop to open" onDrop={sources.drop}>
      A dump, a snapshot, or the output of kubectl describe. It goes to podfit's own server and no further.
    </DropZone>
  );
}
