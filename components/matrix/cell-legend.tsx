import { memo, type ReactNode } from "react";
import type { FillName } from "@/components/charts/fills";
import { GLYPHS, type GlyphName } from "@/components/charts/glyphs";
import { Legend, type LegendEntry } from "@/components/charts/legend";
import { FIT_WORDS } from "@/lib/features/matrix/cell-words";
import styles from "./cell-legend.module.css";
import { fillOf, glyphsOf, IntentMark, Replicas } from "./heat-cell";
import type { Rows } from "./use-rows";

/** By the fill of the cells that each explains. */
const FILL_ENTRIES = new Map<FillName, LegendEntry>([
  ["fits", { fill: "good", label: "Share that fits" }],
  ["never", { fill: "never", label: FIT_WORDS.never }],
  ["full", { fill: "full", label: "Not now" }],
  ["scale-up", { fill: "scale-up", glyph: "scale-up" }],
  ["unknown", { fill: "unknown", glyph: "unknown" }],
  ["quiet", { fill: "quiet", label: "Refuses, but not its pool" }],
]);

/** The marks that these rows use, and no others. */
export const CellLegend = memo(function CellLegend({ rows }: { rows: Rows["byId"] }): ReactNode {
  const drawn = [...rows.values()].flatMap((row) => {
    if (typeof row !== "object" || row.everywhere.length > 0) return [];
    return row.cells.map(([, cell]) => ({ cell, fill: fillOf(cell, row.isClosedEverywhere) }));
  });
  const fills = new Set(drawn.map(({ fill }) => fill));
  const glyphs = new Set(drawn.flatMap(({ cell, fill }) => glyphsOf(cell, fill)));
  const isReason = (glyph: GlyphName): boolean => glyphs.has(glyph) && glyph !== "scale-up" && glyph !== "unknown";
  const entries: LegendEntry[] = [
    ...[...FILL_ENTRIES].flatMap(([fill, entry]) => (fills.has(fill) ? entry : [])),
    ...(drawn.some(({ cell }) => cell.meant) ? [{ mark: <IntentMark />, label: "Intended pool" }] : []),
    ...(drawn.some(({ cell }) => cell.isGuess) ? [{ mark: <IntentMark isGuess />, label: "Closest pool" }] : []),
    ...(drawn.some(({ cell }) => cell.running > 0) ? [{ mark: <Replicas count={2} />, label: "Replicas" }] : []),
  ];
  const reasons = (Object.keys(GLYPHS) as GlyphName[]).filter(isReason).map((glyph) => ({ glyph }));
  return (
    <div className={styles.legend}>
      <Legend entries={entries} label="What the cells mean" />
      <Legend entries={reasons} label="What is in the way" />
    </div>
  );
});
