import type { ReactNode } from "react";
import styles from "./meter.module.css";

/** A figure, with a bar for its share of the largest beside it. */
export function Meter({ share, children }: { share: number; children: ReactNode }): ReactNode {
  return (
    <span className={styles.meter}>
      <span>{children}</span>
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
        <rect width={share} height={1} />
      </svg>
    </span>
  );
}
