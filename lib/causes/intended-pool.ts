import type { Finding, Judgement } from "@/lib/engine/judge";
import { claimNames } from "@/lib/k8s/claims";
import { maxBy, sumBy } from "@/lib/k8s/collections";
import { isBuiltInKind, namespaceOf } from "@/lib/k8s/kinds";
import { podRequests } from "@/lib/k8s/requests";
import { matchesTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import { podsOf, workloadOf } from "@/lib/model/ownership";
import type { Pool } from "@/lib/model/pools/pool";
import { type TaintKind, taintKind } from "@/lib/model/taint-kinds";
import { asMeant } from "./near-miss";
import { nodeRequirements } from "./near-misses/labels";
import { isExtendedResource, largestIn, nodesMeeting, poolNames, poolTraits } from "./node-facts";
import { once, poolFindings, selectsAnyOf } from "./survey";
import { isNodeKey, tieOf, withinReach } from "./volume-ties";

/** Keeps the pools that a sign of intent points to. Keeping none means that the pod shows no such sign. */
type Clue = (pools: readonly Pool[], judgement: Judgement) => readonly Pool[];

const selected: Clue = (pools, judgement) => pools.filter(({ nodes }) => selectsAnyOf(judgement, nodes));

/** When no node meets all its requirements, the pools that meet the most. */
const partlySelected: Clue = (pools, judgement) => {
  const { cluster, pod } = judgement;
  if (selectsAnyOf(judgement, cluster.nodes)) return [];
  const met = nodeRequirements(pod.spec).flatMap((each) => poolNames(cluster, nodesMeeting(cluster, each)));
  return lowest(pools, ({ name }) => -met.filter((other) => other === name).length);
};

function reachesVolumes(judgement: Judgement, pool: Pool): boolean {
  return withinReach(pool.nodes, poolFindings(judgement, pool)).length > 0;
}

const holdsLocalVolume: Clue = (pools, judgement) => {
  if (claimNames(judgement.pod).length === 0) return [];
  const isLocal = ({ reason }: Finding): boolean => isNodeKey(tieOf(reason)?.key ?? "");
  if (!pools.some((pool) => poolFindings(judgement, pool).some(isLocal))) return [];
  return pools.filter((pool) => reachesVolumes(judgement, pool));
};

function devicesAsked({ cluster, pod }: Judgement): string[] {
  const asked = [...podRequests(pod, cluster.version)].filter(([, amount]) => amount > 0);
  return asked.map(([resource]) => resource).filter((name) => isExtendedResource(name) || name.startsWith("hugepages"));
}

function advertisesDevices(judgement: Judgement, pool: Pool): boolean {
  return devicesAsked(judgement).every((resource) => largestIn(judgement.cluster, pool, resource) > 0);
}

const equipped: Clue = (pools, judgement) => {
  const { cluster, pod } = judgement;
  if (pod.spec.resourceClaims?.length) {
    const offering = new Set(cluster.list("ResourceSlice").map(({ spec }) => spec.nodeName));
    return pools.filter(({ nodes }) => nodes.some(({ name }) => offering.has(name)));
  }
  const asked = devicesAsked(judgement);
  if (asked.length === 0) return [];
  const wantsAccelerator = asked.some((resource) => /gpu|nvidia|tpu|neuron|gaudi|fpga/.test(resource));
  return pools.filter(
    (pool) => advertisesDevices(judgement, pool) || (wantsAccelerator && poolTraits(cluster, pool).accelerated),
  );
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
export function isOpenTo({ cluster, pod }: Judgement, pool: Pool): boolean {
  const { taints, windows } = poolTraits(cluster, pool);
  const wantsWindows =
    pod.spec.os?.name === "windows" || Object.values(pod.spec.nodeSelector ?? {}).includes("windows");
  return (!windows || wantsWindows) && taints.every((taint) => tolerates(pod.spec.tolerations, taint));
}

const openNearVolumes: Clue = (pools, judgement) =>
  claimNames(judgement.pod).length === 0
    ? []
    : pools.filter((pool) => isOpenTo(judgement, pool) && reachesVolumes(judgement, pool));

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
  return (pools, judgement) => (pools.some((pool) => isOpenTo(judgement, pool)) ? [] : clue(pools, judgement));
}

const RESERVATION: TaintKind[] = ["dedicated", "spot", "hardware", "system", "control-plane"];

const leastReserved: Clue = (pools, { cluster }) =>
  lowest(pools, (pool) =>
    sumBy(poolTraits(cluster, pool).taints, (taint) => 1 + RESERVATION.indexOf(taintKind(taint))),
  );

function lowest(pools: readonly Pool[], cost: (pool: Pool) => number): Pool[] {
  const costs = pools.map(cost);
  const least = Math.min(...costs);
  return pools.filter((_, index) => costs[index] === least);
}

/** How far a pool is from taking the pod. Being full is a smaller matter than never fitting. */
function distance(judgement: Judgement, pool: Pool): number {
  const weight = ({ reason }: Finding): number => (reason.code === "insufficient" && !reason.tooSmall ? 1 : 3);
  return sumBy(
    poolFindings(judgement, pool),
    (finding) => (weight(finding) * finding.nodes.length) / pool.nodes.length,
  );
}

/** Strongest first. */
const CLUES: Clue[] = [
  selected,
  partlySelected,
  holdsLocalVolume,
  equipped,
  toleratedByName(["dedicated"]),
  openNearVolumes,
  withSiblings,
  toleratedByName(["system", "control-plane", "spot", "hardware"]),
  (pools, judgement) => pools.filter((pool) => advertisesDevices(judgement, pool)),
  (pools, judgement) => pools.filter((pool) => isOpenTo(judgement, pool)),
  whenAllReserved(namedByOwner),
  whenAllReserved(withNeighbours),
  leastReserved,
  (pools, judgement) =>
    judgement.verdict === "fits"
      ? pools.filter(({ nodes }) => nodes.some((node) => judgement.outcome(node) === "pass"))
      : [],
  (pools, judgement) => lowest(pools, (pool) => distance(judgement, pool)),
];

function followClues(judgement: Judgement): Pool | undefined {
  let { pools } = judgement.cluster;
  for (const clue of CLUES) {
    const kept = pools.length > 1 ? clue(pools, judgement) : [];
    if (kept.length > 0) pools = kept;
  }
  return maxBy(pools, ({ nodes }) => nodes.length);
}

/** The pool that the pod was evidently meant for. Undefined only in a cluster without nodes. */
export function intendedPool(judgement: Judgement): Pool | undefined {
  return once(judgement, intendedPool, () => followClues(asMeant(judgement)));
}
