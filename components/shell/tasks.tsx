"use client";

import { createContext, type ReactNode, useCallback, useContext, useState } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { messageOf } from "@/lib/base/errors";
import styles from "./shell.module.css";

type RunTask = (doing: string, work: () => Promise<void>) => void;

/** Something that would take the user away from what they are looking at, and so needs their confirmation. */
export interface Question {
  text: string;
  answers: { label: string; choose(): void }[];
}

const QuestionContext = createContext<(question: Question) => void>(() => {});

export function useAsk(): (question: Question) => void {
  return useContext(QuestionContext);
}

function Asked({ question, onEnd }: { question: Question; onEnd: () => void }): ReactNode {
  return (
    <div
      role="dialog"
      aria-label={question.text}
      className={styles.question}
      onKeyDown={({ key }) => key === "Escape" && onEnd()}
    >
      <p>{question.text}</p>
      {question.answers.map(({ label, choose }, index) => (
        <Button
          key={label}
          size="sm"
          autoFocus={index === 0}
          variant={index === 0 ? "primary" : "secondary"}
          onClick={() => {
            onEnd();
            choose();
          }}
        >
          {label}
        </Button>
      ))}
      <Button size="sm" variant="ghost" onClick={onEnd}>
        Cancel
      </Button>
    </div>
  );
}

const TaskContext = createContext<RunTask>(() => {});

/** Runs something that the user asked for, and shows that it is under way or why it failed. */
export function useTask(): RunTask {
  return useContext(TaskContext);
}

export function Tasks({ children }: { children: ReactNode }): ReactNode {
  const [task, setTask] = useState<{ doing: string; error?: string }>();
  const [question, setQuestion] = useState<Question>();
  const run = useCallback<RunTask>((doing, work) => {
    setTask({ doing });
    work().then(
      () => setTask(undefined),
      (error: unknown) => setTask({ doing, error: messageOf(error) }),
    );
  }, []);
  const dismiss = (
    <Button size="sm" onClick={() => setTask(undefined)}>
      Dismiss
    </Button>
  );

  return (
    <TaskContext value={run}>
      <QuestionContext value={setQuestion}>{children}</QuestionContext>
      {question && (
        <div className={styles.task}>
          <Asked question={question} onEnd={() => setQuestion(undefined)} />
        </div>
      )}
      {task && !question && (
        <div className={styles.task}>
          {task.error ? (
            <Notice tone="bad" role="alert" title={`${task.doing} failed.`} actions={dismiss} text={task.error} />
          ) : (
            <Notice icon="clock" role="status">
              {task.doing}…
            </Notice>
          )}
        </div>
      )}
    </TaskContext>
  );
}
