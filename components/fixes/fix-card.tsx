"use client";

import { type ReactNode, useState } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Tabs } from "@/components/ui/tabs";
import type { Fix } from "@/lib/fixes/fix";
import styles from "./fix.module.css";
import { FixFacts } from "./fix-facts";
import { formsOf } from "./forms";

interface FixCardProps {
  fix: Fix;
  /** Its copy button is the view's main action. */
  primary?: boolean;
}

/** A fix in each of its forms, with what it achieves and costs. The title is the caller's to set. */
export function FixCard({ fix, primary }: FixCardProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const tabs = formsOf(fix).map(({ label, caption, language, text }) => ({
    id: label,
    label,
    content: <CodeBlock title={caption} language={language} code={text} primary={primary} />,
  }));
  // A live update may take the chosen form away.
  const shown = tabs.find(({ id }) => id === chosen) ?? tabs[0];
  return (
    <div className={styles.card}>
      {tabs.length > 1 ? (
        <Tabs label="Forms of this fix" tabs={tabs} value={shown?.id} onChange={setChosen} />
      ) : (
        shown?.content
      )}
      <FixFacts fix={fix} />
    </div>
  );
}
