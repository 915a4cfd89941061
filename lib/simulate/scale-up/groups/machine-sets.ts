import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { controllerRef } from "@/lib/cluster/ownership";
import { OPENSHIFT_MACHINE, openShiftSetOf, ownerByName } from "@/lib/cluster/pools/marks";
import { refOf } from "@/lib/k8s/kinds";
import { isQuantity } from "@/lib/k8s/quantity";
import { parseTaint } from "@/lib/k8s/taint-text";
import type { CustomResource, Labels, ResourceList } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import type { Blueprint, Limit, NodeGroup } from "../node-group";

interface MachineSet extends CustomResource {
  spec?: {
    replicas?: number;
    clusterName?: string;
    template?: {
      metadata?: { labels?: Labels };
      spec?: { metadata?: { labels?: Labels }; taints?: Taint[]; failureDomain?: string };
    };
  };
  status?: { readyReplicas?: number };
}

const OPENSHIFT_SET = "MachineSet.machine.openshift.io";
const CLUSTER_API_SET = "MachineSet.cluster.x-k8s.io";
const CLUSTER_API_KINDS = ["MachineDeployment.cluster.x-k8s.io", "MachinePool.cluster.x-k8s.io", CLUSTER_API_SET];
export const MACHINE_KINDS = [...CLUSTER_API_KINDS, OPENSHIFT_SET, OPENSHIFT_MACHINE];

const HINT = "capacity.cluster-autoscaler.kubernetes.io/";
const RANCHER = "cluster.provisioning.cattle.io/autoscaler-";
const OPENSHIFT = "machine.openshift.io/";
const MAX_SIZE_KEYS = [
  "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size",
  `${OPENSHIFT}cluster-api-autoscaler-node-group-max-size`,
  `${RANCHER}max-size`,
];
/** Cluster API copies only these of a Machine's labels to its node. */
const REACHES_NODE =
  /^(node-role\.kubernetes\.io|([^/]+\.)?(node-restriction\.kubernetes\.io|node\.cluster\.x-k8s\.io))(\/|$)/;

function limitOf({ metadata: { annotations = {} }, spec }: MachineSet, nodeCount: number): Limit {
  const used = Math.max(spec?.replicas ?? 0, nodeCount);
  const key = MAX_SIZE_KEYS.find((candidate) => /^\d+$/.test(annotations[candidate] ?? ""));
  return key
    ? { resource: "nodes", limit: Number(annotations[key]), used, path: ["metadata", "annotations", key] }
    : { resource: "nodes", limit: used, used, path: ["spec", "replicas"], fixed: true };
}

function hintedCapacity(notes: Labels): ResourceList | undefined {
  const hinted = {
    cpu: notes[`${HINT}cpu`] ?? notes[`${OPENSHIFT}vCPU`] ?? notes[`${RANCHER}resource-cpu`],
    memory: notes[`${HINT}memory`] ?? notes[`${RANCHER}resource-memory`] ?? `${notes[`${OPENSHIFT}memoryMb`]}Mi`,
    "ephemeral-storage": notes[`${HINT}ephemeral-disk`] ?? notes[`${RANCHER}resource-ephemeral-storage`],
    pods: notes[`${HINT}maxPods`] ?? notes[`${OPENSHIFT}maxPods`] ?? "110",
    [notes[`${HINT}gpu-type`] ?? "nvidia.com/gpu"]: notes[`${HINT}gpu-count`] ?? notes[`${OPENSHIFT}GPU`],
  };
  const capacity = Object.fromEntries(
    Object.entries(hinted).filter((entry): entry is [string, string] => isQuantity(entry[1] ?? "")),
  );
  return capacity.cpu && capacity.memory ? capacity : undefined;
}

function blueprintOf({ metadata: { annotations = {} }, spec }: MachineSet): Blueprint {
  const hints = (name: string): string[] => annotations[HINT + name]?.split(",").map((item) => item.trim()) ?? [];
  const { metadata, spec: machine } = spec?.template ?? {};
  const propagated = Object.entries(metadata?.labels ?? {}).filter(([key]) => REACHES_NODE.test(key));
  const hintedLabels = hints("labels").flatMap((pair) => (pair.includes("=") ? [pair.split("=")] : []));
  const taints = [...(machine?.taints ?? []), ...hints("taints").flatMap((text) => parseTaint(text) ?? [])];
  return {
    labels: { ...Object.fromEntries(propagated), ...machine?.metadata?.labels, ...Object.fromEntries(hintedLabels) },
    taints: [...new Map(taints.map((taint) => [`${taint.key}:${taint.effect}`, taint])).values()],
    capacity: hintedCapacity(annotations),
  };
}

function groupOf(set: MachineSet, nodes: readonly NodeInfo[]): NodeGroup {
  const { name, namespace } = set.metadata;
  const source = refOf(set);
  return {
    name,
    id: `${set.kind}/${namespace}/${name}`,
    manager: source.kind === OPENSHIFT_SET ? "openshift" : "cluster-api",
    source,
    nodes,
    limits: [limitOf(set, nodes.length)],
    blueprint: blueprintOf(set),
    zone: set.spec?.template?.spec?.failureDomain,
  };
}

function clusterApiGroups(cluster: Cluster): NodeGroup[] {
  const all: MachineSet[] = CLUSTER_API_KINDS.flatMap((kind) => cluster.list(kind));
  if (all.length === 0) return [];
  const makers = new Map(all.map((set) => [set.metadata.name, deploymentOf(set) ?? set.metadata.name]));
  const members = groupBy(cluster.nodes, ({ labels, object }) => {
    const owner = object.metadata.annotations?.["cluster.x-k8s.io/owner-name"];
    const named = labels["cluster.x-k8s.io/deployment-name"] ?? labels["cluster.x-k8s.io/pool-name"];
    return named ?? (owner && (makers.get(owner) ?? ownerByName(owner)));
  });
  const ours = cluster.nodes.flatMap(
    ({ object }) => object.metadata.annotations?.["cluster.x-k8s.io/cluster-name"] ?? [],
  );
  return all.flatMap((set) => {
    const nodes = members.get(set.metadata.name) ?? [];
    // A management cluster also holds the machines of the clusters that it manages.
    const isForeign =
      (ours.length > 0 && set.spec?.clusterName !== undefined && !ours.includes(set.spec.clusterName)) ||
      (nodes.length === 0 && (set.status?.readyReplicas ?? 0) > 0);
    return isForeign || deploymentOf(set) ? [] : [groupOf(set, nodes)];
  });
}

function deploymentOf(set: MachineSet): string | undefined {
  const owner = controllerRef(set);
  return owner?.kind === "MachineDeployment" ? owner.name : undefined;
}

export function machineSetGroups(cluster: Cluster): NodeGroup[] {
  const sets: MachineSet[] = cluster.list(OPENSHIFT_SET);
  const members = groupBy(sets.length > 0 ? cluster.nodes : [], (node) => openShiftSetOf(cluster, node));
  return [...sets.map((set) => groupOf(set, members.get(set.metadata.name) ?? [])), ...clusterApiGroups(cluster)];
}
