import type { NodeInfo } from "@/lib/cluster/node-info";
import { distinct, withCode } from "@/lib/diagnose/pool-reasons";
import { describeReason } from "@/lib/report/words/reasons";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import type { OfferedDevice } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { NAMESPACE_DEFECT } from "@/lib/scheduler/plugins/inter-pod-affinity/reasons";
import { isTemporary, type Meaning, meaningOf, type Reason, reasonLabel } from "@/lib/scheduler/reasons";
import { isUnknown } from "@/lib/scheduler/unknowns";
import { type Capped, capped } from "./capped";
import type { ChainLink } from "./chain-link";
import { type HolderView, holdersBehind } from "./holders";
import { type RoomView, roomView } from "./room";
import { type Sides, sidesOf } from "./sides";
import { type SkewView, skewView } from "./skew";
import { volumeChain } from "./volume-chain";

export type Obstacle = "never" | "full" | "unknown";

/** One reason against a group of nodes, with its evidence. */
export interface ReasonView {
  label: string;
  obstacle: Obstacle;
  /** How many nodes it holds for. */
  nodes: number;
  /** Its name, when that is one. */
  node?: string;
  /** Its nodes are closed anyway, for a reason that matters more. */
  isMinor?: boolean;
  sentence: string;
  meaning: Meaning;
  sides?: Sides;
  /** A warning that the sides cannot hold. */
  caveat?: string;
  room?: RoomView;
  skew?: SkewView;
  holders?: Capped<HolderView>;
  volume?: ChainLink[];
  devices?: Capped<OfferedDevice>;
}

const MOST_REASONS = 20;
const MOST_DEVICES = 8;
const MINOR = 2;

function obstacleOf(reason: Reason): Obstacle {
  if (isUnknown(reason)) return "unknown";
  return isTemporary(reason) ? "full" : "never";
}

/** The nodes that waiting will not open. */
export function closedNodes(filterReasons: readonly FilterReason[]): Set<NodeInfo> {
  return new Set(filterReasons.flatMap(({ reason, nodes }) => (obstacleOf(reason) === "never" ? nodes : [])));
}

function caveatOn(reason: Reason): string | undefined {
  if (reason.code === "anti-affinity" && reason.widened) {
    return `Mind these pods: ${NAMESPACE_DEFECT}.`;
  }
  const isCombination = reason.code === "devices-unavailable" && reason.why === "combination";
  return isCombination ? "Each of the claim's requests could be met alone, but not all together." : undefined;
}

function reasonView(filterResult: FilterResult, filterReason: FilterReason): ReasonView {
  const { reason, nodes } = filterReason;
  const offered = reason.code === "devices-unavailable" ? reason.offered : [];
  return {
    label: reason.code === "repelled" ? "other pods' anti-affinity" : reasonLabel(reason),
    obstacle: obstacleOf(reason),
    nodes: nodes.length,
    node: nodes.length === 1 ? nodes[0]?.name : undefined,
    sentence: describeReason(filterReason, filterResult.cluster),
    meaning: meaningOf(reason),
    sides: sidesOf(filterReason, filterResult.pod),
    caveat: caveatOn(reason),
    room: reason.code === "insufficient" ? roomView(filterResult, reason, nodes) : undefined,
    skew: reason.code === "spread-skew" ? skewView(filterResult, reason) : undefined,
    holders: holdersBehind(filterResult, reason),
    volume: volumeChain(filterResult, reason),
    devices: offered.length > 0 ? capped(offered, MOST_DEVICES, (device) => device) : undefined,
  };
}

/** Replicas with anti-affinity to each other fail both their own rule and the others'. The second adds nothing. */
function isEcho({ reason }: FilterReason, filterReasons: readonly FilterReason[]): boolean {
  if (reason.code !== "repelled") return false;
  const shunned = new Set(withCode(filterReasons, "anti-affinity").flatMap((own) => own.reason.pods));
  return reason.pods.every((pod) => shunned.has(pod));
}

/** What `ReasonList` shows. First comes what keeps the pod off some node only for now, then what waiting will not cure. */
export function reasonViews(filterResult: FilterResult, filterReasons: readonly FilterReason[]): Capped<ReasonView> {
  const closed = closedNodes(filterReasons);
  const rankOf = (filterReason: FilterReason): number => {
    if (filterReason.nodes.some((node) => !closed.has(node))) return 0;
    return obstacleOf(filterReason.reason) === "full" || isEcho(filterReason, filterReasons) ? MINOR : 1;
  };
  const ranked = distinct(filterReasons)
    .map((filterReason) => ({ filterReason, rank: rankOf(filterReason) }))
    .sort((a, b) => a.rank - b.rank || b.filterReason.nodes.length - a.filterReason.nodes.length);
  return capped(ranked, MOST_REASONS, ({ filterReason, rank }) => ({
    ...reasonView(filterResult, filterReason),
    isMinor: rank === MINOR,
  }));
}
