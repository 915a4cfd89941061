import type { Cluster } from "@/lib/cluster/cluster";
import { localCluster } from "@/lib/cluster/local-cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { claimNames } from "@/lib/k8s/claims";
import { HOSTNAME_LABEL } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import { isUnknown } from "@/lib/scheduler/unknowns";
import type { Cause, Closed, Scope, VolumeTie } from "./cause";
import { nodeRequirements } from "./near-misses/labels";
import { distinct, reasonsOnPool } from "./pool-reasons";
import { isNodeKey, tieOf, withinReach } from "./volume-ties";

/** What keeps a pod off the nodes that it was meant for, with the noise taken out. */
export interface Blockage {
  cluster: Cluster;
  pod: Pod;
  filterResult: FilterResult;
  pool: Pool;
  /** The pool's nodes that the pod's selectors and volumes leave, or all if they leave none. */
  nodes: readonly NodeInfo[];
  filterReasons: FilterReason[];
  /** The volume that rules out other nodes, in this pool or another. */
  tie?: VolumeTie;
}

/** Turns the filter reasons that it understands into causes. */
export type Detector = (blockage: Blockage) => Cause[];

export function scopeOf({ cluster, pod, pool, nodes: all, tie }: Blockage, { nodes }: Pick<Scope, "nodes">): Scope {
  return {
    pool: pool.name,
    nodes,
    of: all.length,
    narrowed: all.length < pool.nodes.length,
    tie,
    isFixed:
      isNodeKey(tie?.key ?? "") ||
      nodeRequirements(pod.spec).some(({ key, operator }) => key === HOSTNAME_LABEL && operator === "In"),
    local: localCluster(cluster),
  };
}

/** Of reasons that each hold for only some nodes, the fewest that account for all. None, if they cannot. */
function covering(partial: FilterReason[], total: number, needed: boolean): FilterReason[] {
  const covered = new Set<NodeInfo>();
  const kept: FilterReason[] = [];
  for (const filterReason of partial.toSorted((a, b) => b.nodes.length - a.nodes.length)) {
    const before = covered.size;
    for (const node of filterReason.nodes) covered.add(node);
    if (covered.size > before || filterReason.nodes.length === before) kept.push(filterReason);
  }
  return needed || covered.size === total ? kept : [];
}

/** A rule that sends the pod to certain domains. What blocks it there is reported as part of that rule. */
function isSteering({ reason }: FilterReason): boolean {
  return reason.code === "spread-skew" || reason.code === "affinity-unmet";
}

/** The reasons that matter: a full node is not a cause while others of the pool have room. */
function decisive(filterReasons: readonly FilterReason[], total: number): FilterReason[] {
  const known = filterReasons.filter(({ reason }) => !isUnknown(reason));
  const whole = known.filter(({ nodes }) => nodes.length >= total);
  const partial = known.filter(({ nodes }) => nodes.length < total);
  if (partial.length === 0) return whole;
  const kept = covering(partial, total, whole.length === 0);
  return [...whole, ...(whole.length === 0 && kept.some(isSteering) ? kept.filter(isSteering) : kept)];
}

function confiningTie(filterResult: FilterResult): VolumeTie | undefined {
  if (claimNames(filterResult.pod).length === 0) return undefined;
  const filterReasons = filterResult.cluster.pools.flatMap((pool) => reasonsOnPool(filterResult, pool));
  const ties = filterReasons.flatMap(({ reason }) => tieOf(reason) ?? []);
  return ties.find(({ key }) => isNodeKey(key)) ?? ties[0];
}

export function blockageOf(filterResult: FilterResult, pool: Pool): Blockage {
  const { cluster, pod } = filterResult;
  const reasonsOn = (nodes: readonly NodeInfo[]): FilterReason[] =>
    nodes.length === pool.nodes.length ? reasonsOnPool(filterResult, pool) : distinct(filterResult.reasonsOn(nodes));
  const matching = pool.nodes.filter((node) => !filterResult.fails(node, "NodeAffinity"));
  const selected = matching.length > 0 ? matching : pool.nodes;
  const onSelected = reasonsOn(selected);
  const reachable = withinReach(selected, onSelected);
  const isConfined = reachable.length > 0 && reachable.length < selected.length;
  const nodes = isConfined ? reachable : selected;
  const filterReasons = decisive(isConfined ? reasonsOn(nodes) : onSelected, nodes.length);
  const tie = reachable.length > 0 ? confiningTie(filterResult) : undefined;
  return { cluster, pod, filterResult, pool, nodes, filterReasons, tie };
}

/** Why the pod cannot use the nodes that a rule steers it to, judged by those that it comes closest to. */
export function closedNodes({ filterResult }: Blockage, domains: string[], all: readonly NodeInfo[]): Closed {
  let nodes = all;
  for (const filter of ["NodeAffinity", "TaintToleration"] as const) {
    const passing = nodes.filter((node) => !filterResult.fails(node, filter));
    if (passing.length > 0) nodes = passing;
  }
  const filterReasons = nodes.length > 0 ? distinct(filterResult.reasonsOn(nodes)) : [];
  return { domains, nodes, reasons: decisive(filterReasons, nodes.length).map(({ reason }) => reason) };
}
