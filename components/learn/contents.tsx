"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Inline, Muted } from "@/components/ui/layout";
import type { Lesson } from "@/lib/features/learn/lesson";
import styles from "./contents.module.css";
import { changeProgress, NO_PROGRESS, useProgress } from "./progress";

export type Entry = Pick<Lesson, "slug" | "title" | "blurb">;

function Entries({ entries }: { entries: Entry[] }): ReactNode {
  const { solved } = useProgress();
  return (
    <ol className={styles.entries}>
      {entries.map(({ slug, title, blurb }, index) => (
        <li key={slug}>
          <Link href={`/learn/${slug}`} prefetch={false}>
            <span className={styles.number} data-tone={solved.includes(slug) ? "good" : "neutral"}>
              {solved.includes(slug) ? <Icon name="check" /> : index + 1}
            </span>
            <strong>
              {title}
              {solved.includes(slug) && <span className="visually-hidden"> (solved)</span>}
            </strong>
            <Muted>{blurb}</Muted>
          </Link>
        </li>
      ))}
    </ol>
  );
}

export function Contents({ lessons, puzzles }: { lessons: Entry[]; puzzles: Entry[] }): ReactNode {
  const { solved } = useProgress();
  const all = [...lessons, ...puzzles];
  const open = all.filter(({ slug }) => !solved.includes(slug));
  const done = all.length - open.length;
  const forget = (): void => {
    if (confirm("Forget which lessons are solved, and your edits in them?")) changeProgress(() => NO_PROGRESS);
  };
  return (
    <>
      <Inline gap={3}>
        <ButtonLink variant="primary" icon="arrow-right" href={open[0] ? `/learn/${open[0].slug}` : "/"}>
          {!open[0] ? "Try it on your own cluster" : done > 0 ? `Continue: ${open[0].title}` : "Start the first lesson"}
        </ButtonLink>
        <Muted>
          {done} of {all.length} solved
        </Muted>
        {done > 0 && (
          <Button variant="ghost" size="sm" onClick={forget}>
            Forget my progress
          </Button>
        )}
      </Inline>
      <section className={styles.part}>
        <h2>Lessons</h2>
        <Muted>One idea each, in a few minutes. They build on each other, but any will do as a start.</Muted>
        <Entries entries={lessons} />
      </section>
      <section className={styles.part}>
        <h2>Puzzles</h2>
        <Muted>Five cases from public bug reports. Knowing the fix is half of it: the rest is where to write it.</Muted>
        <Entries entries={puzzles} />
      </section>
    </>
  );
}
