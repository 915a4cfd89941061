import { unique } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { poolNames } from "@/lib/diagnose/node-facts";
import { claimNames } from "@/lib/k8s/claims";
import { refOf } from "@/lib/k8s/kinds";
import { revisionHashOf, unbound } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { opensByEviction } from "@/lib/scheduler/preemption";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { runFilters } from "@/lib/scheduler/run-filters";
import { otherOrdersOf, type Rollout } from "@/lib/simulate/controllers/rollout";
import type { StalledPod } from "@/lib/simulate/controllers/stage";
import { type PatchTarget, withPlacement } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import { isPresent, MOST_NODES_SCORED, playPlacement } from "./play";
import type { StalledRollout } from "./remedy";

/** The result of a rollout in which every replica gets a node. */
export interface FinishedRollout extends Omit<Rollout, "placed" | "stalled"> {
  /** Everywhere that a pod could then land. */
  poolsAfter: string[];
  nodesAfter: string[];
  /** How many running pods stay as they are. */
  untouched: number;
  /** Why it may not end so, in words that follow "Not verified:". */
  whyUnverified?: string;
}

export interface Trial<Result> {
  outcome?: FinishedRollout;
  /** What `onStall` gave. */
  stalled?: Result;
  /** Roughly how many nodes were filtered. */
  effort: number;
}

export function isVerified(outcome: FinishedRollout | undefined): boolean {
  return outcome !== undefined && outcome.whyUnverified === undefined;
}

function whyUnverified(cluster: Cluster, { unknown }: Rollout, { template: { spec } }: Placement): string | undefined {
  const { schedulerName, schedulingGates = [] } = spec;
  if (unknown) return "something that the changed pod depends on could not be read or judged";
  if (!hasKnownScheduler(cluster, { spec })) return `scheduler ${schedulerName} has rules of its own`;
  return schedulingGates.length > 0 ? "the new pods wait for their scheduling gates to be lifted" : undefined;
}

/** A pod that has to preempt may do so in another pool than the one that podfit's play chose. */
function openNodes(filterResult: FilterResult, preempts: boolean): NodeInfo[] {
  const pools = preempts ? filterResult.cluster.pools : [];
  const byEviction = pools.flatMap(({ nodes }) => nodes.find((node) => opensByEviction(filterResult, node)) ?? []);
  return filterResult.feasible.concat(filterResult.unknown, byEviction);
}

function mayFit(cluster: Cluster, { pod, refusals }: StalledPod): boolean {
  return refusals.length === 0 && runFilters(cluster, pod).verdict !== "blocked";
}

function stalledRolloutOf(
  cluster: Cluster,
  target: PatchTarget,
  placement: Placement,
  rollout: Rollout,
  { pod, refusals }: StalledPod,
): StalledRollout {
  const earlier = target.pods.filter((other) => isPresent(cluster, other));
  const changed = !isSameJson(target.before.template, placement.template);
  const oldPods = earlier.filter((other) => changed || revisionHashOf(other) !== revisionHashOf(pod));
  const ownPods = unique([...earlier, ...rollout.placed.map((placing) => placing.pod)]);
  const missing = Math.max(1, rollout.replicas - (ownPods.length - oldPods.length));
  return { cluster, target, placement, pod, ownPods, oldPods, missing, refusals };
}

/** Takes the workload off its nodes, and returns sample pods that together can reach every node that a replica can. */
function unbindAll(cluster: Hypothesis, { pods, subject }: PatchTarget, fresh: Pod[]): [Pod, ...Pod[]] {
  for (const pod of [...pods, ...fresh]) cluster.assumeGone(refOf(pod));
  const first = fresh.find(({ metadata }) => metadata.name === subject.pod.metadata.name) ?? fresh[0] ?? subject.pod;
  // Replicas with claims of their own can each reach other nodes.
  const others = fresh.filter((pod) => !isSameJson(claimNames(pod), claimNames(first)));
  return [unbound(first), ...others.map(unbound)];
}

function tryUsualOrder<Result>(
  cluster: Cluster,
  target: PatchTarget,
  after: Placement,
  pool: string | undefined,
  onStall: (stalled: StalledRollout) => Result,
): Trial<Result> {
  return cluster.suppose((cluster) => {
    const rollout = playPlacement(cluster, target, after);
    const { stalled: stuck, placed, ...rest } = rollout;
    const nodeCount = cluster.nodes.length;
    const effort =
      2 * nodeCount + placed.length * (target.ref.kind === "DaemonSet" ? 1 : Math.min(nodeCount, MOST_NODES_SCORED));
    const stall = (pod: StalledPod): Trial<Result> => ({
      effort,
      stalled: onStall(stalledRolloutOf(cluster, target, after, rollout, pod)),
    });
    if (stuck && !(rollout.unknown && mayFit(cluster, stuck))) return stall(stuck);
    const old = new Set(target.pods);
    const fresh = placed.filter(({ pod }) => !old.has(pod));
    const samples = unbindAll(cluster, target, [...fresh.map((placing) => placing.pod), ...(stuck ? [stuck.pod] : [])]);
    const isOpen = new Uint8Array(nodeCount);
    for (const { node } of fresh) isOpen[node.index] = 1;
    for (const sample of samples)
      for (const { index } of openNodes(runFilters(cluster, sample), rollout.evicted.length > 0)) isOpen[index] = 1;
    const nodes = cluster.nodes.filter(({ index }) => isOpen[index]);
    const poolsAfter = poolNames(cluster, nodes);
    if (pool !== undefined && !poolsAfter.includes(pool)) return stall({ pod: samples[0], refusals: [] });
    const outcome = {
      ...rest,
      poolsAfter,
      nodesAfter: nodes.map(({ name }) => name),
      untouched: placed.length - fresh.length,
      whyUnverified: whyUnverified(cluster, rollout, after),
    };
    return { effort, outcome };
  });
}

/** Whether a placement that finishes in the usual order stops in another. */
function needsLuck(cluster: Cluster, target: PatchTarget, after: Placement): boolean {
  const orders = target.workload ? otherOrdersOf(withPlacement(target.workload, after)) : [];
  return orders.some((order) =>
    cluster.suppose((cluster) => {
      const { stalled, unknown } = playPlacement(cluster, target, after, { order });
      return stalled !== undefined && !unknown;
    }),
  );
}

/**
 * Plays a placement to the end, and undoes it. If the rollout stops, or its pods cannot run on `pool`, `onStall` sees
 * the cluster as it is at that moment.
 */
export function tryPlacement<Result>(
  cluster: Cluster,
  target: PatchTarget,
  after: Placement,
  pool: string | undefined,
  onStall: (stalled: StalledRollout) => Result,
): Trial<Result> {
  const trial = tryUsualOrder(cluster, target, after, pool, onStall);
  const { outcome } = trial;
  if (!outcome || !needsLuck(cluster, target, after)) return trial;
  const whyUnverified = outcome.unknown
    ? outcome.whyUnverified
    : "all replicas fit only if they are placed in a lucky order";
  return { ...trial, outcome: { ...outcome, orderDependent: true, whyUnverified } };
}

export function outcomeOf(
  cluster: Cluster,
  target: PatchTarget,
  after: Placement = target.before,
): FinishedRollout | undefined {
  return tryPlacement(cluster, target, after, undefined, () => undefined).outcome;
}
