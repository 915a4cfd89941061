import { compareText, sumBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { taintKind } from "@/lib/cluster/taint-kinds";
import { poolTraits } from "@/lib/diagnose/node-facts";
import { type Column, columnsOf } from "@/lib/features/matrix/columns";
import { podRequests, requestedBy } from "@/lib/k8s/requests";
import { labelValue } from "@/lib/k8s/selectors";
import { forbidsScheduling, formatTaint } from "@/lib/k8s/tolerations";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import { nodeDevices } from "@/lib/scheduler/plugins/dynamic-resources/node-devices";
import { isMirrorPod } from "@/lib/simulate/scale-up/daemons";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";
import { UNREACHABLE } from "@/lib/simulate/scale-up/node-plans";
import { at, DEVICES, isAccelerator, isGone } from "./amounts";
import { strandedOn } from "./stranded";
import type { Amounts, Band, Capacity, ClusterMap, Tile } from "./view";

/** CPU, memory, accelerators and pod slots, and any other resource that some pod requests. */
export function resourcesOf(cluster: Cluster, alsoAsked: Iterable<string> = []): string[] {
  const inUse = (): string[] => {
    const { nodes } = cluster;
    const offered = unique(nodes.flatMap(({ object }) => Object.keys(object.status?.allocatable ?? {})));
    const matters = (resource: string): boolean =>
      nodes.some((node) => (isAccelerator(resource) ? node.allocatable(resource) : node.requested(resource)) > 0);
    const hasDevices = nodes.some((node) => nodeDevices(cluster, node).length > 0);
    return [...offered.filter(matters).sort(compareText), ...(hasDevices ? [DEVICES] : [])];
  };
  const others = [...cluster.memo(resourcesOf, inUse), ...alsoAsked];
  return unique(["cpu", "memory", ...others.filter(isAccelerator), "pods", ...others]);
}

/** What these pods request together. */
export function amountsOf({ features }: Cluster, resources: readonly string[], pods: readonly Pod[]): Amounts {
  return resources.map((resource) => (resource === "pods" ? pods.length : requestedBy(pods, resource, features)));
}

/** The column of a node. Without a key, the columns are zones. */
export function columnOf(labels: Labels, key: string | undefined): string {
  return (key ? labelValue(labels, key) : zoneOf(labels)) ?? "";
}

function conditionOf({ unschedulable, taints }: NodeInfo): Tile["condition"] {
  if (taints.some(({ key }) => key === UNREACHABLE)) return "unreachable";
  if (unschedulable) return "cordoned";
  return taints.some((taint) => forbidsScheduling(taint) && taintKind(taint) === "symptom") ? "not ready" : undefined;
}

export function tileOf(cluster: Cluster, resources: readonly string[], node: NodeInfo, key?: string): Tile {
  const devices = resources.includes(DEVICES) ? nodeDevices(cluster, node) : [];
  const taken = sumBy(devices, ({ state, used }) => (state === "overlapped" ? 1 : used));
  return {
    name: node.name,
    column: columnOf(node.labels, key),
    allocatable: resources.map((resource) => (resource === DEVICES ? devices.length : node.allocatable(resource))),
    requested: resources.map((resource) => (resource === DEVICES ? taken : node.requested(resource))),
    condition: conditionOf(node),
    devices: devices.length > 0 ? devices.map(({ state, used, group }) => ({ state, used, group })) : undefined,
  };
}

/** The different requests among the pods that a scheduler placed on these nodes by choice. */
function podSizes(cluster: Cluster, resources: readonly string[], nodes: readonly NodeInfo[]): Amounts[] {
  const samples = new Map<unknown, Pod>();
  for (const { pods } of nodes) {
    for (const pod of pods)
      if (!isDaemonPod(pod) && !isMirrorPod(pod)) samples.set(podRequests(pod, cluster.features), pod);
  }
  const sizes = [...samples.values()].map((pod) => amountsOf(cluster, resources, [pod]));
  return [...new Map(sizes.map((size) => [size.join(), size])).values()];
}

/** Beyond this, single pods are too small to see and too many to send. */
const MOST_NODES_WITH_PODS = 200;

export function podAmounts(cluster: Cluster, resources: readonly string[], pods: Iterable<Pod>): Tile["pods"] {
  if (cluster.nodes.length > MOST_NODES_WITH_PODS) return undefined;
  return [...pods].map((pod) => amountsOf(cluster, resources, [pod]));
}

function bandOf(cluster: Cluster, resources: readonly string[], column: Column, key: string | undefined): Band {
  const { name, nodes, pool, scalable } = column;
  const sizes = podSizes(cluster, resources, nodes);
  const tiles = nodes.map((node): Tile => {
    const tile = { ...tileOf(cluster, resources, node, key), pods: podAmounts(cluster, resources, node.pods) };
    // Without all pods, what looks free may not be.
    return cluster.gap("Pod") ? tile : Object.assign(tile, strandedOn(resources, tile, sizes));
  });
  const present = tiles.filter((tile) => !isGone(tile));
  const sum = (field: keyof Capacity): Amounts =>
    resources.map((_, slot) => sumBy(present, (tile) => at(tile[field], slot)));
  return {
    name,
    taints: pool ? poolTraits(cluster, pool).taints.map(formatTaint) : [],
    canGrow: scalable !== undefined,
    allocatable: sum("allocatable"),
    requested: sum("requested"),
    stranded: sum("stranded"),
    tiles,
  };
}

/** Every pool and node, apart from any workload. */
export function capacityMap(cluster: Cluster, resources: string[], key?: string): ClusterMap {
  const bands = columnsOf(cluster).map((pool) => bandOf(cluster, resources, pool, key));
  const names = unique(bands.flatMap(({ tiles }) => tiles.map(({ column }) => column)));
  return { resources, columns: names.map((name) => ({ name })), bands, lacksPods: cluster.gap("Pod") !== undefined };
}
