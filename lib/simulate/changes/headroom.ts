import { groupBy, maxBy, sumBy } from "@/lib/base/collections";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Subject } from "@/lib/cluster/subject";
import { usesStorage } from "@/lib/k8s/claims";
import { hostPorts } from "@/lib/k8s/host-ports";
import { namespaceOf } from "@/lib/k8s/kinds";
import { priorityOf } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { deviceDemandOf } from "@/lib/scheduler/plugins/dynamic-resources/demand";
import type { Reason } from "@/lib/scheduler/reasons";
import { runFilters } from "@/lib/scheduler/run-filters";
import { type AdmissionError, admit } from "../admission/admit";
import { roomCounter } from "../demand";
import { createPod } from "../lifecycle";
import { dependsOnSiblings, type Order, otherOrders, playInOrders } from "../order";
import { Placer } from "../placer";
import { isMirrorPod } from "../scale-up/daemons";
import { moreReplicas } from "./replicas";

export interface PoolRoom {
  pool: string;
  replicas: number;
  /** Some of its nodes could not be judged. */
  isUnsure: boolean;
  /** A resource, or the rule that keeps the next replica out. Absent when counting stopped first. */
  limit?: { resource: string } | { reason: Reason };
}

export interface Headroom {
  pools: PoolRoom[];
  /** Counting stopped before the room ran out. */
  isCutShort: boolean;
  /** One replica's place bears on the next, so another order may give other counts. */
  orderDependent: boolean;
  /** How many more the namespace admits, if a quota or LimitRange stops them before the nodes do. */
  admitted?: { replicas: number; refusal: AdmissionError };
  /** Its priority lets further replicas evict other pods. */
  preempts?: Preempts;
}

export interface Preempts {
  /** What the first replica beyond the free room evicts. It is empty if there was too much room to fill. */
  first: Pod[];
  /** What the next few replicas evict after that. */
  later: Pod[];
}

const MOST_PLACED = 1000;
const MOST_PREEMPTING = 10;
/** What keeps a pod off a node for good, and so is not what ran out there. */
const STANDING_FILTERS = ["NodeUnschedulable", "TaintToleration", "NodeAffinity"];

function needsOnlyRoom(cluster: Cluster, pod: Pod): boolean {
  return (
    !dependsOnSiblings(pod.spec) &&
    !usesStorage(pod.spec) &&
    !deviceDemandOf(cluster, pod) &&
    hostPorts(pod, cluster.features).length === 0
  );
}

/** Of the reasons on the nodes that were open to the pod, the one that rules out the most nodes. */
function mainReason(filterResult: FilterResult, { nodes }: Pool): PoolRoom["limit"] {
  const open = nodes.filter((node) => !filterResult.failing(node).some((filter) => STANDING_FILTERS.includes(filter)));
  const filterReason = maxBy(filterResult.reasonsOn(open.length > 0 ? open : nodes), (each) => each.nodes.length);
  return filterReason && { reason: filterReason.reason };
}

function isUnsure(filterResult: FilterResult, { nodes }: Pool): boolean {
  return nodes.some((node) => filterResult.outcome(node) === "unknown");
}

/** For replicas that only need room, the count is a division on each node. */
function divide(cluster: Cluster, pod: Pod): PoolRoom[] {
  const filterResult = runFilters(cluster, pod);
  const roomOn = roomCounter(cluster, pod);
  return cluster.pools.map((pool) => {
    const rooms = pool.nodes.filter((node) => filterResult.outcome(node) === "pass").map(roomOn);
    const byResource = groupBy(rooms, (room) => room.resource);
    const [resource] = maxBy(byResource, ([, alike]) => alike.length) ?? [];
    return {
      pool: pool.name,
      replicas: sumBy(rooms, ({ copies }) => copies),
      isUnsure: isUnsure(filterResult, pool),
      limit: resource ? { resource } : mainReason(filterResult, pool),
    };
  });
}

/** Any other replicas are placed one by one until none fits. */
function fill(cluster: Hypothesis, subject: Subject, order: Order): PoolRoom[] {
  const placer = new Placer(cluster, Number.POSITIVE_INFINITY, order);
  const replicas = moreReplicas(cluster, subject);
  const nodes: NodeInfo[] = [];
  let stuck: FilterResult | undefined;
  while (!stuck && nodes.length < MOST_PLACED) {
    const { pod, node } = placer.place(admit(cluster, replicas.next().value).pod);
    if (node) nodes.push(node);
    else stuck = runFilters(cluster, pod);
  }
  const byPool = groupBy(nodes, (node) => cluster.poolOf(node).name);
  return cluster.pools.map((pool) => ({
    pool: pool.name,
    replicas: byPool.get(pool.name)?.length ?? 0,
    isUnsure: stuck !== undefined && isUnsure(stuck, pool),
    limit: stuck && mainReason(stuck, pool),
  }));
}

/** Fills the free room, and then goes on with a few replicas that preempt. */
function preempting(cluster: Hypothesis, subject: Subject, first: Pod, room: number): Preempts | undefined {
  const outranks = cluster.nodes.some(({ lowestPriority }) => lowestPriority < priorityOf(first));
  if (!outranks || first.spec.preemptionPolicy === "Never") return undefined;
  if (room >= MOST_PLACED) return { first: [], later: [] };
  const placer = new Placer(cluster, Number.POSITIVE_INFINITY);
  const replicas = moreReplicas(cluster, subject);
  const victims: Pod[][] = [];
  for (let count = 0; count < room + MOST_PREEMPTING; count++) {
    const { node, evicted } = placer.place(admit(cluster, replicas.next().value).pod, { preempt: true });
    if (!node) break;
    if (evicted.length > 0) victims.push(evicted);
  }
  return victims[0] && { first: victims[0], later: victims.slice(1).flat() };
}

/** Adds replicas without nodes until admission refuses one. */
function admissible(cluster: Hypothesis, subject: Subject, most: number): Headroom["admitted"] {
  const replicas = moreReplicas(cluster, subject);
  const hasQuota = cluster.list("ResourceQuota", namespaceOf(subject.pod)).length > 0;
  for (let count = 0; count < Math.min(most, hasQuota ? MOST_PLACED : 1); count++) {
    const [refusal] = createPod(cluster, replicas.next().value).refusals;
    if (refusal) return { replicas: count, refusal };
  }
  return undefined;
}

/** How many more replicas find a node, all placed together. A pod that belongs to one node has no replicas. */
export function headroomOf(cluster: Cluster, subject: Subject): Headroom | undefined {
  if (isDaemonPod(subject.pod) || isMirrorPod(subject.pod)) return undefined;
  const first = admit(cluster, moreReplicas(cluster, subject).next().value).pod;
  const isSimple = needsOnlyRoom(cluster, first);
  const { played: pools, orderDependent } = cluster.suppose((cluster) =>
    playInOrders(
      cluster,
      otherOrders([first.spec]),
      (copy, order) => (isSimple ? divide(copy, first) : fill(copy, subject, order)),
      (rooms) => rooms.map(({ pool, replicas }) => [pool, replicas]),
    ),
  );
  const total = sumBy(pools, ({ replicas }) => replicas);
  const admitted = cluster.suppose((cluster) => admissible(cluster, subject, total));
  return {
    pools,
    isCutShort: !isSimple && total === MOST_PLACED,
    orderDependent: orderDependent.size > 0,
    admitted,
    preempts: admitted ? undefined : cluster.suppose((cluster) => preempting(cluster, subject, first, total)),
  };
}
