import { ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { taintKind } from "@/lib/cluster/taint-kinds";
import { labelValue, matchesValue, OS_LABEL } from "@/lib/k8s/selectors";
import { forbidsScheduling, formatTaint } from "@/lib/k8s/tolerations";
import type { Labels, Requirement } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import { mostDevicesIn } from "@/lib/scheduler/plugins/dynamic-resources/device-totals";

// Look-ups over all nodes. Each is made once per state of the nodes, and shared by all pods.

const NODES = ["Node"];

/** By key, then by value: how many bear that label. */
export type LabelCounts = ReadonlyMap<string, ReadonlyMap<string, number>>;

export function countLabels(bearers: Iterable<Labels | undefined>): LabelCounts {
  const counts = new Map<string, Map<string, number>>();
  for (const labels of bearers) {
    for (const [key, value] of Object.entries(labels ?? {})) {
      const values = ensure(counts, key, () => new Map<string, number>());
      values.set(value, (values.get(value) ?? 0) + 1);
    }
  }
  return counts;
}

export function nodeLabels(cluster: Cluster): LabelCounts {
  return cluster.memo(nodeLabels, () => countLabels(cluster.nodes.map(({ labels }) => labels)), NODES);
}

export function labelValues(cluster: Cluster, key: string): string[] {
  return [...(nodeLabels(cluster).get(key)?.keys() ?? [])].sort();
}

export function nodesMeeting(cluster: Cluster, requirement: Requirement & { source?: string }): readonly NodeInfo[] {
  const { key, operator, values, source } = requirement;
  const byName = source === "matchFields";
  const meets = ({ name, labels }: NodeInfo): boolean =>
    matchesValue(requirement, byName ? name : labelValue(labels, key));
  const id = `nodes meeting ${JSON.stringify([key, operator, values, byName])}`;
  return cluster.memo(id, () => cluster.nodes.filter(meets), NODES);
}

export function poolNames(cluster: Cluster, nodes: readonly NodeInfo[]): string[] {
  const names = new Set<string>();
  for (const node of nodes) names.add(cluster.poolOf(node).name);
  return [...names].sort();
}

export interface TaintedNodes {
  taint: Taint;
  nodes: NodeInfo[];
}

function reservingTaints(nodes: readonly NodeInfo[]): TaintedNodes[] {
  const byText = new Map<string, TaintedNodes>();
  for (const node of nodes) {
    for (const taint of node.taints.filter(forbidsScheduling)) {
      ensure(byText, formatTaint(taint), () => ({ taint, nodes: [] })).nodes.push(node);
    }
  }
  return [...byText.values()].filter(({ taint }) => taintKind(taint) !== "symptom");
}

/** Every taint that reserves some node on purpose. */
export function deliberateTaints(cluster: Cluster): TaintedNodes[] {
  return cluster.memo(deliberateTaints, () => reservingTaints(cluster.nodes), NODES);
}

export interface PoolTraits {
  /** The deliberate taints that all its nodes have. */
  taints: Taint[];
  windows: boolean;
  /** Its taints, labels or name speak of accelerators, whether or not any are advertised. */
  accelerated: boolean;
  /** The most that one of its nodes offers of each resource. */
  largest: ReadonlyMap<string, number>;
}

const ACCELERATOR = /gpu|nvidia|accelerator|\btpu\b|neuron|inferentia|gaudi|fpga/i;

function traitsOf({ name, nodes }: Pool): PoolTraits {
  const largest = new Map<string, number>();
  for (const node of nodes) {
    for (const resource of Object.keys(node.object.status?.allocatable ?? {})) {
      largest.set(resource, Math.max(largest.get(resource) ?? 0, node.allocatable(resource)));
    }
  }
  const shared = reservingTaints(nodes).filter((tainted) => tainted.nodes.length === nodes.length);
  const taints = shared.map(({ taint }) => taint);
  const labels = Object.entries(nodes[0]?.labels ?? {}).filter(([, value]) => value !== "false");
  return {
    taints,
    windows: nodes.every((node) => node.labels[OS_LABEL] === "windows"),
    accelerated: ACCELERATOR.test([name, ...taints.map(formatTaint), ...labels.flat()].join(" ")),
    largest,
  };
}

export function poolTraits(cluster: Cluster, pool: Pool): PoolTraits {
  const known = cluster.cache(poolTraits, () => new Map<Pool, PoolTraits>(), NODES);
  return ensure(known, pool, () => traitsOf(pool));
}

export function largestIn(cluster: Cluster, pool: Pool, resource: string): number {
  return Math.max(poolTraits(cluster, pool).largest.get(resource) ?? 0, mostDevicesIn(cluster, pool, resource));
}

export function largestAnywhere(cluster: Cluster, resource: string): number {
  const find = (): number => Math.max(0, ...cluster.pools.map((pool) => largestIn(cluster, pool, resource)));
  return cluster.memo(`largest ${resource}`, find);
}

/** One that a device plugin or an administrator must advertise, unlike cpu and memory. */
export function isExtendedResource(resource: string): boolean {
  return resource.includes("/");
}

/** Labels that the kubelet or the provider sets state facts, which setting them by hand does not make true. */
export function statesFact(key: string): boolean {
  return /kubernetes\.io\/|\.com\/|\.sh\/|^agentpool$/.test(key) && !key.startsWith("node-role.");
}
