import { ensure } from "@/lib/base/collections";
import { jsonOf } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { boundTo } from "@/lib/k8s/pods";
import { HOSTNAME_LABEL } from "@/lib/k8s/selectors";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import { type FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import { frameworkOf, localOnly } from "@/lib/scheduler/framework";
import { isUnknown } from "@/lib/scheduler/unknowns";
import { POD_DEFAULT_KINDS } from "../admission/admit";
import { clusterOfNodes, daemonPods, isMirrorPod } from "./daemons";
import { nameKeys } from "./likeness";
import type { NodePlan } from "./node-plans";

/** A node as it is once it has joined: ready, with its DaemonSets' pods, and nothing else. */
export interface TemplateNode {
  /** A cluster of this node and its pods alone. */
  alone: Cluster;
  node: NodeInfo;
  /** What to put in a cluster for the node to be there. */
  objects: KubeObject[];
}

function nodeObject({ machine, labels, annotations, taints }: NodePlan, name: string): Node {
  const { sample, capacity, allocatable } = machine;
  const naming = [HOSTNAME_LABEL, ...(sample ? nameKeys(sample) : [])];
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, annotations, labels: { ...labels, ...Object.fromEntries(naming.map((key) => [key, name])) } },
    spec: { taints: [...taints] },
    status: {
      capacity,
      allocatable,
      conditions: [{ type: "Ready", status: "True" }],
      nodeInfo: sample?.object.status?.nodeInfo,
    },
  };
}

/** Storage drivers and devices announce themselves per node. */
function announcements(cluster: Cluster, sample: NodeInfo, name: string): KubeObject[] {
  const drivers = cluster.get("CSINode", sample.name);
  const slices = cluster
    .list("ResourceSlice")
    .filter(({ spec }) => spec.nodeName === sample.name)
    .map((slice) => ({
      ...slice,
      metadata: { name: `${name}-${slice.metadata.name}` },
      spec: { ...slice.spec, nodeName: name, pool: { ...slice.spec.pool, name: `${name}-${slice.spec.pool.name}` } },
    }));
  return [...(drivers ? [{ ...drivers, metadata: { name } }] : []), ...slices];
}

/** Static pods, and the pods of DaemonSets that were not read, are only known from a node that runs them. */
function podsToCopy(cluster: Cluster, sample: NodeInfo | undefined): Pod[] {
  const isUnread = (pod: Pod): boolean =>
    isDaemonPod(pod) && cluster.list("DaemonSet", pod.metadata.namespace).length === 0;
  return [...(sample?.pods ?? [])].filter((pod) => isMirrorPod(pod) || isUnread(pod));
}

/** What keeps a pod off the only node of a cluster, by the rules that need nothing but that node. */
export function localReasons(alone: Cluster, pod: Pod): FilterReason[] {
  const reasons = new FilterResult(alone, pod, localOnly(frameworkOf(alone, pod))).reasonsOn(alone.nodes);
  return reasons.filter(({ reason }) => !isUnknown(reason));
}

function copyOnto(pod: Pod, nodeName: string): Pod {
  return boundTo(
    { ...pod, metadata: { ...pod.metadata, uid: undefined, name: `${pod.metadata.name}-${nodeName}` } },
    nodeName,
  );
}

function withPods(cluster: Cluster, { machine: { sample } }: NodePlan, node: Node, pods: Iterable<Pod>): KubeObject[] {
  return [node, ...(sample ? announcements(cluster, sample, node.metadata.name) : []), ...pods];
}

export function templateNode(cluster: Cluster, plan: NodePlan, name: string): TemplateNode {
  const object = nodeObject(plan, name);
  const alone = clusterOfNodes(cluster, [object]);
  for (const pod of podsToCopy(cluster, plan.machine.sample)) alone.put(copyOnto(pod, name));
  for (const pod of daemonPods(cluster, alone)) {
    if (localReasons(alone, pod).length === 0) alone.put(boundTo(pod, name));
  }
  const node = alone.nodes[0] as NodeInfo;
  return { alone, node, objects: withPods(cluster, plan, object, node.pods) };
}

const descriptions = new WeakMap<NodePlan, string>();

const TEMPLATE_SOURCES = ["Node", "DaemonSet", "CSINode", "ResourceSlice", "DeviceClass", ...POD_DEFAULT_KINDS];

/** One template for all plans that are alike. Building one means admitting and filtering every DaemonSet's pod. */
export function sharedTemplate(cluster: Cluster, plan: NodePlan): TemplateNode {
  const { labels, annotations, taints, machine } = plan;
  const describe = (): string =>
    JSON.stringify([labels, annotations, taints, machine.allocatable, machine.capacity, machine.sample?.name]);
  const description = ensure(descriptions, plan, describe);
  // The pods that it copies are in the key. To depend on all pods would make every hypothesis build it again.
  const copied = podsToCopy(cluster, machine.sample).map(jsonOf).join();
  const templates = cluster.cache(sharedTemplate, () => new Map<string, TemplateNode>(), TEMPLATE_SOURCES);
  return ensure(templates, description + copied, () => templateNode(cluster, plan, "new-node"));
}

/** What to put in a cluster for one more node like the template's to be there. */
export function anotherNode(cluster: Cluster, plan: NodePlan, { node }: TemplateNode, name: string): KubeObject[] {
  const pods = [...node.pods].map((pod) => copyOnto(pod, name));
  return withPods(cluster, plan, nodeObject(plan, name), pods);
}
