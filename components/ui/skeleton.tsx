import type { ReactNode } from "react";
import styles from "./skeleton.module.css";

/** Grey lines that hold the place of what is loading. `label` tells a screen reader what that is. */
export function Skeleton({ lines = 3, label }: { lines?: number; label?: string }): ReactNode {
  return (
    <div className={styles.skeleton} role={label && "status"} data-skeleton>
      {[...Array(lines).keys()].map((line) => (
        <i key={line} />
      ))}
      {label && <span className="visually-hidden">{label}</span>}
    </div>
  );
}
