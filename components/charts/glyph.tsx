import type { ReactNode } from "react";
import styles from "./charts.module.css";
import { GLYPH_BOX, GLYPH_STROKE, GLYPHS, type GlyphName } from "./glyphs";

/** It takes the size and colour of the text around it. A screen reader skips it, so say the same in words. */
export function Glyph({ name, className = "" }: { name: GlyphName; className?: string }): ReactNode {
  return (
    <svg className={`${styles.glyph} ${className}`} viewBox={`0 0 ${GLYPH_BOX} ${GLYPH_BOX}`} aria-hidden="true">
      <path d={GLYPHS[name].path} strokeWidth={GLYPH_STROKE} />
    </svg>
  );
}
