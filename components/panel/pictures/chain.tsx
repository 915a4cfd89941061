import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Code, Paragraph } from "@/components/ui/prose";
import type { Tone } from "@/components/ui/tone";
import type { ChainLink } from "@/lib/features/panel/chain-link";
import styles from "./chain.module.css";

interface ChainProps {
  label: string;
  links: ChainLink[];
  /** The colour of the link that is marked. */
  tone: Tone;
}

/** Objects that lead one to the next. */
export function Chain({ label, links, tone }: ChainProps): ReactNode {
  return (
    <ol className={styles.chain} aria-label={label}>
      {links.map(({ kind, name, note, mark }) => (
        <li key={`${kind} ${name}`} data-tone={mark ? tone : "neutral"} data-marked={mark ? "" : undefined}>
          <span className={styles.kind}>{kind}</span> {name && <Code>{name}</Code>}{" "}
          {mark && <Badge tone={tone}>{mark}</Badge>}
          {note && <Paragraph text={note} />}
        </li>
      ))}
    </ol>
  );
}
