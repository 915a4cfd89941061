import type { ReactNode } from "react";
import styles from "./loading.module.css";

const TILES = [...Array(15).keys()];

export function Loading({ title, progress }: { title: string; progress?: string }): ReactNode {
  return (
    <div className={styles.loading} role="status" data-skeleton>
      <div className={styles.tiles}>
        {TILES.map((tile) => (
          <i key={tile} />
        ))}
      </div>
      <strong>{title}…</strong>
      <p>{progress}</p>
    </div>
  );
}
