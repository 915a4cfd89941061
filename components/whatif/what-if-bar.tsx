import dynamic from "next/dynamic";
import { type ReactNode, useRef, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Inline } from "@/components/ui/layout";
import { Popover } from "@/components/ui/popover";
import { Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import { plainText } from "@/lib/base/prose";
import { ChangeForm } from "./change-form";
import { changeTitle } from "./change-title";
import { setChanges, useChanges } from "./use-changes";
import styles from "./what-if-bar.module.css";

const Outcome = dynamic(() => import("./outcome").then((loaded) => loaded.Outcome), {
  loading: () => <Skeleton lines={2} />,
});

function ChangeStack({ changes, onRemove }: { changes: string[]; onRemove: (index: number) => void }): ReactNode {
  return (
    <ol className={styles.stack} aria-label="Changes">
      {changes.map(changeTitle).map((title, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the same change may be stacked twice
        <li key={index}>
          <span>
            <Prose text={title} />
          </span>
          <IconButton size="sm" icon="close" label={`Take back: ${plainText(title)}`} onClick={() => onRemove(index)} />
        </li>
      ))}
    </ol>
  );
}

/** A button until there is a change, and then the banner that holds the changes and, by default, their outcome. */
export function WhatIfBar({ withOutcome = true }: { withOutcome?: boolean }): ReactNode {
  const changes = useChanges();
  const [isAdding, setAdding] = useState(false);
  const addButton = useRef<HTMLButtonElement>(null);
  const isActive = changes.length > 0;

  function keep(remaining: string[]): void {
    setChanges(remaining);
    // The button that was pressed may be gone.
    addButton.current?.focus();
  }

  function add(change: string): void {
    setChanges([...changes, change]);
    setAdding(false);
  }

  const trigger = (
    <Button ref={addButton} icon={isActive ? "plus" : "flask"} size={isActive ? "sm" : "md"}>
      {isActive ? "Add a change" : "What if…"}
    </Button>
  );
  return (
    <section className={styles.bar} data-active={isActive || undefined} aria-label="What if">
      <Inline>
        {isActive && (
          <p className={styles.banner}>
            <Icon name="flask" />
            <strong>This is a simulation, not your cluster.</strong>
          </p>
        )}
        {isActive && <ChangeStack changes={changes} onRemove={(index) => keep(changes.toSpliced(index, 1))} />}
        <Inline>
          <Popover trigger={trigger} label="Add a what-if change" align="end" open={isAdding} onOpenChange={setAdding}>
            <ChangeForm changes={changes} onAdd={add} />
          </Popover>
          {isActive && (
            <>
              <Button size="sm" icon="undo" onClick={() => keep(changes.slice(0, -1))}>
                Undo
              </Button>
              <Button size="sm" onClick={() => keep([])}>
                Back to the cluster
              </Button>
            </>
          )}
        </Inline>
      </Inline>
      {isActive && withOutcome && (
        <div className={styles.sheet}>
          <Outcome changes={changes} />
        </div>
      )}
    </section>
  );
}
