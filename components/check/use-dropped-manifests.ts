import { textOf } from "@/components/shell/dropped-files";
import { useWindowEvent } from "@/components/shell/use-window-event";
import { manifestText } from "./manifest-text";

/** On this page, what is dropped or pasted goes to the editor, and is not opened as a cluster. */
export function useDroppedManifests(onFailure: (message: string) => void): void {
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type !== "drop") return;
    Promise.all([...event.dataTransfer.files].map(textOf)).then(
      (texts) => manifestText.write(texts.map((text) => `${text.trimEnd()}\n`).join("---\n")),
      () => onFailure("That could not be read. Drop YAML files, not a folder."),
    );
  }

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || (event.target instanceof Element && event.target.closest("input, [contenteditable]"))) return;
    event.stopImmediatePropagation();
    manifestText.write(text);
  }

  useWindowEvent("dragover", onDrag, { capture: true });
  useWindowEvent("dragleave", onDrag, { capture: true });
  useWindowEvent("drop", onDrag, { capture: true });
  useWindowEvent("paste", onPaste, { capture: true });
}
