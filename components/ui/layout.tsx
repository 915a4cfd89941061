import type { ReactNode } from "react";
import styles from "./layout.module.css";

interface SpacedProps {
  /** A step of the spacing scale. */
  gap?: 1 | 2 | 3;
  children: ReactNode;
}

export function Stack({ gap = 3, children }: SpacedProps): ReactNode {
  return (
    <div className={styles.stack} data-gap={gap}>
      {children}
    </div>
  );
}

/** Side by side, wrapping when there is no room. */
export function Inline({ gap = 2, children }: SpacedProps): ReactNode {
  return (
    <div className={styles.inline} data-gap={gap}>
      {children}
    </div>
  );
}

export function Muted({ children }: { children: ReactNode }): ReactNode {
  return <span className={styles.muted}>{children}</span>;
}

interface SectionProps {
  title: ReactNode;
  level?: 2 | 3;
  /** Set to the right of the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, level = 3, aside, children }: SectionProps): ReactNode {
  const Heading = `h${level}` as const;
  return (
    <section className={styles.section}>
      <div className={styles.heading}>
        <Heading>{title}</Heading>
        {aside}
      </div>
      {children}
    </section>
  );
}

interface PageProps {
  title: string;
  lead?: ReactNode;
  width?: "narrow" | "wide";
  children: ReactNode;
}

/** The body of any page but the matrix. It holds the page's `h1`. */
export function Page({ title, lead, width = "narrow", children }: PageProps): ReactNode {
  return (
    <div className={styles.page} data-width={width}>
      <div>
        <h1>{title}</h1>
        {lead && <p className={styles.lead}>{lead}</p>}
      </div>
      {children}
    </div>
  );
}
