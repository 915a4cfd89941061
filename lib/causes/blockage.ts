import type { Finding, Judgement } from "@/lib/engine/judge";
import { isUnknown } from "@/lib/engine/reasons";
import { claimNames } from "@/lib/k8s/claims";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import type { Pool } from "@/lib/model/pools/pool";
import type { Cause, Closed, Scope, VolumeTie } from "./cause";
import { distinct, poolFindings } from "./survey";
import { isNodeKey, tieOf, withinReach } from "./volume-ties";

/** What keeps a pod off the nodes that it was meant for, with the noise taken out. */
export interface Blockage {
  cluster: Cluster;
  pod: Pod;
  judgement: Judgement;
  pool: Pool;
  /** The pool's nodes that the pod's selectors and volumes leave, or all if they leave none. */
  nodes: readonly NodeState[];
  findings: Finding[];
  /** The volume that rules out other nodes, in this pool or another. */
  tie?: VolumeTie;
}

/** Turns the findings that it understands into causes. */
export type Detector = (blockage: Blockage) => Cause[];

export function scopeOf({ pool, nodes: all, tie }: Blockage, { nodes }: Pick<Scope, "nodes">): Scope {
  return { pool: pool.name, nodes, of: all.length, narrowed: all.length < pool.nodes.length, tie };
}

/** Of findings that each hold for only some nodes, the fewest that account for all. None, if they cannot. */
function covering(partial: Finding[], total: number, needed: boolean): Finding[] {
  const covered = new Set<NodeState>();
  const kept: Finding[] = [];
  for (const finding of partial.toSorted((a, b) => b.nodes.length - a.nodes.length)) {
    const before = covered.size;
    for (const node of finding.nodes) covered.add(node);
    if (covered.size > before || finding.nodes.length === before) kept.push(finding);
  }
  return needed || covered.size === total ? kept : [];
}

/** A rule that sends the pod to certain domains. What blocks it there is told as part of that rule. */
function isSteering({ reason }: Finding): boolean {
  return reason.code === "spread-skew" || reason.code === "affinity-unmet";
}

/** The findings that matter: a node that is full is no cause while others of the pool have room. */
function decisive(findings: readonly Finding[], total: number): Finding[] {
  const known = findings.filter(({ reason }) => !isUnknown(reason));
  const whole = known.filter(({ nodes }) => nodes.length >= total);
  const partial = known.filter(({ nodes }) => nodes.length < total);
  if (partial.length === 0) return whole;
  const kept = covering(partial, total, whole.length === 0);
  return [...whole, ...(whole.length === 0 && kept.some(isSteering) ? kept.filter(isSteering) : kept)];
}

function confiningTie(judgement: Judgement): VolumeTie | undefined {
  if (claimNames(judgement.pod).length === 0) return undefined;
  const findings = judgement.cluster.pools.flatMap((pool) => poolFindings(judgement, pool));
  const ties = findings.flatMap(({ reason }) => tieOf(reason) ?? []);
  return ties.find(({ key }) => isNodeKey(key)) ?? ties[0];
}

export function blockageOf(judgement: Judgement, pool: Pool): Blockage {
  const { cluster, pod } = judgement;
  const findingsOn = (nodes: readonly NodeState[]): Finding[] =>
    nodes.length === pool.nodes.length ? poolFindings(judgement, pool) : distinct(judgement.findings(nodes));
  const matching = pool.nodes.filter((node) => !judgement.fails(node, "NodeAffinity"));
  const selected = matching.length > 0 ? matching : pool.nodes;
  const onSelected = findingsOn(selected);
  const reachable = withinReach(selected, onSelected);
  const isConfined = reachable.length > 0 && reachable.length < selected.length;
  const nodes = isConfined ? reachable : selected;
  const findings = decisive(isConfined ? findingsOn(nodes) : onSelected, nodes.length);
  const tie = reachable.length > 0 ? confiningTie(judgement) : undefined;
  return { cluster, pod, judgement, pool, nodes, findings, tie };
}

/** Why the pod cannot use the nodes that a rule steers it to, judged by those that it comes closest to. */
export function closedNodes({ judgement }: Blockage, domains: string[], all: readonly NodeState[]): Closed {
  let nodes = all;
  for (const filter of ["NodeAffinity", "TaintToleration"] as const) {
    const passing = nodes.filter((node) => !judgement.fails(node, filter));
    if (passing.length > 0) nodes = passing;
  }
  const findings = nodes.length > 0 ? distinct(judgement.findings(nodes)) : [];
  return { domains, nodes, reasons: decisive(findings, nodes.length).map(({ reason }) => reason) };
}
