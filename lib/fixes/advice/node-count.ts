import type { Placement } from "@/lib/edits/writing";
import { judge } from "@/lib/engine/judge";
import { freshNode } from "@/lib/growth/fresh-node";
import { zoneOf } from "@/lib/growth/likeness";
import { type NodePlan, plansOf } from "@/lib/growth/node-plans";
import { groupBy, maxBy, unique } from "@/lib/k8s/collections";
import { amountOf } from "@/lib/k8s/quantity";
import { selectsNode } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { Pool } from "@/lib/model/pools/pool";
import { tryPlacement } from "../trial";
import type { Consultation } from "./adviser";

const MOST_ROUNDS = 5;

/** A pod that finds no node, and the workload's placement that made it. */
export interface Need {
  pool: Pool;
  pod: Pod;
  placement: Placement;
  /** Zones to try besides the pool's own. */
  zones: string[];
}

export interface NodeCount {
  count: number;
  /** Empty if any zone of the pool will do. */
  zones: string[];
}

function addNodes(cluster: Cluster, plans: NodePlan[], count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const name = `new-node-${index + 1}`;
    for (const object of freshNode(cluster, plans[index % plans.length] as NodePlan, name).objects) cluster.put(object);
    return name;
  });
}

/** For each zone, the largest kind of node that the pod selects. */
function plansByZone(cluster: Cluster, { pool, pod, zones }: Need): NodePlan[] {
  const plans = [undefined, ...zones].flatMap((zone) => plansOf(cluster, pool, zone));
  const appeal = ({ labels, machine }: NodePlan): number =>
    selectsNode(pod.spec, { labels }) ? amountOf("cpu", machine.allocatable.cpu) : -1;
  return [...groupBy(plans, ({ labels }) => zoneOf(labels)).values()].flatMap((alike) => maxBy(alike, appeal) ?? []);
}

function wouldTake(cluster: Cluster, plan: NodePlan, pod: Pod): boolean {
  return cluster.suppose(() => {
    const node = cluster.node(addNodes(cluster, [plan], 1)[0] as string);
    return node !== undefined && judge(cluster, pod).outcome(node) !== "fail";
  });
}

function fewestNodes({ cluster, editable }: Consultation, placement: Placement, plans: NodePlan[]): number | undefined {
  const missingWith = (count: number): number =>
    cluster.suppose(() => {
      addNodes(cluster, plans, count);
      return tryPlacement(cluster, editable, placement, undefined, ({ standstill }) => standstill.missing).halted ?? 0;
    });
  const atFirst = missingWith(0);
  for (let count = 1, round = 0; round < MOST_ROUNDS; round++) {
    const missing = missingWith(count);
    if (missing === 0) return count;
    if (missing >= atFirst) return undefined;
    count = Math.max(count + 1, Math.floor((count * atFirst) / (atFirst - missing)));
  }
  return undefined;
}

/** How many nodes like the pool's own give every replica a place, if a trial shows that any do. */
export function nodesNeeded(consultation: Consultation, need: Need): NodeCount | undefined {
  const { cluster, editable } = consultation;
  // A DaemonSet's pod is for its own node, and a new node only brings another.
  if (editable.target.kind === "DaemonSet") return undefined;
  const all = plansByZone(cluster, need);
  const useful = all.filter((plan) => wouldTake(cluster, plan, need.pod));
  const count = useful.length > 0 ? fewestNodes(consultation, need.placement, useful) : undefined;
  if (!count) return undefined;
  const used = useful.length < all.length ? useful.slice(0, count) : [];
  return { count, zones: unique(used.flatMap(({ labels }) => zoneOf(labels) ?? [])) };
}
