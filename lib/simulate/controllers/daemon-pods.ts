import type { NodeInfo } from "@/lib/cluster/node-info";
import { requiredNodeAffinity, selectorByName, selectsNode } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Pod, PodSpec, Toleration } from "@/lib/k8s/types/pod";

const tolerate = (condition: string, effect: Toleration["effect"]): Toleration => ({
  key: `node.kubernetes.io/${condition}`,
  operator: "Exists",
  effect,
});

/** A DaemonSet's pods stay on, and come to, nodes that are cordoned or under pressure. */
export function withDaemonTolerations(spec: PodSpec): PodSpec {
  const pressures = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
  const added = [
    ...["not-ready", "unreachable"].map((condition) => tolerate(condition, "NoExecute")),
    ...[...pressures, ...(spec.hostNetwork ? ["network-unavailable"] : [])].map((each) => tolerate(each, "NoSchedule")),
  ];
  return { ...spec, tolerations: [...(spec.tolerations ?? []), ...added] };
}

/** Whether the controller makes a pod for this node. `spec` has the daemon tolerations. */
export function wantsDaemon(spec: PodSpec, node: NodeInfo): boolean {
  return (
    (spec.nodeName ?? node.name) === node.name &&
    selectsNode(spec, node) &&
    !firstUntolerated(spec.tolerations, node.taints)
  );
}

/** The controller replaces the required node affinity with one term that names the node. */
export function pinnedTo(spec: PodSpec, nodeName: string): PodSpec {
  const nodeAffinity = {
    ...spec.affinity?.nodeAffinity,
    requiredDuringSchedulingIgnoredDuringExecution: selectorByName([nodeName]),
  };
  return { ...spec, affinity: { ...spec.affinity, nodeAffinity } };
}

/** The one node that a pod is on, or that its affinity names. */
export function targetNodeName({ spec }: Pod): string | undefined {
  const [term, ...others] = requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [];
  const names = others.length === 0 ? term?.matchFields?.find(({ operator }) => operator === "In")?.values : undefined;
  return spec.nodeName ?? (names?.length === 1 ? names[0] : undefined);
}
