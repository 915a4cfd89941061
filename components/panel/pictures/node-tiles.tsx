import { type ReactNode, useId } from "react";
import { percentOf } from "@/components/charts/percent-of";
import { FIT_LOOKS } from "@/components/ui/fit-badge";
import { Icon } from "@/components/ui/icon";
import { groupBy } from "@/lib/base/collections";
import type { Tile } from "@/lib/features/panel/tiles";
import styles from "./node-tiles.module.css";

interface NodeTilesProps {
  label: string;
  tiles: Tile[];
  /** How many nodes there are, of which `tiles` may be only some. */
  total: number;
  chosen: string | undefined;
  onChoose: (node: string) => void;
}

const percent = percentOf(1);

function Face({ tile: { state, load = 0 } }: { tile: Tile }): ReactNode {
  if (state) return <Icon name={FIT_LOOKS[state].icon} />;
  return (
    <svg className={styles.load} aria-hidden="true">
      <rect y={`${100 - percent(load)}%`} width="100%" height={`${percent(load)}%`} />
    </svg>
  );
}

/** One tile a node, by zone. They are radio buttons, so that the arrow keys walk through them. */
export function NodeTiles({ label, tiles, total, chosen, onChoose }: NodeTilesProps): ReactNode {
  const name = useId();
  const zones = [...groupBy(tiles, ({ zone }) => zone)];
  return (
    <div role="radiogroup" aria-label={label} className={styles.zones}>
      {zones.map(([zone, members]) => (
        <div key={zone ?? ""} className={styles.zone}>
          <div className={styles.tiles}>
            {members.map((tile) => (
              <label key={tile.name} title={tile.title} data-tone={tile.state ? FIT_LOOKS[tile.state].tone : "neutral"}>
                <input
                  type="radio"
                  className="covering-input"
                  name={name}
                  aria-label={tile.title}
                  checked={tile.name === chosen}
                  onChange={() => onChoose(tile.name)}
                />
                <Face tile={tile} />
              </label>
            ))}
          </div>
          {zone}
        </div>
      ))}
      {total > tiles.length && <div className={styles.zone}>and {total - tiles.length} more</div>}
    </div>
  );
}
