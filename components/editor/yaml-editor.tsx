import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef, useState } from "react";
import type { Editor, Mark } from "./code-mirror";
import styles from "./yaml-editor.module.css";

export type EditorHandle = Pick<Editor, "goTo">;

interface YamlEditorProps {
  label: string;
  text: string;
  onChange(text: string): void;
  /** Shown while it is empty. */
  hint?: string;
  /** Faults to underline. Pass the same array for as long as they are the same. */
  marks?: readonly Mark[];
  ref?: Ref<EditorHandle>;
}

/** It fills its parent's height. The editor's code loads only on pages that show one. */
export function YamlEditor({ label, text, onChange, hint = "", marks, ref }: YamlEditorProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const changed = useEffectEvent(onChange);
  const startingText = useEffectEvent(() => text);

  useEffect(() => {
    let made: Editor | undefined;
    let isGone = false;
    import("./code-mirror").then(({ createEditor }) => {
      if (isGone || !frame.current) return;
      made = createEditor(frame.current, { label, hint, text: startingText(), onChange: (next) => changed(next) });
      setEditor(made);
    });
    return () => {
      isGone = true;
      made?.destroy();
    };
  }, [label, hint]);

  useEffect(() => editor?.setText(text), [editor, text]);
  useEffect(() => editor?.setMarks(marks ?? []), [editor, marks]);
  useImperativeHandle(ref, () => ({ goTo: (line, column) => editor?.goTo(line, column) }), [editor]);

  return (
    <div className={styles.editor}>
      <div ref={frame} className={styles.frame} />
      <p className={styles.keys}>
        <kbd>Tab</kbd> indents. <kbd>Esc</kbd> then <kbd>Tab</kbd> moves on.
      </p>
    </div>
  );
}
