"use client";

import { notFound } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Chain } from "@/components/panel/pictures/chain";
import { Icon } from "@/components/ui/icon";
import { Paragraph } from "@/components/ui/prose";
import { COURSE, findLesson } from "@/lib/features/learn/course";
import type { Lesson, LessonEdit, Texts } from "@/lib/features/learn/lesson";
import { startingTexts } from "@/lib/features/learn/render";
import { applyEdits } from "@/lib/features/learn/sheet";
import { Challenge } from "./challenge";
import { ClusterView } from "./cluster-view";
import { Controls } from "./controls";
import { Files } from "./files";
import styles from "./lesson.module.css";
import { Steps } from "./steps";
import { useLesson } from "./use-lesson";

function Teaching({ lesson: { title, teaching, chain, docsUrl } }: { lesson: Lesson }): ReactNode {
  return (
    <div className={styles.teaching}>
      <h1>{title}</h1>
      {teaching.map((text) => (
        <Paragraph key={text} text={text} />
      ))}
      {chain && <Chain label="The pod's owners" links={chain} tone="accent" />}
      <a href={docsUrl} target="_blank" rel="noreferrer">
        <Icon name="external" /> Kubernetes docs
      </a>
    </div>
  );
}

export function LessonPage({ slug }: { slug: string }): ReactNode {
  const lesson = findLesson(slug) ?? notFound();
  const { texts, outcome, fault, write } = useLesson(lesson);
  const [file, setFile] = useState(lesson.files[0].name);
  const edit = (base: Texts, edits: LessonEdit[]): void => {
    write(applyEdits(base, edits));
    setFile(edits[0]?.file ?? file);
  };

  return (
    <div className={styles.page}>
      <Steps lesson={lesson} />
      <div className={styles.brief}>
        <Teaching lesson={lesson} />
        <Challenge
          lesson={lesson}
          outcome={outcome}
          isStale={Boolean(fault)}
          next={COURSE[COURSE.indexOf(lesson) + 1]}
          onSolve={() => edit(startingTexts(lesson), lesson.solution)}
        />
      </div>
      <ClusterView
        pictures={outcome.pictures}
        isSolved={outcome.isSolved}
        isStale={Boolean(fault)}
        showsPlacement={Boolean(lesson.chain)}
      />
      <section className={styles.bench} aria-label="Your changes">
        <Controls lesson={lesson} texts={texts} onEdit={(edits) => edit(texts, edits)} onReset={() => write()} />
        <Files
          texts={texts}
          names={lesson.files.map(({ name }) => name)}
          open={file}
          fault={fault}
          idle={outcome.idle}
          onOpen={setFile}
          onChange={write}
        />
        <p className={styles.glance} aria-hidden="true" data-tone={outcome.isSolved && !fault ? "good" : "neutral"}>
          {fault
            ? `Line ${fault.line} cannot be applied`
            : outcome.isSolved
              ? "Solved"
              : outcome.pictures.map(({ name, headline }) => `${name}: ${headline}`).join(" · ")}
        </p>
      </section>
    </div>
  );
}
