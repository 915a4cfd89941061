"use client";

import { Highlight, Prism } from "prism-react-renderer";
import type { ReactNode } from "react";
import styles from "./code-block.module.css";
import { CopyButton } from "./copy-button";

// The bundled Prism has neither of these.
Prism.languages.shell = {
  string: { pattern: /'[^']*'|"(?:\\.|[^"\\])*"/, greedy: true },
  comment: { pattern: /(^|\s)#.*/, lookbehind: true, greedy: true },
  key: { pattern: /(\s)--?[a-z][\w-]*/i, lookbehind: true },
};
Prism.languages.diff = { inserted: /^\+.*/m, deleted: /^-.*/m };

const NO_THEME = { plain: {}, styles: [] };

interface CodeBlockProps {
  code: string;
  language?: "yaml" | "shell" | "json" | "diff" | "text";
  /** Says what it is, such as "values.yaml". It also names the copy button for a screen reader. */
  title: string;
  /** What the button copies, if not `code`. `false` leaves the button out. */
  copy?: string | false;
  /** Makes the copy button the view's primary action. */
  primary?: boolean;
}

export function CodeBlock({ code, language = "text", title, copy = code, primary }: CodeBlockProps): ReactNode {
  return (
    <figure className={styles.block}>
      <figcaption>
        <span className={styles.title}>{title}</span>
        {copy !== false && <CopyButton text={copy} what={title} size="sm" variant={primary ? "primary" : "ghost"} />}
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0} data-language={language}>
        <Highlight code={code.trimEnd()} language={language} theme={NO_THEME}>
          {({ tokens }) => (
            <code>
              {tokens.flatMap((line, row) => [
                row > 0 && "\n",
                ...line.map(({ types, content, empty }, column) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a token is known by its place alone
                  <span key={`${row}:${column}`} data-token={types.join(" ")}>
                    {empty ? "" : content}
                  </span>
                )),
              ])}
            </code>
          )}
        </Highlight>
      </pre>
    </figure>
  );
}
