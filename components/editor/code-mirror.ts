import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { plainText } from "@/lib/base/prose";

export interface Mark {
  line: number;
  column: number;
  message: string;
}

export interface EditorOptions {
  label: string;
  text: string;
  hint: string;
  onChange(text: string): void;
}

export interface Editor {
  /** Replaces just the part that differs, so that the cursor stays and the change can be undone. */
  setText(text: string): void;
  setMarks(marks: readonly Mark[]): void;
  goTo(line: number, column: number): void;
  destroy(): void;
}

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--info)" },
  { tag: [tags.comment, tags.meta, tags.separator, tags.bracket], color: "var(--text-faint)" },
]);

const LOOK = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "var(--text-sm)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--text)", padding: "var(--space-2) 0" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--text-faint)", border: "0" },
  ".cm-activeLine": { background: "transparent" },
  "&.cm-focused .cm-activeLine": { background: "var(--surface-sunken)" },
  ".cm-placeholder": { color: "var(--text-faint)" },
  ".cm-tooltip": { background: "var(--surface-raised)", border: "0", boxShadow: "var(--shadow)" },
});

function offsetAt(document: Text, line: number, column: number): number {
  const { from, to } = document.line(Math.min(Math.max(line, 1), document.lines));
  return Math.min(from + column - 1, to);
}

function difference(before: string, after: string): { from: number; to: number; insert: string } {
  let [from, tail] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (from < shorter && before[from] === after[from]) from++;
  while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

export function createEditor(parent: HTMLElement, { label, text, hint, onChange }: EditorOptions): Editor {
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      [lineNumbers(), lintGutter(), highlightActiveLine(), placeholder(hint), history(), indentOnInput()],
      [yaml(), syntaxHighlighting(COLOURS), LOOK, EditorView.lineWrapping],
      EditorView.cspNonce.of(document.querySelector<HTMLElement>("script[nonce]")?.nonce ?? ""),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  return {
    setText(next) {
      const [before, after] = [view.state.doc.toString(), next.replaceAll("\r\n", "\n")];
      if (before === after) return;
      const changes = difference(before, after);
      view.dispatch({ changes, effects: EditorView.scrollIntoView(changes.from) });
    },
    setMarks(marks) {
      const { doc } = view.state;
      const diagnostics = marks.map(({ line, column, message }): Diagnostic => {
        const from = offsetAt(doc, line, column);
        return { from, to: doc.lineAt(from).to, severity: "error", message: plainText(message) };
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goTo(line, column) {
      view.dispatch({ selection: { anchor: offsetAt(view.state.doc, line, column) }, scrollIntoView: true });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
