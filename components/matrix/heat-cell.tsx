import type { ReactNode } from "react";
import { type FillName, fillStyle } from "@/components/charts/fills";
import { Glyph } from "@/components/charts/glyph";
import type { GlyphName } from "@/components/charts/glyphs";
import type { Cell } from "@/lib/features/matrix/cells";
import styles from "./heat-cell.module.css";

const MOST_GLYPHS = 3;
const MOST_DOTS = 3;

/** Most pools refuse a pod by design, so only a pool that the pods need is red. */
export function fillOf({ state, meant, isGuess, waiting }: Cell, isUrgent: boolean): FillName {
  return state === "never" && !(meant || isGuess || waiting || isUrgent) ? "quiet" : state;
}

export function glyphsOf({ state, kinds }: Cell, fill: FillName): GlyphName[] {
  if (state === "fits") return [];
  if (state === "scale-up" || state === "unknown") return [state];
  return kinds.slice(0, fill === "quiet" ? 1 : MOST_GLYPHS);
}

export function Replicas({ count }: { count: number }): ReactNode {
  return (
    <b className={styles.replicas}>
      {Array.from({ length: count > MOST_DOTS ? 1 : count }, (_, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one dot is like the next
        <i key={index} />
      ))}
      {count > MOST_DOTS && count}
    </b>
  );
}

export function IntentMark({ isGuess }: { isGuess?: boolean }): ReactNode {
  return <i className={styles.intent} data-guess={isGuess || undefined} />;
}

interface HeatCellProps {
  cell: Cell;
  isUrgent: boolean;
  /** The pool's name, where no header gives it. */
  label?: string;
  /** It fills a cell of the grid. */
  isTile?: boolean;
}

/** The fill is the state, the glyphs are the kinds of reason, the bar is the share of nodes that fit, and dots are replicas. */
export function HeatCell({ cell, isUrgent, label, isTile }: HeatCellProps): ReactNode {
  const { state, fit, total, reasons, running, meant, isGuess } = cell;
  const fill = fillOf(cell, isUrgent);
  const glyphs = glyphsOf(cell, fill);
  // Most cells are only one quiet glyph, which is much quicker to lay out and paint as a single element.
  if (isTile && fill === "quiet" && glyphs[0] && running === 0)
    return <Glyph name={glyphs[0]} className={styles.tile} />;
  const word = state === "scale-up" || state === "unknown" ? state : fill !== "quiet" && reasons[0];
  return (
    <span
      className={styles.cell}
      style={fillStyle(fill)}
      data-fill={fill}
      data-meant={meant || undefined}
      data-guess={isGuess}
    >
      {fit > 0 && <i className={styles.share} style={{ ...fillStyle("good"), width: `${(100 * fit) / total}%` }} />}
      {label && <strong>{label}</strong>}
      {running > 0 && <Replicas count={running} />}
      <span className={styles.marks} data-fits={state === "fits" || undefined}>
        {state === "fits" && `${fit}/${total}`}
        {glyphs.map((name) => (
          <Glyph key={name} name={name} />
        ))}
        {word && glyphs.length === 1 && !label && <span>{word}</span>}
      </span>
    </span>
  );
}
