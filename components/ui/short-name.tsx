import type { ReactNode } from "react";
import type { NamePart } from "@/lib/features/matrix/name-parts";
import styles from "./short-name.module.css";

/** A name that, with too little room, loses first what it shares with other names. */
export function ShortName({ parts }: { parts: NamePart[] }): ReactNode {
  return (
    <span className={styles.name}>
      {parts.map(({ text, role }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part is known by its place alone
        <span key={index} data-role={text.length > 4 || index === parts.length - 1 ? role : "distinguishing"}>
          {text}
        </span>
      ))}
    </span>
  );
}
