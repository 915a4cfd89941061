import { type Cluster, newCluster, type WritableCluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import { BUILT_IN_KINDS } from "@/lib/k8s/kinds";
import { priorityOf } from "@/lib/k8s/pods";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import { admit } from "../admission/admit";
import { desiredPods } from "../controllers/desired-pods";

/** The API's copy of a pod that a kubelet runs from a file. */
export function isMirrorPod(pod: Pod): boolean {
  return pod.metadata.annotations?.["kubernetes.io/config.mirror"] !== undefined || controllerRef(pod)?.kind === "Node";
}

/** A cluster of these nodes alone, where a question about them costs nothing for the size of the real one. */
export function clusterOfNodes(cluster: Cluster, nodes: readonly Node[]): WritableCluster {
  const { featureGates, schedulerConfig } = cluster.options;
  const small = newCluster({ version: cluster.version.text, featureGates, schedulerConfig });
  for (const kind of Object.keys(BUILT_IN_KINDS)) small.setCoverage(kind, "all");
  for (const object of [...nodes, ...cluster.list("DeviceClass")]) small.put(object);
  return small;
}

/** The pods that the cluster's DaemonSets want on the nodes of `small`, the most important first. */
export function daemonPods(cluster: Cluster, small: Cluster): Pod[] {
  return cluster
    .list("DaemonSet")
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .flatMap((daemonSet) => desiredPods(small, daemonSet))
    .map((pod) => admit(cluster, pod).pod)
    .sort((a, b) => priorityOf(b) - priorityOf(a));
}
