import type { FillName } from "@/components/charts/fills";
import type { GlyphName } from "@/components/charts/glyphs";
import { counted } from "@/lib/base/english";
import {
  at,
  briefFigureOf,
  figureOf,
  isAccelerator,
  isGone,
  isTight,
  resourceLabel,
  usageText,
} from "@/lib/features/map/amounts";
import type { Band, Capacity, ClusterMap, Tile, TileVerdict, Traffic } from "@/lib/features/map/view";

/** How a node is drawn, at any zoom. */
export interface Look {
  /** Without one, the tile shows only how full the node is. */
  fill?: FillName;
  glyph?: GlyphName;
  note: string;
}

const MOST_BARS = 4;

/** The resources that a pool's cards have a bar for: the chosen one, or else those that matter in that pool. */
export function slotsOf({ resources, chosen }: ClusterMap, band: Band, resource: string | undefined): number[] {
  if (resource && resources.includes(resource)) return [resources.indexOf(resource)];
  const matters = (name: string, slot: number): boolean =>
    name === "cpu" ||
    name === "memory" ||
    (at(band.allocatable, slot) > 0 &&
      (isAccelerator(name) ||
        (name !== "pods" && at(chosen?.asked, slot) > 0) ||
        band.tiles.some((tile) => isTight(tile, slot))));
  return resources.flatMap((name, slot) => (matters(name, slot) ? slot : [])).slice(0, MOST_BARS);
}

/** How full a pool is does not matter to a pod that none of its nodes would take even empty. */
export function isAllClosed({ tiles }: Band): boolean {
  return tiles.every(({ verdict, isOpened, traffic }) => verdict?.state === "closed" && !isOpened && !traffic);
}

/** Accelerators come first, as they cost most. */
export function strandedFigures(resources: readonly string[], { stranded }: Capacity, say = figureOf): string[] {
  return resources
    .map((resource, slot) => ({ resource, amount: at(stranded, slot) }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => Number(isAccelerator(b.resource)) - Number(isAccelerator(a.resource)))
    .map(({ resource, amount }) => say(resource, amount));
}

function trafficNote({ arrived, moved, stuck }: Traffic): string {
  return [
    stuck > 0 && `${stuck} lost`,
    moved > 0 && counted(moved, "moves", "move"),
    arrived > 0 && counted(arrived, "arrives", "arrive"),
  ]
    .filter(Boolean)
    .join(", ");
}

function verdictLook({ state, kinds: [kind], note }: TileVerdict, neighbour: string | undefined): Look {
  if (state === "fits" || state === "unknown") return { fill: state, glyph: state, note };
  const isNews = neighbour !== undefined && (kind === "anti-affinity" || kind === "port");
  return { fill: state, glyph: kind, note: isNews ? `${neighbour} is here` : note };
}

export function lookOf(resources: readonly string[], tile: Tile): Look {
  const { condition, traffic, verdict, exhausted } = tile;
  if (tile.isOpened) {
    const note = verdict?.state === "fits" ? "still fits" : "fits after the fix";
    return { fill: "fits", glyph: tile.isNew ? "scale-up" : "fits", note };
  }
  if (traffic?.stuck) return { fill: "never", glyph: isGone(tile) ? "gone" : "other", note: trafficNote(traffic) };
  if (traffic?.arrived) return { glyph: "arrives", note: trafficNote(traffic) };
  if (isGone(tile)) return { fill: "closed", glyph: "gone", note: traffic ? trafficNote(traffic) : (condition ?? "") };
  if (traffic) return { fill: "closed", glyph: condition && "cordon", note: trafficNote(traffic) };
  if (verdict) return verdictLook(verdict, tile.neighbour);
  if (condition) return { fill: "closed", glyph: condition === "cordoned" ? "cordon" : "unready", note: condition };
  if (tile.isNew) return { glyph: "scale-up", note: "new node" };
  return { note: exhausted ? `${strandedFigures(resources, tile, briefFigureOf)[0]} stranded` : "" };
}

export function usageWords(resources: readonly string[], capacity: Capacity): string {
  return resources
    .flatMap((resource, slot) =>
      at(capacity.allocatable, slot) > 0 ? `${resourceLabel(resource)} ${usageText(resource, capacity, slot)}` : [],
    )
    .join(", ");
}

/** All that a tile says besides its usage, in words. */
export function tileFacts(resources: readonly string[], tile: Tile): string[] {
  const { verdict, own, neighbour, volume, traffic, exhausted, condition } = tile;
  const refuses = verdict && verdict.state !== "fits" && verdict.state !== "unknown";
  const why = exhausted ? `, as ${resourceLabel(exhausted)} ran out` : "";
  return [
    verdict && (refuses ? `Does not fit: ${verdict.note}` : verdict.state === "fits" ? "Fits" : "Unknown"),
    tile.isOpened && "Fits after the fix",
    tile.isNew && "New node",
    condition && `The node is ${condition}`,
    own && `Runs ${counted(own.replicas, "replica")}`,
    neighbour && `In the way: ${neighbour}`,
    volume && `Holds volume ${volume}`,
    traffic && `Pods: ${trafficNote(traffic)}`,
    traffic && traffic.stuck > 0 && `Lost: ${traffic.casualties.join(", ")}`,
    tile.stranded && `Stranded: ${strandedFigures(resources, tile).join(", ")}${why}`,
  ].flatMap((fact) => fact || []);
}

export function describeTile(resources: readonly string[], tile: Tile, band: Band): string {
  const where = [tile.name, `pool ${band.name}`, tile.column].filter(Boolean).join(", ");
  const usage = usageWords(resources, tile);
  return `${[where, ...tileFacts(resources, tile), ...(usage ? [`Requested: ${usage}`] : [])].join(". ")}.`;
}
