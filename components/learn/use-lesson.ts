import { useEffect, useMemo, useState } from "react";
import { unique } from "@/lib/base/collections";
import type { Lesson, Texts } from "@/lib/features/learn/lesson";
import { type LessonResult, play } from "@/lib/features/learn/play";
import { startingTexts } from "@/lib/features/learn/render";
import { Fault } from "@/lib/features/learn/sheet";
import { changeProgress, useProgress } from "./progress";

interface LessonState {
  texts: Texts;
  /** Of the last text that could be applied. */
  outcome: LessonResult;
  fault?: Fault;
  /** With no texts, it starts again. */
  write(texts?: Texts): void;
}

function opening(lesson: Lesson): LessonResult {
  const outcome = play(lesson, startingTexts(lesson));
  if (outcome instanceof Fault) throw outcome;
  return outcome;
}

export function useLesson(lesson: Lesson): LessonState {
  const { slug } = lesson;
  const draft = useProgress().drafts[slug];
  const texts = useMemo(() => ({ ...startingTexts(lesson), ...draft }), [lesson, draft]);
  const result = useMemo(() => play(lesson, texts), [lesson, texts]);
  const fault = result instanceof Fault ? result : undefined;
  const [outcome, setOutcome] = useState(() => (result instanceof Fault ? opening(lesson) : result));
  if (!(result instanceof Fault) && result !== outcome) setOutcome(result);

  useEffect(() => {
    if (outcome.isSolved) changeProgress((all) => ({ ...all, solved: unique([...all.solved, slug]) }));
  }, [outcome.isSolved, slug]);

  const write = (next?: Texts): void => changeProgress((all) => ({ ...all, drafts: { ...all.drafts, [slug]: next } }));
  return { texts, outcome, fault, write };
}
