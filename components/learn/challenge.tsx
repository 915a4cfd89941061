import type { ReactNode } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Icon } from "@/components/ui/icon";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Paragraph, Prose } from "@/components/ui/prose";
import type { Lesson } from "@/lib/features/learn/lesson";
import type { LessonResult } from "@/lib/features/learn/play";
import styles from "./challenge.module.css";

interface ChallengeProps {
  lesson: Lesson;
  outcome: LessonResult;
  /** The text has changed since, and cannot be applied. */
  isStale: boolean;
  next?: Lesson;
  onSolve(): void;
}

function Goals({ goals }: Pick<LessonResult, "goals">): ReactNode {
  return (
    <ul className={styles.goals}>
      {goals.map(({ text, shortfall }) => (
        <li key={text} data-tone={shortfall ? "neutral" : "good"}>
          <Icon name={shortfall ? "void" : "check-circle"} />
          <span>
            <span className="visually-hidden">{shortfall ? "To do: " : "Done: "}</span>
            <Prose text={text} />
            {shortfall && (
              <small>
                <Prose text={shortfall} />
              </small>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Challenge({ lesson, outcome, isStale, next, onSolve }: ChallengeProps): ReactNode {
  const isSolved = outcome.isSolved && !isStale;
  return (
    <section className={styles.challenge} aria-label="Challenge" data-solved={isSolved}>
      <h2 aria-live="polite">
        <Icon name={isSolved ? "check-circle" : "target"} /> {isSolved ? "Solved" : "Your challenge"}
      </h2>
      <Paragraph text={isSolved ? lesson.moral : lesson.challenge} />
      <Goals goals={outcome.goals} />
      <div role="status" className={styles.shortcuts}>
        {outcome.shortcuts.map((text) => (
          <Notice key={text} tone="warn" title="Not that way." text={text} />
        ))}
      </div>
      {isSolved && (
        <ButtonLink variant="primary" icon="arrow-right" href={next ? `/learn/${next.slug}` : "/"}>
          {next ? "On to the next" : "Try it on your own cluster"}
        </ButtonLink>
      )}
      <div className={styles.help}>
        <Disclosure summary="Hint">
          <Paragraph text={lesson.hint} />
        </Disclosure>
        <Disclosure summary="Solution">
          <Stack gap={2}>
            <Paragraph text={lesson.moral} />
            <div>
              <Button size="sm" onClick={onSolve}>
                Replace my YAML with it
              </Button>
            </div>
          </Stack>
        </Disclosure>
      </div>
    </section>
  );
}
