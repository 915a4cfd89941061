import { distinct } from "@/lib/causes/survey";
import type { Finding, Judgement } from "@/lib/engine/judge";
import { isUnknown, type OfferedDevice, type Reason } from "@/lib/engine/reasons";
import { isPassing } from "@/lib/report/pool-fit";
import { reasonLabel } from "@/lib/report/words/labels";
import { type Meaning, meaningOf } from "@/lib/report/words/meaning";
import { describeFinding, NAMESPACE_DEFECT } from "@/lib/report/words/reasons";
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
  /** It passes with time, and its nodes are closed for a lasting reason anyway. */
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

export function obstacleOf(reason: Reason): Obstacle {
  if (isUnknown(reason)) return "unknown";
  return isPassing(reason) ? "full" : "never";
}

function caveatOn(reason: Reason): string | undefined {
  if (reason.code === "anti-affinity" && reason.widened) {
    return `Mind these pods: ${NAMESPACE_DEFECT}.`;
  }
  const isCombination = reason.code === "devices-unavailable" && reason.why === "combination";
  return isCombination ? "Each of the claim's requests could be met alone, but not all together." : undefined;
}

function reasonView(judgement: Judgement, finding: Finding): ReasonView {
  const { reason, nodes } = finding;
  const offered = reason.code === "devices-unavailable" ? reason.offered : [];
  return {
    label: reasonLabel(reason),
    obstacle: obstacleOf(reason),
    nodes: nodes.length,
    node: nodes.length === 1 ? nodes[0]?.name : undefined,
    sentence: describeFinding(finding, judgement.cluster),
    meaning: meaningOf(reason),
    sides: sidesOf(finding, judgement.pod),
    caveat: caveatOn(reason),
    room: reason.code === "insufficient" ? roomView(judgement, reason, nodes) : undefined,
    skew: reason.code === "spread-skew" ? skewView(judgement, reason) : undefined,
    holders: holdersBehind(judgement, reason),
    volume: volumeChain(judgement, reason),
    devices: offered.length > 0 ? capped(offered, MOST_DEVICES, (device) => device) : undefined,
  };
}

/** What `ReasonList` shows. First comes what alone keeps the pod off some node for now, then what waiting will not cure. */
export function reasonViews(judgement: Judgement, findings: readonly Finding[]): Capped<ReasonView> {
  const isLasting = ({ reason }: Finding): number => Number(obstacleOf(reason) === "never");
  const lastingNodes = new Set(findings.filter(isLasting).flatMap(({ nodes }) => nodes));
  const hasHope = ({ nodes }: Finding): number => Number(nodes.some((node) => !lastingNodes.has(node)));
  const ordered = distinct(findings).sort(
    (a, b) => hasHope(b) - hasHope(a) || isLasting(b) - isLasting(a) || b.nodes.length - a.nodes.length,
  );
  return capped(ordered, MOST_REASONS, (finding) => ({
    ...reasonView(judgement, finding),
    isMinor: !isLasting(finding) && !hasHope(finding) && !isUnknown(finding.reason),
  }));
}
