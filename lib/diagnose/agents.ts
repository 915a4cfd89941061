import { maxBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { podsOf } from "@/lib/cluster/ownership";
import { containerStatuses, isPending, podCondition } from "@/lib/k8s/pods";
import { formatRequirement, matchesRequirement, selectsNode } from "@/lib/k8s/selectors";
import { forbidsScheduling, tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { DaemonSet } from "@/lib/k8s/types/workload";
import type { Agent } from "./cause";
import { nodeRequirements } from "./near-misses/labels";

export function nameAndImages({ metadata, spec }: Agent["workload"]): string {
  return [metadata.name, ...spec.template.spec.containers.map(({ image }) => image)].join(" ").toLowerCase();
}

function waitingReason(pod: Pod): string | undefined {
  return containerStatuses(pod).find(({ state }) => state?.waiting?.reason)?.state?.waiting?.reason;
}

function agentOn(cluster: Cluster, daemonSet: DaemonSet, node: NodeInfo): Agent {
  const { spec } = daemonSet.spec.template;
  const pods = podsOf(cluster, daemonSet);
  const pod = pods.find((each) => each.spec.nodeName === node.name);
  // Its controller adds tolerations for the taints that Kubernetes itself sets.
  const blocks = (taint: Taint): boolean =>
    forbidsScheduling(taint) && !taint.key.startsWith("node.kubernetes.io/") && !tolerates(spec.tolerations, taint);
  const untolerated = pod ? [] : node.taints.filter(blocks);
  if (!pod && !selectsNode(spec, node)) {
    const unmet = nodeRequirements(spec).find((requirement) => !matchesRequirement(requirement, node.labels));
    return { workload: daemonSet, state: "not-selected", untolerated, unmet: unmet && formatRequirement(unmet) };
  }
  if (untolerated.length > 0) return { workload: daemonSet, state: "untolerated", untolerated };
  const isUnready = pod && !isPending(pod) && podCondition(pod, "Ready")?.status === "False";
  const waiting = (pod && waitingReason(pod)) ?? (isUnready ? "NotReady" : undefined);
  return {
    workload: daemonSet,
    state: pod && !waiting && !isPending(pod) ? "running" : "not-running",
    untolerated,
    waiting,
  };
}

const CLOSENESS: Agent["state"][] = ["not-selected", "untolerated", "not-running", "running"];

/** Providers ship one DaemonSet per kind of machine. The one that comes closest to running is this node's. */
function findAgent(cluster: Cluster, node: NodeInfo, patterns: RegExp[]): Agent | undefined {
  const find = (): Agent | undefined => {
    const named = cluster.list("DaemonSet").filter((each) => patterns.every((test) => test.test(nameAndImages(each))));
    const agents = named.map((daemonSet) => agentOn(cluster, daemonSet, node));
    return maxBy(agents, ({ state }) => CLOSENESS.indexOf(state));
  };
  return cluster.memo(`agent ${patterns} on ${node.name}`, find);
}

const FILLER = /^(com|io|ai|org|net|k8s|kubernetes|node|aws|amazon|amazonaws|cloud|google|csi|readiness)$/;

function vendorPattern(words: string[]): RegExp | undefined {
  const specific = words.filter((word) => /^[a-z0-9]{3,}$/.test(word) && !FILLER.test(word));
  return specific.length > 0 ? new RegExp(specific.join("|")) : undefined;
}

export const DEVICE_PLUGIN = /device-?plugin|gpu-plugin/;

/** The device plugin that would advertise a resource such as `nvidia.com/gpu`, found by its name and image. */
export function devicePlugin(cluster: Cluster, resource: string, node: NodeInfo): Agent | undefined {
  const [domain = "", name = ""] = resource.toLowerCase().split("/");
  const vendor = vendorPattern(domain.split(".").filter((word) => word !== "gpu")) ?? vendorPattern(name.split(/\W/));
  return vendor && findAgent(cluster, node, [vendor, DEVICE_PLUGIN]);
}

export const CLOUD_MANAGER = /cloud-controller|cloud-provider|\bccm\b|vsphere-cpi/;

/** One replica anywhere initialises every node, so it is judged on the node that suits it best. */
function cloudManager(cluster: Cluster): Agent | undefined {
  const [workload] = [...cluster.list("DaemonSet"), ...cluster.list("Deployment")].filter((each) =>
    CLOUD_MANAGER.test(nameAndImages(each)),
  );
  if (!workload) return undefined;
  const { spec } = workload.spec.template;
  const placed = podsOf(cluster, workload).find((pod) => pod.spec.nodeName);
  if (placed) {
    const waiting = waitingReason(placed);
    return { workload, state: waiting || isPending(placed) ? "not-running" : "running", untolerated: [], waiting };
  }
  const obstacles = cluster.nodes
    .filter((node) => selectsNode(spec, node))
    .map(({ taints }) => taints.filter((taint) => forbidsScheduling(taint) && !tolerates(spec.tolerations, taint)));
  const untolerated = maxBy(obstacles, ({ length }) => -length);
  if (!untolerated) return { workload, state: "not-selected", untolerated: [] };
  return { workload, state: untolerated.length > 0 ? "untolerated" : "not-running", untolerated };
}

/** The agent that lifts a startup taint such as `node.cilium.io/agent-not-ready`. */
export function startupAgent(cluster: Cluster, { key }: Taint, node: NodeInfo): Agent | undefined {
  if (key === "node.cloudprovider.kubernetes.io/uninitialized") {
    return findAgent(cluster, node, [/cloud-node-manager/]) ?? cluster.memo(cloudManager, () => cloudManager(cluster));
  }
  const vendor = key.endsWith("-not-ready") ? vendorPattern(key.split("/")[0]?.split(".") ?? []) : undefined;
  return vendor && findAgent(cluster, node, [vendor]);
}

/** The node plugin of a CSI driver such as `ebs.csi.aws.com`. */
export function storageAgent(cluster: Cluster, driver: string, node: NodeInfo): Agent | undefined {
  const vendor = vendorPattern(driver.toLowerCase().split("."));
  return vendor && findAgent(cluster, node, [vendor, /csi/]);
}

export function networkAgent(cluster: Cluster, node: NodeInfo): Agent | undefined {
  return findAgent(cluster, node, [
    /^(aws-node|calico-node|cilium|kube-flannel\S*|canal|weave-net|antrea-agent|kindnet|kube-router) /,
  ]);
}
