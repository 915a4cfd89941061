import { maxBy, sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { podsOf, workloadOf } from "@/lib/cluster/ownership";
import { platformOf } from "@/lib/cluster/platform-taints";
import type { Pool } from "@/lib/cluster/pools/pool";
import { type TaintKind, taintKind } from "@/lib/cluster/taint-kinds";
import { claimNames } from "@/lib/k8s/claims";
import { isBuiltInKind, namespaceOf } from "@/lib/k8s/kinds";
import { podRequests } from "@/lib/k8s/requests";
import { matchesTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import { asMeant } from "./near-miss";
import { nodeRequirements } from "./near-misses/labels";
import { isExtendedResource, largestIn, nodesMeeting, poolNames, poolTraits } from "./node-facts";
import { policyPools } from "./policy";
import { once, reasonsOnPool, selectsAnyOf } from "./pool-reasons";
import { substitutesOn } from "./substitutes";
import { isNodeKey, tieOf, withinReach } from "./volume-ties";

/** Keeps the pools that a sign of intent points to. Keeping none means that the pod shows no such sign. */
type Clue = (pools: readonly Pool[], filterResult: FilterResult) => readonly Pool[];

const selected: Clue = (pools, filterResult) => pools.filter(({ nodes }) => selectsAnyOf(filterResult, nodes));

/** When no node meets all its requirements, the pools that meet the most. */
const partlySelected: Clue = (pools, filterResult) => {
  const { cluster, pod } = filterResult;
  if (selectsAnyOf(filterResult, cluster.nodes)) return [];
  const met = nodeRequirements(pod.spec).flatMap((each) => poolNames(cluster, nodesMeeting(cluster, each)));
  return lowest(pools, ({ name }) => -met.filter((other) => other === name).length);
};

function reachesVolumes(filterResult: FilterResult, pool: Pool): boolean {
  return withinReach(pool.nodes, reasonsOnPool(filterResult, pool)).length > 0;
}

const holdsLocalVolume: Clue = (pools, filterResult) => {
  if (claimNames(filterResult.pod).length === 0) return [];
  const isLocal = ({ reason }: FilterReason): boolean => isNodeKey(tieOf(reason)?.key ?? "");
  if (!pools.some((pool) => reasonsOnPool(filterResult, pool).some(isLocal))) return [];
  return pools.filter((pool) => reachesVolumes(filterResult, pool));
};

function devicesAsked({ cluster, pod }: FilterResult): string[] {
  const asked = [...podRequests(pod, cluster.features)].filter(([, amount]) => amount > 0);
  return asked.map(([resource]) => resource).filter((name) => isExtendedResource(name) || name.startsWith("hugepages"));
}

function advertisesDevices(filterResult: FilterResult, pool: Pool): boolean {
  return devicesAsked(filterResult).every((resource) => largestIn(filterResult.cluster, pool, resource) > 0);
}

const equipped: Clue = (pools, filterResult) => {
  const { cluster, pod } = filterResult;
  if (pod.spec.resourceClaims?.length) {
    const offering = new Set(cluster.list("ResourceSlice").map(({ spec }) => spec.nodeName));
    return pools.filter(({ nodes }) => nodes.some(({ name }) => offering.has(name)));
  }
  const asked = devicesAsked(filterResult);
  if (asked.length === 0) return [];
  const wantsAccelerator = asked.some((resource) => /gpu|nvidia|tpu|neuron|gaudi|fpga/.test(resource));
  const offersAnotherForm = ({ nodes: [node] }: Pool): boolean =>
    node !== undefined && asked.some((resource) => substitutesOn(node, resource).length > 0);
  return pools.filter(
    (pool) =>
      advertisesDevices(filterResult, pool) ||
      offersAnotherForm(pool) ||
      (wantsAccelerator && poolTraits(cluster, pool).accelerated),
  );
};

/** Of the pools that have devices, those that have the ones that the pod asks for, and then enough of them. */
const withItsDevices: Clue = (pools, filterResult) => {
  if (!filterResult.filters.some(({ name }) => name === "DynamicResources")) return [];
  const lacks: unknown[] = ["too-few", "none-match", "none-offered"];
  const lackOf = ({ reason }: FilterReason): number =>
    reason.code === "devices-unavailable"
      ? 1 + lacks.indexOf(reason.why)
      : Number(reason.code === "insufficient" && reason.tooSmall && isExtendedResource(reason.resource));
  return lowest(pools, (pool) => {
    const onAll = reasonsOnPool(filterResult, pool).filter(({ nodes }) => nodes.length === pool.nodes.length);
    return Math.max(0, ...onAll.map(lackOf));
  });
};

/** A toleration of everything names no pool. */
function namesTaint({ spec }: Pod, taint: Taint): boolean {
  return spec.tolerations?.some((toleration) => toleration.key && matchesTaint(toleration, taint)) ?? false;
}

function toleratedByName(kinds: TaintKind[]): Clue {
  return (pools, { cluster, pod }) =>
    pools.filter((pool) =>
      poolTraits(cluster, pool).taints.some((taint) => kinds.includes(taintKind(taint)) && namesTaint(pod, taint)),
    );
}

/** No taint that reserves the pool keeps the pod out, and its nodes run the pod's operating system. */
export function isOpenTo({ cluster, pod }: FilterResult, pool: Pool): boolean {
  const { taints, windows } = poolTraits(cluster, pool);
  const wantsWindows =
    pod.spec.os?.name === "windows" || Object.values(pod.spec.nodeSelector ?? {}).includes("windows");
  return (!windows || wantsWindows) && taints.every((taint) => tolerates(pod.spec.tolerations, taint));
}

const openNearVolumes: Clue = (pools, filterResult) =>
  claimNames(filterResult.pod).length === 0
    ? []
    : pools.filter((pool) => isOpenTo(filterResult, pool) && reachesVolumes(filterResult, pool));

function poolsRunning(cluster: Cluster, pods: readonly Pod[]): string[] {
  return poolNames(
    cluster,
    pods.flatMap(({ spec }) => cluster.node(spec.nodeName ?? "") ?? []),
  );
}

const withSiblings: Clue = (pools, { cluster, pod }) => {
  const workload = workloadOf(cluster, pod);
  if (!workload) return [];
  const id = `pools of ${workload.kind} ${namespaceOf(workload)}/${workload.metadata.name}`;
  const names = cluster.memo(id, () => poolsRunning(cluster, podsOf(cluster, workload)));
  return pools.filter(({ name }) => names.includes(name));
};

/** Everything that custom resources and Helm releases in the namespace say about placement, as one text. */
function ownersSettings(cluster: Cluster, namespace: string): string {
  const settings = (): unknown[] =>
    cluster
      .kinds()
      .flatMap((kind) => (isBuiltInKind(kind) ? [] : cluster.list(kind, namespace).map(({ spec }) => spec)));
  return cluster.memo(`settings in ${namespace}`, () => JSON.stringify(settings()));
}

const namedByOwner: Clue = (pools, { cluster, pod }) => {
  const settings = ownersSettings(cluster, namespaceOf(pod));
  const mentions = (word: string): number => settings.split(/[^\w./-]+|\\n/).filter((each) => each === word).length;
  const wordsFor = (pool: Pool): string[] => [pool.name, ...poolTraits(cluster, pool).taints.map(({ key }) => key)];
  return settings === "[]" ? [] : lowest(pools, (pool) => -sumBy(wordsFor(pool), mentions));
};

const withNeighbours: Clue = (pools, { cluster, pod }) => {
  const namespace = namespaceOf(pod);
  const isChosen = ({ metadata }: Pod): boolean => metadata.ownerReferences?.[0]?.kind !== "DaemonSet";
  const find = (): string[] => poolsRunning(cluster, cluster.list("Pod", namespace).filter(isChosen));
  const names = cluster.memo(`pools of namespace ${namespace}`, find);
  return pools.filter(({ name }) => names.includes(name));
};

function whenAllReserved(clue: Clue): Clue {
  return (pools, filterResult) => (pools.some((pool) => isOpenTo(filterResult, pool)) ? [] : clue(pools, filterResult));
}

const RESERVATION: TaintKind[] = ["dedicated", "spot", "hardware", "system", "control-plane"];

const leastReserved: Clue = (pools, { cluster }) =>
  lowest(pools, (pool) =>
    sumBy(
      poolTraits(cluster, pool).taints,
      (taint) => 1 + (platformOf(taint) ? RESERVATION.length : RESERVATION.indexOf(taintKind(taint))),
    ),
  );

function lowest(pools: readonly Pool[], cost: (pool: Pool) => number): Pool[] {
  const costs = pools.map(cost);
  const least = Math.min(...costs);
  return pools.filter((_, index) => costs[index] === least);
}

/** How far a pool is from taking the pod. Being full counts for less than a reason that lasts. */
function distance(filterResult: FilterResult, pool: Pool): number {
  const weight = ({ reason }: FilterReason): number => (reason.code === "insufficient" && !reason.tooSmall ? 1 : 3);
  return sumBy(
    reasonsOnPool(filterResult, pool),
    (filterReason) => (weight(filterReason) * filterReason.nodes.length) / pool.nodes.length,
  );
}

const byPolicy: Clue = (pools, { cluster, pod }) => policyPools(cluster, pod).filter((pool) => pools.includes(pool));

/** Strongest first. What the pod itself demands comes before the policy, since that is what explains its state. */
const CLUES: Clue[] = [
  selected,
  partlySelected,
  holdsLocalVolume,
  byPolicy,
  equipped,
  withItsDevices,
  toleratedByName(["dedicated"]),
  openNearVolumes,
  withSiblings,
  toleratedByName(["system", "control-plane", "spot", "hardware"]),
  (pools, filterResult) => pools.filter((pool) => advertisesDevices(filterResult, pool)),
  (pools, filterResult) => pools.filter((pool) => isOpenTo(filterResult, pool)),
  whenAllReserved(namedByOwner),
  whenAllReserved(withNeighbours),
];

/** These only choose among pools that nothing about the pod tells apart. */
const TIE_BREAKERS: Clue[] = [
  leastReserved,
  (pools, filterResult) =>
    filterResult.verdict === "fits"
      ? pools.filter(({ nodes }) => nodes.some((node) => filterResult.outcome(node) === "pass"))
      : [],
  (pools, filterResult) => lowest(pools, (pool) => distance(filterResult, pool)),
];

function narrow(pools: readonly Pool[], clues: Clue[], filterResult: FilterResult): readonly Pool[] {
  return clues.reduce((left, clue) => {
    const kept = left.length > 1 ? clue(left, filterResult) : [];
    return kept.length > 0 ? kept : left;
  }, pools);
}

/** The pools that the evidence leaves. With more than one, the intended pool is a guess. */
export function candidatePools(filterResult: FilterResult): readonly Pool[] {
  return once(filterResult, candidatePools, () => narrow(filterResult.cluster.pools, CLUES, asMeant(filterResult)));
}

/** The pool that the pod was meant for, or the likeliest. Undefined only in a cluster without nodes. */
export function intendedPool(filterResult: FilterResult): Pool | undefined {
  const likeliest = (): readonly Pool[] => narrow(candidatePools(filterResult), TIE_BREAKERS, asMeant(filterResult));
  return once(filterResult, intendedPool, () => maxBy(likeliest(), ({ nodes }) => nodes.length));
}
