import type { Condition } from "./types/meta";
import type { ContainerStatus, Pod } from "./types/pod";

export const DEFAULT_SCHEDULER = "default-scheduler";

export function usesDefaultScheduler({ spec: { schedulerName = DEFAULT_SCHEDULER } }: Pod): boolean {
  return schedulerName === DEFAULT_SCHEDULER;
}

export function isFinished({ status }: Pod): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

const REJECTION_REASONS =
  /^(OutOf.*|NodeAffinity|NodePorts|NodeName|TaintToleration|UnexpectedAdmissionError|TopologyAffinityError|SMTAlignmentError|PodOSNotSupported|PodOSSelectorNodeLabelDoesNotMatch|SysctlForbidden|AppArmor|VolumeAttachmentLimitExceeded|ProviderFailed)$/;
/** `Evicted` and `NodeShutdown` also end pods that did run, so for those only the message tells. */
const REJECTION_MESSAGES = /^Pod was rejected|^(Pod )?The node had condition/;

/** The kubelet refused the pod before any container started. */
export function isRejected({ spec, status }: Pod): boolean {
  if (status?.phase !== "Failed" || !spec.nodeName) return false;
  return REJECTION_REASONS.test(status.reason ?? "") || REJECTION_MESSAGES.test(status.message ?? "");
}

export function isPending({ status }: Pod): boolean {
  return (status?.phase ?? "Pending") === "Pending";
}

export function isTerminating({ metadata }: Pod): boolean {
  return metadata.deletionTimestamp !== undefined;
}

export function priorityOf({ spec }: Pod): number {
  return spec.priority ?? 0;
}

export function podCondition({ status }: Pod, type: string): Condition | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** Init containers come first. */
export function containerStatuses({ status }: Pod): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

/** The pod as it was before it got a node. */
export function unbound(pod: Pod): Pod {
  const { nodeName: _, ...spec } = pod.spec;
  return { ...pod, spec, status: { phase: "Pending", resourceClaimStatuses: pod.status?.resourceClaimStatuses } };
}

export function boundTo(pod: Pod, nodeName: string): Pod {
  const status = { phase: "Running", resourceClaimStatuses: pod.status?.resourceClaimStatuses };
  return { ...pod, spec: { ...pod.spec, nodeName }, status };
}

/** The label by which a controller tells which of its templates made the pod. */
export function revisionHashOf({ metadata: { labels } }: Pod): string | undefined {
  return labels?.["pod-template-hash"] ?? labels?.["controller-revision-hash"];
}
