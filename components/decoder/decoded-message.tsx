import type { ReactNode } from "react";
import { ReadMore } from "@/components/panel/read-more";
import { Icon } from "@/components/ui/icon";
import { Notice } from "@/components/ui/notice";
import { Code, Paragraph, Prose } from "@/components/ui/prose";
import { counted } from "@/lib/base/english";
import type { DecodedMessage, DecodedPhrase } from "@/lib/report/decoder/decode";
import styles from "./decoder.module.css";

function Phrases({ phrases, unit }: { phrases: DecodedPhrase[]; unit: string }): ReactNode {
  return (
    <ul className={styles.phrases}>
      {phrases.map((phrase) => (
        <li key={`${phrase.pool} ${phrase.count} ${phrase.text}`}>
          <p className={styles.said}>
            <strong>{phrase.pool ?? (phrase.count !== undefined && counted(phrase.count, unit))}</strong>{" "}
            <Code>{phrase.text}</Code>
          </p>
          <div>
            <Paragraph text={phrase.meaning} />
            {phrase.next && (
              <p className={styles.next}>
                <Icon name="arrow-right" /> <Prose text={phrase.next} />
              </p>
            )}
            <ReadMore topic={phrase} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** One message, each of its phrases beside what it means. */
export function Decoded({ message }: { message: DecodedMessage }): ReactNode {
  const { source, headline, reasons, preemption, notes } = message;
  const unit = source === "autoscaler" ? "node group" : "node";
  return (
    <section className={styles.message} data-outdated={message.isOutdated}>
      <h2>
        <Prose text={headline} />
      </h2>
      {reasons.length > 0 && <Phrases phrases={reasons} unit={unit} />}
      {preemption.length > 0 && (
        <>
          <h3>Why evicting other pods would not help</h3>
          <Phrases phrases={preemption} unit={unit} />
        </>
      )}
      {notes.length > 0 && <Notice text={notes.join(" ")} />}
    </section>
  );
}
