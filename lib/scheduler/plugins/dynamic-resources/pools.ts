import { compareText, ensure, groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Features } from "@/lib/k8s/features";
import { matchesNodeSelector } from "@/lib/k8s/selectors";
import type { Device, NodeReach, ResourceSlice } from "@/lib/k8s/types/device";

export type PoolFault =
  | { type: "incomplete"; published: number; expected: number }
  /** `problem` is in the scheduler's words, such as "duplicate device name gpu-0". */
  | { type: "invalid"; problem: string };

/** One driver's pool of devices, as one node sees it. */
export interface DevicePool {
  /** `driver/name`. */
  id: string;
  driver: string;
  name: string;
  /** Those that reach the node, from one generation. */
  slices: ResourceSlice[];
  /** With the pool's other slices, which hold its counters and devices that draw on them. */
  allSlices: ResourceSlice[];
  fault?: PoolFault;
}

interface SliceIndex {
  /** Under "" are the slices that name no node. */
  byNode: Map<string, ResourceSlice[]>;
  byPool: Map<string, ResourceSlice[]>;
}

const SLICES = ["ResourceSlice"];

const poolId = ({ spec }: ResourceSlice): string => `${spec.driver}/${spec.pool.name}`;
const generationOf = ({ spec }: ResourceSlice): number => spec.pool.generation ?? 0;

function reaches({ nodeName, allNodes, nodeSelector }: NodeReach, node: NodeInfo): boolean {
  if (nodeName) return nodeName === node.name;
  return allNodes === true || (nodeSelector !== undefined && matchesNodeSelector(nodeSelector, node));
}

/** The devices that the node can use, of a slice that reaches it. */
export function devicesReaching({ spec }: ResourceSlice, node: NodeInfo): Device[] {
  return (spec.devices ?? []).filter((device) => !spec.perDeviceNodeSelection || reaches(device, node));
}

function sliceIndex(cluster: Cluster): SliceIndex {
  const build = (): SliceIndex => ({
    byNode: groupBy(cluster.list("ResourceSlice"), ({ spec }) => spec.nodeName ?? ""),
    byPool: groupBy(cluster.list("ResourceSlice"), poolId),
  });
  return cluster.memo(sliceIndex, build, SLICES);
}

/** Of every generation. */
export function slicesReaching(cluster: Cluster, node: NodeInfo): ResourceSlice[] {
  const { byNode } = sliceIndex(cluster);
  const shared = (byNode.get("") ?? []).filter(({ spec }) =>
    spec.perDeviceNodeSelection ? spec.devices?.some((device) => reaches(device, node)) : reaches(spec, node),
  );
  return [...(byNode.get(node.name) ?? []), ...shared];
}

function firstRepeated(names: string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

function counterProblem(slices: ResourceSlice[]): string | undefined {
  const sets = slices.flatMap(({ spec }) => spec.sharedCounters ?? []);
  const repeated = firstRepeated(sets.map(({ name }) => name));
  if (repeated !== undefined) return `duplicate counter set name ${repeated}`;
  const draws = slices.flatMap(({ spec }) => spec.devices ?? []).flatMap((device) => device.consumesCounters ?? []);
  for (const { counterSet, counters = {} } of draws) {
    const set = sets.find(({ name }) => name === counterSet);
    if (!set) return `counter set ${counterSet} not found`;
    const missing = Object.keys(counters).find((name) => !Object.hasOwn(set.counters ?? {}, name));
    if (missing !== undefined) return `counter ${missing} not found in counter set ${counterSet}`;
  }
  return undefined;
}

function faultOf(slices: ResourceSlice[], all: ResourceSlice[], features: Features): PoolFault | undefined {
  const expected = slices[0]?.spec.pool.resourceSliceCount ?? all.length;
  if (all.length !== expected) return { type: "incomplete", published: all.length, expected };
  const repeated = firstRepeated(slices.flatMap(({ spec }) => spec.devices ?? []).map(({ name }) => name));
  if (repeated !== undefined) return { type: "invalid", problem: `duplicate device name ${repeated}` };
  const problem = features.PoolsAreCheckedWhole && features.DRAPartitionableDevices && counterProblem(all);
  return problem ? { type: "invalid", problem } : undefined;
}

/** The pool that these slices show, or nothing if a newer generation of it has moved to other nodes. */
function poolOf(cluster: Cluster, visible: ResourceSlice[]): DevicePool | undefined {
  const generation = Math.max(...visible.map(generationOf));
  const isCurrent = (slice: ResourceSlice): boolean => generationOf(slice) === generation;
  const slices = visible.filter(isCurrent).sort((a, b) => compareText(a.metadata.name, b.metadata.name));
  const first = slices[0] as ResourceSlice;
  const { driver, pool } = first.spec;
  const looksElsewhere = cluster.features.PoolsAreCheckedWhole && slices.length !== pool.resourceSliceCount;
  const everywhere = looksElsewhere ? (sliceIndex(cluster).byPool.get(poolId(first)) ?? []) : slices;
  if (everywhere.some((slice) => generationOf(slice) > generation)) return undefined;
  const allSlices = everywhere.filter(isCurrent);
  const fault = faultOf(slices, allSlices, cluster.features);
  return { id: poolId(first), driver, name: pool.name, slices, allSlices, fault };
}

/** In 1.35 and 1.36, a slice of counters reaches every node, whatever node it names. */
function countersReachAll({
  PoolsAreCheckedWhole,
  DRAPartitionableDevices,
  CounterSlicesStayOnTheirNode,
}: Features): boolean {
  return Boolean(PoolsAreCheckedWhole && DRAPartitionableDevices && !CounterSlicesStayOnTheirNode);
}

/** Faulty pools that have counters. Where those reach every node, the fault shows even on nodes that have no device of the pool. */
function faultyPoolsWithCounters(cluster: Cluster): DevicePool[] {
  const find = (): DevicePool[] =>
    [...sliceIndex(cluster).byPool.values()].flatMap((slices) => {
      const counterSlices = slices.filter(({ spec }) => spec.sharedCounters);
      const pool = counterSlices.length > 0 ? poolOf(cluster, counterSlices) : undefined;
      return pool?.fault ? pool : [];
    });
  return cluster.memo(faultyPoolsWithCounters, find, SLICES);
}

function waitsForBinding({ slices }: DevicePool): number {
  return Number(slices.some(({ spec }) => spec.devices?.some(({ bindingConditions }) => bindingConditions)));
}

function gatherPools(cluster: Cluster, node: NodeInfo): DevicePool[] {
  const { features } = cluster;
  const isIgnored = ({ spec }: ResourceSlice): boolean =>
    features.DRAPartitionableDevices === false &&
    Boolean(spec.perDeviceNodeSelection || (spec.sharedCounters && features.PoolsAreCheckedWhole));
  const visible = groupBy(
    slicesReaching(cluster, node).filter((slice) => !isIgnored(slice)),
    poolId,
  );
  const pools = [...visible].flatMap(([id, slices]) => {
    const others = countersReachAll(features) ? (sliceIndex(cluster).byPool.get(id) ?? []) : [];
    const counterSlices = others.filter((slice) => slice.spec.sharedCounters && !slices.includes(slice));
    return poolOf(cluster, [...slices, ...counterSlices]) ?? [];
  });
  const distant = countersReachAll(features) ? faultyPoolsWithCounters(cluster) : [];
  return [...pools, ...distant.filter(({ id }) => !visible.has(id))].sort(
    (a, b) => waitsForBinding(a) - waitsForBinding(b) || compareText(a.driver, b.driver) || compareText(a.name, b.name),
  );
}

/** The pools that a node sees, in the order in which the scheduler tries them. */
export function poolsOf(cluster: Cluster, node: NodeInfo): DevicePool[] {
  const byNode = cluster.cache(poolsOf, () => new Map<string, DevicePool[]>(), ["ResourceSlice", "Node"]);
  return ensure(byNode, node.name, () => gatherPools(cluster, node));
}
