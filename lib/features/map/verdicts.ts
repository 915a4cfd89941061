import { ensure, unique } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { formatRequirement } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import { type ReasonKind, reasonKind } from "@/lib/report/reason-kind";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import type { Shortage } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { isTemporary, type Reason, reasonLabel } from "@/lib/scheduler/reasons";
import { at, briefFigureOf, freeAt, resourceLabel } from "./amounts";
import type { Tile, TileVerdict } from "./view";

const MOST_QUIET_NOTES = 2;
const DEVICE_NOTES: Partial<Record<Shortage["why"], string>> = {
  "none-offered": "no such device",
  "none-match": "no device matches",
  "too-few": "too few devices",
  "too-few-free": "devices in use",
  "capacity-used": "device share in use",
  partitions: "partitions in use",
};

/** A reason with what the map needs of it, worked out once for all the nodes that it holds for. */
export interface Obstacle {
  reason: Reason;
  kind: ReasonKind;
  /** Waiting will not remove it. */
  lasts: boolean;
}

export function obstaclesByNode(filterReasons: readonly FilterReason[]): Map<NodeInfo, Obstacle[]> {
  const byNode = new Map<NodeInfo, Obstacle[]>();
  for (const { reason, nodes } of filterReasons) {
    const obstacle = { reason, kind: reasonKind(reason), lasts: !isTemporary(reason) };
    for (const node of nodes) ensure(byNode, node, () => []).push(obstacle);
  }
  return byNode;
}

/** A reason's own figures are those of the emptiest node, so the shortfall is taken from the tile. */
function noteOn({ reason, kind, lasts }: Obstacle, tile: Tile, resources: readonly string[], isAlone: boolean): string {
  if (kind === "cordon" || kind === "unready") return tile.condition ?? reasonLabel(reason);
  if (isAlone && reason.code === "untolerated-taint") return `taint ${formatTaint(reason.taint).replace(/:\w+$/, "")}`;
  if (isAlone && reason.code === "requirement-unmet") return `needs ${formatRequirement(reason.requirement)}`;
  if (reason.code === "too-many-pods") return "no pod slot";
  if (reason.code === "devices-unavailable") return DEVICE_NOTES[reason.why] ?? reasonLabel(reason);
  if (reason.code !== "insufficient") return reasonLabel(reason);
  const { resource, asked } = reason;
  const slot = resources.indexOf(resource);
  if (at(tile.allocatable, slot) === 0) return `no ${resourceLabel(resource)}`;
  return lasts ? "too small" : `${briefFigureOf(resource, asked - freeAt(tile, slot))} short`;
}

export function verdictOn(
  filterResult: FilterResult,
  node: NodeInfo,
  obstacles: readonly Obstacle[],
  { tile, resources, isQuiet }: { tile: Tile; resources: readonly string[]; isQuiet: boolean },
): TileVerdict {
  const outcome = filterResult.outcome(node);
  if (outcome === "pass") return { state: "fits", kinds: [], note: "fits" };
  if (outcome === "unknown") return { state: "unknown", kinds: [], note: "unknown" };
  // A lack of room is left out if a rule closes the node anyway.
  const lasting = obstacles.filter(({ lasts }) => lasts);
  const shown = obstacles.filter(({ lasts, kind }) => lasts || lasting.length === 0 || kind === "cordon");
  const state = lasting.length === 0 ? "full" : isQuiet ? "closed" : "never";
  const isAlone = state === "never" && shown.length === 1;
  const notes = unique(shown.map((obstacle) => noteOn(obstacle, tile, resources, isAlone)));
  return {
    state,
    kinds: unique(shown.map(({ kind }) => kind)),
    note: notes.slice(0, state === "closed" ? MOST_QUIET_NOTES : undefined).join(", "),
  };
}
