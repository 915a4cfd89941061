import type { ComponentProps, ReactNode } from "react";
import styles from "./prose.module.css";

/** A value in running text: a name, a label, a path. */
export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className={styles.code}>{children}</code>;
}

/** A sentence whose `backticked` parts are set as code. Everything stays text. */
export function Prose({ text }: { text: string }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: a part is known by its place alone
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}

/** `Prose` in a `p` of its own. */
export function Paragraph({ text, ...rest }: { text: string } & Omit<ComponentProps<"p">, "children">): ReactNode {
  return (
    <p {...rest}>
      <Prose text={text} />
    </p>
  );
}
