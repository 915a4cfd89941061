import { groupBy, sumBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, workloadOf } from "@/lib/cluster/ownership";
import type { Pool } from "@/lib/cluster/pools/pool";
import { claimNames } from "@/lib/k8s/claims";
import { namespaceOf } from "@/lib/k8s/kinds";
import { podRequests } from "@/lib/k8s/requests";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import { replicasOf } from "@/lib/k8s/workloads";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import { isFailure } from "@/lib/scheduler/status";
import { followsOthers } from "@/lib/simulate/order";
import { addNode, plansByZone, type ZonePlan } from "../advice/zone-plans";
import { type PatchTarget, unscheduledPods } from "../plan/patch-target";
import { nodesToHold, type Packing } from "./pack";
import { needsOnlyRoom, type WaitingPods, waitingForRoom } from "./waiting";

/** Workloads that wait for room in the same place, so that a node added for one of them could go to any. */
export interface Backlog extends Packing {
  pool: Pool;
  /** Set if they cannot use every zone of the pool. */
  zone?: string;
  workloads: number;
  pods: number;
  /** One of the new nodes. */
  template: Node;
}

const FEWEST_WORKLOADS = 3;

/** The lowest limit of the node's storage drivers, as if all of a pod's claims used that driver. */
function attachableVolumes(cluster: Cluster, { plan }: ZonePlan): number {
  const drivers = cluster.get("CSINode", plan.machine.sample?.name ?? "")?.spec.drivers ?? [];
  return Math.min(...drivers.map(({ allocatable }) => allocatable?.count ?? Number.POSITIVE_INFINITY));
}

function nodesFor(cluster: Cluster, waiting: WaitingPods[], plans: ZonePlan[]): Packing {
  const requestsOf = ({ pods: [pod] }: WaitingPods): ReadonlyMap<string, number> => podRequests(pod, cluster.features);
  const resources = unique(waiting.flatMap((each) => [...requestsOf(each).keys()]));
  const least = (amount: (plan: ZonePlan) => number): number => Math.min(...plans.map(amount));
  const room = [
    ...[...resources, "pods"].map((resource) => least(({ template }) => template.node.free(resource))),
    least((plan) => attachableVolumes(cluster, plan)),
  ];
  return nodesToHold(
    waiting.map((each) => {
      const amounts = [...resources.map((name) => requestsOf(each).get(name) ?? 0), 1, claimNames(each.pods[0]).length];
      const shares = amounts.map((amount, at) => (amount > 0 ? Math.min(1, amount / (room[at] as number)) : 0));
      return { share: Math.max(...shares), count: each.unplaced };
    }),
  );
}

/** An operator's pods count by their owner, and a pod without one counts by itself. */
function countWorkloads(cluster: Cluster, waiting: WaitingPods[]): number {
  const ownerOf = (pod: Pod): unknown =>
    workloadOf(cluster, pod) ?? `${namespaceOf(pod)} ${(controllerRef(pod) ?? pod.metadata).name}`;
  const owners = new Set<unknown>();
  for (const { pods } of waiting) for (const pod of pods) owners.add(ownerOf(pod));
  return owners.size;
}

function findBacklogs(cluster: Cluster, pool: Pool, labels?: Labels): Map<Pod, Backlog> {
  const waiting = waitingForRoom(cluster);
  if (countWorkloads(cluster, waiting) < FEWEST_WORKLOADS) return new Map();
  const plans = plansByZone(cluster, pool, { labels });
  const byZones = cluster.suppose((cluster) => {
    const nodes = plans.map((plan, index) => addNode(cluster, plan, index));
    return groupBy(waiting, ({ pods: [pod] }) => {
      const cycle = new SchedulingCycle(cluster, pod);
      const takes = nodes.map((node) => !isFailure(cycle.statusOn(node)));
      if (!takes.includes(false)) return pool;
      // Pods that could use several zones, but not all, are given nodes in the first. Spread ones move on to the others.
      return followsOthers(pod.spec) ? undefined : plans[takes.indexOf(true)];
    });
  });
  const backlogs = new Map<Pod, Backlog>();
  for (const [place, members] of byZones) {
    const workloads = countWorkloads(cluster, members);
    if (!place || workloads < FEWEST_WORKLOADS) continue;
    const only = "plan" in place ? place : undefined;
    const step = members.some(({ pods: [pod] }) => followsOthers(pod.spec)) ? plans.length : 1;
    const { nodes: fewest, isCertain } = nodesFor(cluster, members, only ? [only] : plans);
    const nodes = Math.ceil(fewest / step) * step;
    const template = (only ?? (plans[0] as ZonePlan)).template.node.object;
    const backlog = {
      pool,
      zone: only?.zone,
      workloads,
      pods: sumBy(members, ({ unplaced }) => unplaced),
      nodes,
      isCertain,
      template,
    };
    for (const { pods } of members) for (const pod of pods) backlogs.set(pod, backlog);
  }
  return backlogs;
}

/** The backlog for nodes like a pool's, with these labels, if one holds every pod that the target lacks. */
export function backlogWith(cluster: Cluster, pool: Pool, target: PatchTarget, labels?: Labels): Backlog | undefined {
  const { pods, workload } = target;
  // A controller that has yet to make some pods will need room that no backlog counts.
  if (workload && pods.length < (replicasOf(workload) ?? 0)) return undefined;
  const waiting = unscheduledPods(target);
  if (waiting.length === 0 || !waiting.every((pod) => needsOnlyRoom(cluster, pod))) return undefined;
  const key = `backlogs of ${pool.name} ${JSON.stringify(labels)}`;
  const backlogs = cluster.memo(key, () => findBacklogs(cluster, pool, labels));
  const [backlog, ...others] = unique(waiting.map((pod) => backlogs.get(pod)));
  return others.length === 0 ? backlog : undefined;
}
