import { groupBy, maxBy, unique } from "@/lib/base/collections";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import type { PluginName } from "@/lib/scheduler/plugins/registry";
import { type Blockage, blockageOf, type Detector, scopeOf } from "./blockage";
import type { Cause } from "./cause";
import { affinity } from "./detectors/affinity";
import { antiAffinity } from "./detectors/anti-affinity";
import { claims } from "./detectors/claims";
import { devices } from "./detectors/devices";
import { nodeHealth } from "./detectors/node-health";
import { otherPools } from "./detectors/other-pools";
import { platformNode } from "./detectors/platform-nodes";
import { ports } from "./detectors/ports";
import { resources } from "./detectors/resources";
import { autoscalerEvent, emptyPool, scaleUp } from "./detectors/scale-up";
import { imposedSelector, selection } from "./detectors/selection";
import { spread } from "./detectors/spread";
import { taints } from "./detectors/taints";
import { topologyKeys } from "./detectors/topology-keys";
import { volumeReach } from "./detectors/volume-reach";
import { intendedPool } from "./intended-pool";
import { asMeant, nearMisses } from "./near-miss";
import { asksTooLittle } from "./near-misses/resources";
import { nodesIn, selectsAnyOf } from "./pool-reasons";

/** In the order of their causes in the summary: permanent causes come before those that may clear by themselves. */
const DETECTORS: [detector: Detector, ...explains: PluginName[]][] = [
  [selection, "NodeName", "NodeAffinity"],
  [claims, "VolumeRestrictions", "NodeVolumeLimits", "VolumeBinding"],
  [volumeReach, "VolumeZone"],
  [taints, "TaintToleration"],
  [devices, "DynamicResources"],
  [topologyKeys],
  [affinity, "InterPodAffinity"],
  [ports, "NodePorts"],
  [antiAffinity],
  [spread, "PodTopologySpread"],
  [nodeHealth, "NodeUnschedulable"],
  [resources, "NodeResourcesFit"],
];

/** A filter that no detector explains is described by its own reasons. */
function otherFilters(blockage: Blockage): Cause[] {
  const unexplained = blockage.filterReasons.filter(({ filter }) => !DETECTORS.some((row) => row.includes(filter)));
  return [...groupBy(unexplained, ({ reason }) => reason.code).values()].map((alike) => {
    const widest = maxBy(alike, ({ nodes }) => nodes.length) as FilterReason;
    return { code: "filter-fails", scope: scopeOf(blockage, { nodes: unique(nodesIn(alike)) }), reason: widest.reason };
  });
}

/** A request that no node can ever meet comes first. A volume that confines the pod is only context, and comes last. */
function rank(cause: Cause): number {
  return cause.code === "volume-confines" ? 1 : cause.code === "too-big" && cause.anywhere ? -1 : 0;
}

function onIntendedPool(filterResult: FilterResult): Cause[] {
  const pool = intendedPool(filterResult);
  if (!pool) return [{ code: "no-nodes" }];
  const blockage = blockageOf(filterResult, pool);
  const ofPlatform = platformNode(blockage);
  if (ofPlatform) return [ofPlatform];
  const found = [...otherFilters(blockage), ...DETECTORS.flatMap(([detect]) => detect(blockage))];
  const causes = found.toSorted((a, b) => rank(a) - rank(b));
  const setting = causes.some((cause) => "imposed" in cause) || causes.length === 0 ? [] : imposedSelector(blockage);
  return [...causes, ...otherPools(blockage, causes), ...setting];
}

/** What a new node would cure, or what stands in its way, goes before what is wrong with the nodes that exist. */
function withScaleUp(filterResult: FilterResult): Cause[] {
  const { cluster } = filterResult;
  const selectsNoNode = !selectsAnyOf(filterResult, cluster.nodes);
  const grows = scaleUp(filterResult, intendedPool(filterResult)?.name);
  const newPool = selectsNoNode ? (grows ?? emptyPool(filterResult)) : undefined;
  if (newPool) return [newPool];
  const causes = onIntendedPool(filterResult);
  return grows ? [grows, ...causes] : [...causes, ...autoscalerEvent(filterResult, causes)];
}

/** Why no node takes the pod: its near misses, and then whatever would still block it once they were corrected. */
export function blockers(filterResult: FilterResult): Cause[] {
  const misses = nearMisses(filterResult).filter((miss) => miss.type !== "name" || miss.field === "claimName");
  if (misses.length === 0) return withScaleUp(filterResult);
  const nearMiss: Cause = { code: "near-miss", misses };
  if (misses.every(asksTooLittle)) return [...withScaleUp(filterResult), nearMiss];
  const meant = asMeant(filterResult);
  const remaining = meant.verdict === "blocked" ? withScaleUp(meant) : [];
  return [nearMiss, ...remaining.filter(({ code }) => code !== "other-pools")];
}

export function blockersIfBlocked(filterResult: FilterResult): Cause[] {
  return filterResult.verdict === "blocked" ? blockers(filterResult) : [];
}
