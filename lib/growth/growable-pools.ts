import { compareText, groupBy, unique } from "@/lib/k8s/collections";
import type { Cluster } from "@/lib/model/cluster";
import { AMENDMENT_KIND, amended } from "./amendments";
import { autoscalerGroups } from "./groups/autoscaler";
import { KARPENTER_KINDS, karpenterGroups } from "./groups/karpenter";
import { MACHINE_KINDS, machineSetGroups } from "./groups/machine-sets";
import type { Manager, NodeGroup } from "./node-group";

/** A pool that something in the cluster adds nodes to. It may have none now. */
export interface GrowablePool {
  /** Equal to the `Pool`'s name when it has nodes. */
  name: string;
  manager: Manager;
  /** Usually one. GKE has one per zone. */
  groups: NodeGroup[];
}

export const GROWTH_SOURCES = ["Node", "ConfigMap", AMENDMENT_KIND, ...KARPENTER_KINDS, ...MACHINE_KINDS];

function nodeGroups(cluster: Cluster): NodeGroup[] {
  const statuses = new Map(autoscalerGroups(cluster).map((group) => [group.id, group]));
  // The autoscaler reports on machine sets too, and only it knows of their back-off.
  const sets = machineSetGroups(cluster).map((set) => ({ ...set, backoff: statuses.get(set.id)?.backoff }));
  for (const { id } of sets) statuses.delete(id);
  return [...karpenterGroups(cluster), ...sets, ...statuses.values()].flatMap((group) => amended(cluster, group));
}

function poolNames(cluster: Cluster, { name, nodes, lookalikes = [] }: NodeGroup): string[] {
  const names = unique((nodes.length > 0 ? nodes : lookalikes).map((node) => cluster.poolOf(node).name));
  return names.length > 0 ? names : [name];
}

function findGrowablePools(cluster: Cluster): GrowablePool[] {
  const entries = nodeGroups(cluster).flatMap((group) => poolNames(cluster, group).map((name) => ({ name, group })));
  return [...groupBy(entries, ({ name }) => name)]
    .map(([name, members]) => {
      const groups = members.map(({ group }) => group);
      return { name, manager: (groups[0] as NodeGroup).manager, groups };
    })
    .sort((a, b) => compareText(a.name, b.name));
}

export function growablePools(cluster: Cluster): GrowablePool[] {
  return cluster.memo(growablePools, () => findGrowablePools(cluster), GROWTH_SOURCES);
}
