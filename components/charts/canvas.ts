import { useEffect, useState } from "react";
import { ensure } from "@/lib/base/collections";
import { FILLS, type Fill, type FillName, TEXTURE_STEP, type Texture } from "./fills";
import { GLYPH_BOX, GLYPH_STROKE, GLYPHS, type GlyphName } from "./glyphs";

/** One step of each texture, which repeats in both directions. */
const TEXTURE_PATHS: Record<Texture, string> = {
  rising: "M-1 7 7-1M-1 1 1-1M5 7l2-2",
  level: "M0 .5h6",
  upright: "M.5 0v6",
  crossed: "M-1 7 7-1M-1-1l8 8",
  dots: "M2.5 3a.5.5 0 1 0 1 0 .5.5 0 1 0-1 0",
};

/** A canvas cannot read custom properties, so the browser computes the colour on a temporary element. */
function computedColour(expression: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = expression;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** The kit's fills and glyphs for a canvas, in the theme that held when it was made. */
export class CanvasKit {
  private readonly colours = new Map<string, string>();
  private readonly fills = new Map<FillName, string | CanvasPattern>();
  private readonly glyphs = new Map<GlyphName, Path2D>();
  private family?: string;

  colour(expression: string): string {
    return ensure(this.colours, expression, () => computedColour(expression));
  }

  font(size: number): string {
    this.family ??= getComputedStyle(document.body).fontFamily;
    return `${size}px ${this.family}`;
  }

  ink(name: FillName): string {
    return this.colour(FILLS[name].ink);
  }

  fill(name: FillName): string | CanvasPattern {
    return ensure(this.fills, name, () => this.paintOf(FILLS[name]));
  }

  /** Strokes a glyph into the square at `x`, `y`, in the context's stroke colour. */
  drawGlyph(context: CanvasRenderingContext2D, name: GlyphName, x: number, y: number, size: number): void {
    context.save();
    context.translate(x, y);
    context.scale(size / GLYPH_BOX, size / GLYPH_BOX);
    Object.assign(context, { lineWidth: GLYPH_STROKE, lineCap: "round", lineJoin: "round" });
    context.stroke(ensure(this.glyphs, name, () => new Path2D(GLYPHS[name].path)));
    context.restore();
  }

  private paintOf({ ground, texture }: Fill): string | CanvasPattern {
    if (!texture) return this.colour(ground);
    const step = new OffscreenCanvas(TEXTURE_STEP, TEXTURE_STEP);
    const context = step.getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.fillStyle = this.colour(ground);
    context.fillRect(0, 0, TEXTURE_STEP, TEXTURE_STEP);
    context.strokeStyle = this.colour(texture.colour);
    context.stroke(new Path2D(TEXTURE_PATHS[texture.kind]));
    return context.createPattern(step, "repeat") as CanvasPattern;
  }
}

/** A new kit whenever the theme changes, so that whatever depends on it is drawn again. */
export function useCanvasKit(): CanvasKit {
  const [kit, setKit] = useState(() => new CanvasKit());
  useEffect(() => {
    const renew = (): void => setKit(new CanvasKit());
    const system = matchMedia("(prefers-color-scheme: dark)");
    const choice = new MutationObserver(renew);
    system.addEventListener("change", renew);
    choice.observe(document.documentElement, { attributeFilter: ["data-theme", "style"] });
    return () => {
      system.removeEventListener("change", renew);
      choice.disconnect();
    };
  }, []);
  return kit;
}
