import type { CSSProperties } from "react";

export type Texture = "rising" | "level" | "upright" | "dots" | "crossed";

/** Every colour is a CSS expression over the theme's tokens. */
export interface Fill {
  ground: string;
  /** For a glyph, a word or an outline on the ground. */
  ink: string;
  /** States differ in texture as well as in colour, so they read in greyscale. */
  texture?: { kind: Texture; colour: string };
}

/** The distance between a texture's lines or dots, in pixels. */
export const TEXTURE_STEP = 6;

function tint(token: string, percent: number): string {
  return `color-mix(in srgb, var(--${token}) ${percent}%, var(--surface))`;
}

function solid(token: string, percent: number, ink = "text"): Fill {
  return { ground: tint(token, percent), ink: `var(--${ink})` };
}

function textured(tone: string, kind: Texture, percent = 26): Fill {
  return { ground: `var(--${tone}-soft)`, ink: `var(--${tone})`, texture: { kind, colour: tint(tone, percent) } };
}

export const FILLS = {
  // The verdict of a node or a pool on a pod.
  fits: { ground: "var(--good-soft)", ink: "var(--good)" },
  never: textured("bad", "rising"),
  full: textured("warn", "level"),
  "scale-up": textured("info", "upright"),
  unknown: textured("unknown", "dots", 45),
  /** Refuses the pod, as expected: another team's pool, for example. */
  closed: {
    ground: "var(--surface-sunken)",
    ink: "var(--text-faint)",
    texture: { kind: "rising", colour: tint("text-faint", 18) },
  },
  /** The same in the matrix, where it is most of the cells. A texture on all of them would be noise, and slow to paint. */
  quiet: { ground: "var(--surface-sunken)", ink: "var(--text-faint)" },

  // Amounts.
  free: { ground: "var(--surface-hover)", ink: "var(--text-muted)" },
  used: { ground: "var(--requested)", ink: "var(--text)" },
  /** Free, but no pod can use it. */
  stranded: textured("warn", "crossed", 55),
  borrowed: textured("info", "rising", 60),
  /** An amount that is good news: the share of nodes that fit, or replicas that run. */
  good: solid("good", 45),
  /** An amount that is nearly used up. */
  tight: { ground: "light-dark(#d9921a, #d6a243)", ink: "#1c1d21" },
  /** An amount that is missing: a shortfall, or replicas that are lost. */
  short: { ground: tint("bad", 22), ink: "var(--bad)", texture: { kind: "rising", colour: "var(--bad)" } },
  /** What the user has chosen, such as the pods of one workload. */
  chosen: solid("accent", 85, "text-inverse"),
} satisfies Record<string, Fill>;

export type FillName = keyof typeof FILLS;

const TILE = `0 0 / ${TEXTURE_STEP}px ${TEXTURE_STEP}px`;

/** One small tile, repeated. Drawn as one long gradient, the lines come out uneven in Firefox. */
function lines(degrees: number, colour: string): string {
  // A slanted line crosses the tile twice.
  const gap = degrees % 90 === 0 ? "100%" : "50%";
  return `repeating-linear-gradient(${degrees}deg, ${colour} 0 1px, transparent 1px ${gap}) ${TILE}`;
}

const BACKGROUNDS: Record<Texture, (colour: string) => string> = {
  rising: (colour) => lines(135, colour),
  level: (colour) => lines(0, colour),
  upright: (colour) => lines(90, colour),
  crossed: (colour) => `${lines(45, colour)}, ${lines(135, colour)}`,
  dots: (colour) => `radial-gradient(${colour} 1px, transparent 1.3px) ${TILE}`,
};

/** A fill as the `style` of an HTML element. */
export function fillStyle(name: FillName): CSSProperties {
  const { ground, ink, texture }: Fill = FILLS[name];
  return { color: ink, background: texture ? `${BACKGROUNDS[texture.kind](texture.colour)}, ${ground}` : ground };
}

/** Six colours for series that have no good or bad, such as the plugins of a score. Label each series too. */
export const SERIES_COLOURS = [
  "light-dark(#3b6fc4, #7fa8f0)",
  "light-dark(#d98a1f, #f0b35c)",
  "light-dark(#23907f, #5cc9b8)",
  "light-dark(#a355a8, #d79bdb)",
  "light-dark(#8a9a2b, #c2d16b)",
  "light-dark(#7b7f89, #9fa3ad)",
];
