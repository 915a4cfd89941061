import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useLink } from "@/components/shell/use-link";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Inline } from "@/components/ui/layout";
import { Paragraph } from "@/components/ui/prose";
import type { Episode } from "@/lib/features/history/records";
import { phaseAt } from "@/lib/features/history/series";
import { spanOf, storyOf } from "@/lib/features/history/words";
import { formatRowId } from "@/lib/features/matrix/row-id";
import styles from "./episode-list.module.css";

const PAGE_SIZE = 30;

function Story({ episode, at }: { episode: Episode; at?: string }): ReactNode {
  const summary = at ? phaseAt(episode, at).summary : episode.summary;
  return storyOf({ ...episode, summary }).map((line) => (
    <Paragraph
      key={line}
      data-cause={line === episode.explanation ? episode.changes[0]?.isCause : undefined}
      text={line}
    />
  ));
}

/** With `at`, each is shown with the cause that it had then. */
export function EpisodeList({ episodes, at }: { episodes: Episode[]; at?: string }): ReactNode {
  const [count, setCount] = useState(PAGE_SIZE);
  const link = useLink();
  return (
    <>
      <ol className={styles.list} aria-label="Waits">
        {episodes.slice(0, count).map((episode) => (
          <li key={episode.id}>
            <Inline>
              <Link href={link("/", { view: "all", row: formatRowId(episode) })} prefetch={false}>
                {episode.namespace}/{episode.name}
              </Link>
              <Badge tone={episode.end ? "neutral" : "warn"}>{episode.end ? "Over" : "Still waiting"}</Badge>
              <span>
                {episode.kind} · {spanOf(episode)}
              </span>
            </Inline>
            <Story episode={episode} at={at} />
          </li>
        ))}
      </ol>
      {episodes.length > count && (
        <Button onClick={() => setCount(2 * count)}>Show more of the {episodes.length}</Button>
      )}
    </>
  );
}
