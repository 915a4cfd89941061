import { type ReactNode, useEffect, useRef, useState } from "react";
import { isTyping } from "@/components/shell/typing";
import { changeView } from "@/components/shell/use-view-state";
import { useWindowEvent } from "@/components/shell/use-window-event";
import { TextInput } from "@/components/ui/field";
import { Icon } from "@/components/ui/icon";
import styles from "./toolbar.module.css";

const PAUSE_MS = 120;

/** `value` is the URL's, which trails the typing. */
export function SearchBox({ value }: { value: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // One spell of typing is one step in the history, so Back returns to the view before it.
  const hasStep = useRef(false);
  const [draft, setDraft] = useState<string>();
  if (draft === value) setDraft(undefined);

  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => {
      changeView({ q: draft }, hasStep.current ? "replace" : "push");
      hasStep.current = true;
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  function endStep(): void {
    hasStep.current = false;
  }

  useWindowEvent("popstate", endStep);
  useWindowEvent("keydown", (event) => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    input.current?.select();
  });

  return (
    <search className={styles.search}>
      <TextInput
        ref={input}
        type="search"
        label="Search workloads, pods and causes"
        hideLabel
        placeholder="Search"
        aria-keyshortcuts="/"
        maxLength={500}
        value={draft ?? value}
        onFocus={endStep}
        onChange={({ target }) => setDraft(target.value)}
      />
      <Icon name="search" />
      {!(draft ?? value) && <kbd>/</kbd>}
    </search>
  );
}
