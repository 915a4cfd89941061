import type { ReactNode } from "react";
import styles from "./table.module.css";

/** Give it plain `thead` and `tbody`. `data-numeric` on a cell sets it to the right. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <table className={styles.table} aria-label={label}>
      {children}
    </table>
  );
}
