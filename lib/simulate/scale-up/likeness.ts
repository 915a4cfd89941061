import { groupBy, maxBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { lastingTaints } from "@/lib/cluster/pools/likeness";
import { amountOf } from "@/lib/k8s/quantity";
import { INSTANCE_TYPE_LABEL, REGION_LABEL, ZONE_LABEL } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Node, Taint } from "@/lib/k8s/types/node";
import { BETA_ZONE_LABEL } from "@/lib/scheduler/volumes/in-tree";

// What a new node would share with the nodes that are there. What was done to one of them by hand is left out.

export function zoneOf(labels: Labels): string | undefined {
  return labels[ZONE_LABEL] ?? labels[BETA_ZONE_LABEL];
}

/** The resource `nodes` counts the node itself. */
export function capacityOf({ status }: Node, resource: string): number {
  return resource === "nodes" ? 1 : amountOf(resource, (status?.capacity ?? status?.allocatable)?.[resource]);
}

function machineOf(node: NodeInfo): string {
  const { labels } = node;
  const size = [node.allocatable("cpu"), Math.round(node.allocatable("memory") / 2 ** 30)];
  return JSON.stringify([labels[INSTANCE_TYPE_LABEL], labels["kubernetes.io/os"], labels["kubernetes.io/arch"], size]);
}

/** Nodes by kind of machine, the commonest first. */
export function byMachine(nodes: readonly NodeInfo[]): NodeInfo[][] {
  return [...groupBy(nodes, machineOf).values()].sort((a, b) => b.length - a.length);
}

export function usualTaints(nodes: readonly NodeInfo[]): Taint[] {
  const alike = [...groupBy(nodes.flatMap(lastingTaints), formatTaint).values()];
  return alike.flatMap((taints) => (taints.length * 2 > nodes.length ? taints.slice(0, 1) : []));
}

/** The keys that most of these nodes have, each with its commonest value. */
export function usualLabels(nodes: readonly NodeInfo[]): Labels {
  const entries = nodes.flatMap(({ labels }) => Object.entries(labels));
  const usual = [...groupBy(entries, ([key]) => key).values()].filter((pairs) => pairs.length * 2 > nodes.length);
  const commonest = (pairs: [string, string][]): [string, string][] =>
    maxBy(groupBy(pairs, ([, value]) => value).values(), ({ length }) => length) ?? [];
  return Object.fromEntries(usual.flatMap((pairs) => commonest(pairs).slice(0, 1)));
}

// Storage drivers, among others, repeat a node's name or zone under keys of their own.

export function nameKeys({ name, labels }: NodeInfo): string[] {
  return Object.keys(labels).filter((key) => labels[key] === name && /(host|node)-?(name|id)?$/i.test(key));
}

export function zoneKeys(labels: Labels): string[] {
  return Object.keys(labels).filter((key) => labels[key] === zoneOf(labels) && /zone|\baz$/i.test(key));
}

export function nodesByZone(cluster: Cluster): Map<string | undefined, NodeInfo[]> {
  return cluster.memo(nodesByZone, () => groupBy(cluster.nodes, ({ labels }) => zoneOf(labels)), ["Node"]);
}

/** Every label that follows from a node's zone. */
export function zoneLabels(cluster: Cluster, zone: string, sample: NodeInfo | undefined): Labels {
  const resident = nodesByZone(cluster).get(zone)?.[0];
  const { labels = {} } = sample ?? resident ?? cluster.nodes[0] ?? {};
  const keys = [ZONE_LABEL, ...zoneKeys(labels)];
  const inherited = [REGION_LABEL, "topology.k8s.aws/zone-id"].flatMap((key) => {
    const value = resident?.labels[key];
    return value ? [[key, value]] : [];
  });
  return Object.fromEntries([...inherited, ...keys.map((key) => [key, zone])]);
}
