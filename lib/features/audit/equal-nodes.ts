import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { rowOfPod } from "@/lib/features/matrix/row-id";
import { usesStorage } from "@/lib/k8s/claims";
import { HOSTNAME_LABEL } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import { isReady } from "@/lib/simulate/changes/running";

/** Replicas of one revision are interchangeable, unless they have an ordinal, a claim or a device of their own. */
export function podKey(cluster: Cluster, pod: Pod): string {
  const { name, namespace, ownerReferences: [owner] = [] } = pod.metadata;
  const isOwn = owner?.kind === "StatefulSet" || usesStorage(pod.spec) || pod.spec.resourceClaims;
  if (owner?.kind === "Node") return owner.kind;
  return isOwn ? `${namespace}/${name}` : `${rowOfPod(cluster, pod)} ${owner?.name} ${isReady(cluster, pod)}`;
}

function nodeKey(cluster: Cluster, { name, labels, taints, unschedulable, object, pods }: NodeInfo): string {
  const shared = Object.entries(labels).filter(([key, value]) => key !== HOSTNAME_LABEL && value !== name);
  const held = [...pods].map((pod) => podKey(cluster, pod)).sort();
  return JSON.stringify([shared, taints, unschedulable, object.status?.allocatable, held]);
}

/** The names of nodes that differ only in name, in groups. A failure is played for one node of each group. */
export function equalNodes(cluster: Cluster, nodes: readonly NodeInfo[]): [string, ...string[]][] {
  const groups = groupBy(nodes, (node) => nodeKey(cluster, node));
  return [...groups.values()].map((alike) => alike.map(({ name }) => name) as [string, ...string[]]);
}
