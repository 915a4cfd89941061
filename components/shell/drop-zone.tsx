import { type ReactNode, useState } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import styles from "./drop-zone.module.css";
import { droppedFiles } from "./dropped-files";
import { useWindowEvent } from "./use-window-event";

interface DropZoneProps {
  title: string;
  children: ReactNode;
  onDrop(files: Promise<File[]>): void;
}

/** Takes files that are dropped anywhere on the page, and says what for while they hover. */
export function DropZone({ title, children, onDrop }: DropZoneProps): ReactNode {
  const [hovering, setHovering] = useState(false);

  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setHovering(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") onDrop(droppedFiles(event.dataTransfer));
  }

  useWindowEvent("dragover", onDrag);
  useWindowEvent("dragleave", onDrag);
  useWindowEvent("drop", onDrag);

  return (
    hovering && (
      <div className={styles.target}>
        <EmptyState icon="upload" tone="accent" title={title}>
          {children}
        </EmptyState>
      </div>
    )
  );
}
