import Link from "next/link";
import type { ReactNode } from "react";
import { Card } from "@/components/map/card";
import card from "@/components/map/card.module.css";
import { tileFacts } from "@/components/map/looks";
import { useLink } from "@/components/shell/use-link";
import { Code } from "@/components/ui/prose";
import type { ClosestNode as Closest } from "@/lib/features/map/closest-node";
import styles from "./closest-node.module.css";

interface ClosestNodeProps {
  row: string;
  pool: string;
  closest: Closest;
}

/** The cause as a picture: the pod laid over the node that comes closest to taking it. */
export function ClosestNode({ row, pool, closest: { resources, asked, tile } }: ClosestNodeProps): ReactNode {
  const link = useLink("whatif");
  return (
    <figure className={styles.closest} aria-label="Closest node">
      <div role="img" aria-label={[tile.name, ...tileFacts(resources, tile)].join(". ")}>
        <Card map={{ resources, chosen: { asked } }} tile={tile} slots={[...resources.keys()]} isLarge />
      </div>
      <figcaption>
        <span>
          <i className={card.sample} /> This pod on the closest node of <Code>{pool}</Code>
        </span>
        <Link href={link("/map", { row })} prefetch={false}>
          All nodes on the map
        </Link>
      </figcaption>
    </figure>
  );
}
