import { memo, type ReactNode } from "react";
import { Legend, type LegendEntry } from "@/components/charts/legend";
import { freeAt, isFull, isGone, resourceLabel, TIGHT_SHARE } from "@/lib/features/map/amounts";
import type { ClusterMap, Tile } from "@/lib/features/map/view";
import styles from "./card.module.css";

interface MapLegendProps {
  map: ClusterMap;
  hasCards: boolean;
  resource?: string;
}

/** The marks that the map has now, and no others. */
export const MapLegend = memo(function MapLegend({ map, hasCards, resource }: MapLegendProps): ReactNode {
  const tiles = map.bands.flatMap((band) => band.tiles);
  const any = (test: (tile: Tile) => unknown): boolean => tiles.some(test);
  const anyIn = (state: string): boolean => any(({ verdict, isOpened }) => !isOpened && verdict?.state === state);
  const isShort = (tile: Tile): boolean =>
    tile.verdict?.state !== "closed" &&
    !tile.isOpened &&
    (map.chosen?.asked ?? []).some((asked, slot) => asked > freeAt(tile, slot));
  const showsUsage = hasCards || !map.chosen;
  const filledBy = resource ? resourceLabel(resource) : "fullest resource";
  const replica = hasCards ? { mark: <b className={styles.replicas}>1</b> } : { fill: "chosen" as const };
  const withDevices = hasCards ? tiles.filter(({ devices, verdict }) => devices && verdict?.state !== "closed") : [];
  const hasTainted = withDevices.some(({ devices }) => devices?.some(({ state }) => state === "tainted"));
  const entries: (LegendEntry | false)[] = [
    showsUsage && { fill: "used", label: hasCards ? "Pods' requests" : `Requested (${filledBy})` },
    showsUsage &&
      any((tile) => isFull(tile) && !isGone(tile) && tile.verdict?.state !== "closed") && {
        fill: "tight",
        label: `${100 * TIGHT_SHARE}% or more`,
      },
    any(({ stranded }) => stranded) && { fill: "stranded", label: "Stranded: free, but no pod can use it" },
    hasCards && map.chosen !== undefined && { mark: <i className={styles.sample} />, label: "This pod" },
    hasCards && any(isShort) && { fill: "short", label: "Shortfall" },
    (anyIn("fits") || any(({ isOpened }) => isOpened)) && { fill: "fits", glyph: "fits" },
    anyIn("full") && { fill: "full", label: "Not now" },
    anyIn("never") && { fill: "never", label: "Refuses the pod" },
    anyIn("closed") && { fill: "closed", label: "Refuses, but not its pool" },
    anyIn("unknown") && { fill: "unknown", glyph: "unknown" },
    any(({ own }) => own) && { ...replica, label: "Its replicas" },
    any(({ volume }) => volume) && { glyph: "volume", label: "Its volume" },
    any(({ traffic }) => traffic?.arrived) && { fill: "chosen", label: "Pods that arrive" },
    any(({ traffic }) => traffic?.stuck) && { fill: "never", label: "Loses pods that find no other node" },
    !map.chosen && any(({ condition }) => condition) && { fill: "closed", label: "Takes no pods" },
    withDevices.length > 0 && { fill: "free", label: "DRA: a box for each device" },
    hasTainted && { fill: "short", label: "Tainted device" },
  ];
  return <Legend entries={entries.flatMap((entry) => entry || [])} />;
});
