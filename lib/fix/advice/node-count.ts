import { compareText, sumBy } from "@/lib/base/collections";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { podsOf } from "@/lib/cluster/ownership";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Pod } from "@/lib/k8s/types/pod";
import { replicasOf } from "@/lib/k8s/workloads";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import { isFailure } from "@/lib/scheduler/status";
import type { PatchTarget } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import { playPlacement } from "../search/play";
import type { AdviceContext } from "./adviser";
import { addNode, NEW_NODE_PREFIX, plansByZone, type ZonePlan } from "./zone-plans";

/** Nodes that are there from the start change where replicas go, so a count is tried again with them in place. */
const MOST_ROUNDS = 4;
const ONE_BY_ONE = 24;

/** A pod that finds no node, and the workload's placement that made it. */
export interface NodeNeed {
  pool: Pool;
  pod: Pod;
  placement: Placement;
  /** Zones to try besides the pool's own. */
  zones: string[];
}

export interface NodeCount {
  count: number;
  /** Empty if any zone of the pool will do. */
  byZone: [zone: string, count: number][];
  /** The pool ends with as many nodes in each of its zones, which is how a provider spreads them unasked. */
  isBalanced: boolean;
}

function wouldTake(cluster: Cluster, plan: ZonePlan, index: number, pod: Pod): boolean {
  return cluster.suppose((cluster) => {
    const node = addNode(cluster, plan, index);
    return !isFailure(new SchedulingCycle(cluster, pod).statusOn(node));
  });
}

function sizeOf(plan: ZonePlan, added: ZonePlan[]): number {
  return plan.present + added.filter((each) => each === plan).length;
}

/**
 * Nodes to add beside the one that is needed now: the latest again, for half of the replicas that still wait. Asking
 * for thousands of nodes one by one would filter the whole cluster for each.
 */
function aheadOfNeed(cluster: Cluster, { workload }: PatchTarget, added: ZonePlan[]): ZonePlan[] {
  if (!workload || added.length < ONE_BY_ONE) return [];
  const homes = podsOf(cluster, workload).flatMap(({ spec }) => spec.nodeName ?? []);
  const served = homes.filter((name) => name.startsWith(NEW_NODE_PREFIX)).length;
  const waiting = (replicasOf(workload) ?? 0) - homes.length;
  const count = Math.min(added.length, Math.floor((waiting * added.length) / Math.max(1, served) / 2));
  return count > 0 ? added.slice(-count) : [];
}

/**
 * How many nodes like the pool's own give every replica a place, if a trial shows that any do. The trial adds a node
 * whenever a replica finds none, as an autoscaler would, so there is at most one for each replica.
 */
export function nodesNeeded({ cluster, target }: AdviceContext, need: NodeNeed): NodeCount | undefined {
  // A DaemonSet's pod is for its own node, and a new node only brings another.
  if (target.ref.kind === "DaemonSet") return undefined;
  const plans = plansByZone(cluster, need.pool, { zones: need.zones, spec: need.pod.spec });
  const added: ZonePlan[] = [];
  let zoneMatters = false;
  function scaleUp(cluster: Hypothesis, pod: Pod): boolean {
    const takes = (plan: ZonePlan): boolean => wouldTake(cluster, plan, added.length, pod);
    const plan = plans.toSorted((a, b) => sizeOf(a, added) - sizeOf(b, added)).find(takes);
    if (!plan) return false;
    zoneMatters ||= !plans.every((other) => other === plan || takes(other));
    for (const each of [plan, ...aheadOfNeed(cluster, target, added)]) {
      addNode(cluster, each, added.length);
      added.push(each);
    }
    return true;
  }

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const given = [...added];
    const { stalled: stuck, unknown } = cluster.suppose((cluster) => {
      for (const [index, plan] of given.entries()) addNode(cluster, plan, index);
      return playPlacement(cluster, target, need.placement, { scaleUp });
    });
    if ((stuck && !unknown) || added.length === 0) return undefined;
    if (added.length === given.length)
      return zoneMatters ? byZone(plans, added) : { count: added.length, byZone: [], isBalanced: true };
  }
  return undefined;
}

function byZone(plans: ZonePlan[], added: ZonePlan[]): NodeCount {
  const largest = Math.max(...plans.map((plan) => sizeOf(plan, added)));
  // One node more in a zone or two is a small price for a plain resize of the pool.
  const isBalanced =
    new Set(added).size > 1 && plans.every((plan) => plan.present > 0 && sizeOf(plan, added) >= largest - 1);
  const counts = plans
    .map((plan): [string, number] => [plan.zone ?? "", (isBalanced ? largest : sizeOf(plan, added)) - plan.present])
    .filter(([, count]) => count > 0)
    .sort(([a], [b]) => compareText(a, b));
  return { count: sumBy(counts, ([, count]) => count), byZone: counts.filter(([zone]) => zone), isBalanced };
}
