import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { FARGATE, type NodePlatform, platformOf, virtualPlatformOf } from "@/lib/cluster/platform-taints";
import { tolerates } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import { type Blockage, scopeOf } from "../blockage";
import type { CauseOf } from "../cause";
import { latestEvent, schedulerSaid } from "../events";

const COMPUTE_TYPE = "eks.amazonaws.com/compute-type";
const FARGATE_SCHEDULER = "fargate-scheduler";

/** The platform whose node this is, if no toleration, priority or smaller request gets this pod onto it. */
export function platformClosedTo(pod: Pod, node: NodeInfo): NodePlatform | undefined {
  const virtual = virtualPlatformOf(node);
  // A Fargate node is made for one pod, and takes no other even if that one tolerates its taint.
  if (virtual && (isDaemonPod(pod) || virtual.virtualLabel?.[0] === COMPUTE_TYPE)) return virtual;
  const untolerated = node.taints.filter((taint) => !tolerates(pod.spec.tolerations, taint));
  return untolerated.map(platformOf).find((platform) => platform && !platform.byToleration);
}

function optOutOf({ metadata }: Pod): string | undefined {
  return metadata.annotations?.[COMPUTE_TYPE] === "ec2" ? COMPUTE_TYPE : undefined;
}

/** All the nodes that are left to the pod belong to such a platform, so their other reasons are beside the point. */
export function platformNode(blockage: Blockage): CauseOf<"platform-node"> | undefined {
  const { pod, nodes } = blockage;
  const platform = nodes[0] && platformClosedTo(pod, nodes[0]);
  if (!platform || !nodes.every((node) => platformClosedTo(pod, node))) return undefined;
  const agent = isDaemonPod(pod);
  return { code: "platform-node", scope: scopeOf(blockage, { nodes }), platform, agent, optedOut: optOutOf(pod) };
}

/** Fargate has no node until it has taken a pod, so this looks only at the pod. */
export function leftToFargate(cluster: Cluster, pod: Pod): CauseOf<"platform-node"> | undefined {
  const cause = { code: "platform-node", platform: FARGATE, agent: false } as const;
  if (pod.spec.schedulerName === FARGATE_SCHEDULER)
    return { ...cause, said: latestEvent(cluster, [pod], ["FailedScheduling"])?.message ?? schedulerSaid(pod) ?? "" };
  const optedOut = optOutOf(pod);
  return optedOut && cluster.nodes.length === 0 && !cluster.gap("Node") ? { ...cause, optedOut } : undefined;
}
