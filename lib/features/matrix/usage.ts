import { groupBy, sumBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { taintKind } from "@/lib/cluster/taint-kinds";
import { forbidsScheduling, formatTaint } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import { UNREACHABLE } from "@/lib/simulate/scale-up/node-plans";
import type { Column } from "./columns";

export interface Load {
  requested: number;
  allocatable: number;
}

export type LoadName = "cpu" | "memory" | "pods" | "gpus";

/** What a column's header shows. */
export interface ColumnUsage {
  id: string;
  /** Those that keep pods out on purpose, the most common first. */
  taints: { text: string; short: string; nodes: number }[];
  /** Nodes that are cordoned, not ready or under pressure. */
  outOfService: number;
  /** Absent when no node is reachable, or some pods were not read. */
  loads?: Record<LoadName, Load>;
}

const MOST_TAINTS = 6;
const GPU_RESOURCE = /\/(gpu|mig-|tpu$|neuron$|gaudi$)|^gpu\./;
const SAYS_NOTHING = /^(true|yes|present|exists|)$/i;

/** GPUs that a DRA driver offers, by node. */
function deviceLoads(cluster: Cluster): Map<string, Load> {
  const results = cluster.list("ResourceClaim").flatMap(({ status }) => status?.allocation?.devices?.results ?? []);
  const taken = new Set(results.map(({ driver, pool, device }) => `${driver} ${pool} ${device}`));
  const slices = cluster.list("ResourceSlice").filter(({ spec }) => spec.driver.includes("gpu"));
  const devices = slices.flatMap(({ spec }) =>
    (spec.devices ?? []).map(({ name, nodeName = spec.nodeName ?? "" }) => ({
      nodeName,
      id: `${spec.driver} ${spec.pool.name} ${name}`,
    })),
  );
  return new Map(
    [...groupBy(devices, ({ nodeName }) => nodeName)].map(([node, own]) => {
      const ids = unique(own.map(({ id }) => id));
      return [node, { allocatable: ids.length, requested: ids.filter((id) => taken.has(id)).length }];
    }),
  );
}

function total(loads: Load[]): Load {
  return {
    requested: sumBy(loads, ({ requested }) => requested),
    allocatable: sumBy(loads, ({ allocatable }) => allocatable),
  };
}

function loadOf(node: NodeInfo, resource: string): Load {
  return { requested: node.requested(resource), allocatable: node.allocatable(resource) };
}

/** A node may offer the same GPUs both as a resource and through DRA, so only one way is counted. */
export function gpusOf(cluster: Cluster, node: NodeInfo): Load {
  const resources = Object.keys(node.object.status?.allocatable ?? {}).filter((name) => GPU_RESOURCE.test(name));
  const advertised = total(resources.map((resource) => loadOf(node, resource)));
  const devices = cluster.memo(deviceLoads, () => deviceLoads(cluster), ["ResourceSlice", "ResourceClaim"]);
  return advertised.allocatable > 0 ? advertised : (devices.get(node.name) ?? advertised);
}

function shortTaint({ key, value = "" }: Taint): string {
  return SAYS_NOTHING.test(value) ? key.slice(key.lastIndexOf("/") + 1) : value;
}

export function usageOf(cluster: Cluster, { id, nodes }: Column): ColumnUsage {
  const isSymptom = (taint: Taint): boolean => taintKind(taint) === "symptom";
  const taints = nodes.flatMap((node) => node.taints.filter((taint) => forbidsScheduling(taint) && !isSymptom(taint)));
  // An unreachable node's room is of no use, and would make a full pool look empty.
  const reachable = nodes.filter((node) => !node.taints.some(({ key }) => key === UNREACHABLE));
  const load = (resource: string): Load => total(reachable.map((node) => loadOf(node, resource)));
  const gpus = total(reachable.map((node) => gpusOf(cluster, node)));
  const isKnown = reachable.length > 0 && !cluster.gap("Pod");
  return {
    id,
    taints: [...groupBy(taints, formatTaint)]
      .map(([text, same]) => ({ text, short: shortTaint(same[0] as Taint), nodes: same.length }))
      .sort((a, b) => b.nodes - a.nodes)
      .slice(0, MOST_TAINTS),
    outOfService: nodes.filter((node) => node.unschedulable || node.taints.some(isSymptom)).length,
    loads: isKnown ? { cpu: load("cpu"), memory: load("memory"), pods: load("pods"), gpus } : undefined,
  };
}
