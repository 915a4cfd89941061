import { ensure, groupBy, sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Places } from "@/lib/fix/plan/node-pool";
import { usesStorage } from "@/lib/k8s/claims";
import { requestedBy } from "@/lib/k8s/requests";
import { selectsNode } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { drainablePods } from "@/lib/simulate/changes/node-changes";
import { followsOthers } from "@/lib/simulate/order";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";

/** Nodes to add to one pool, the same number in each zone. */
export interface ZoneEstimate {
  pool: Pool;
  places: Places;
}

/** Pods do not pack perfectly. */
const USABLE_SHARE = 0.95;

function estimate(cluster: Cluster, spec: PodSpec): ZoneEstimate | undefined {
  const usable = cluster.nodes.filter(
    (node) => selectsNode(spec, node) && !firstUntolerated(spec.tolerations, node.taints),
  );
  const byZone = groupBy(usable, ({ labels }) => zoneOf(labels));
  const zones = [...byZone.keys()].flatMap((zone) => zone ?? []);
  const [largest] = [...groupBy(usable, (node) => cluster.poolOf(node))].sort(([, a], [, b]) => b.length - a.length);
  if (!largest || zones.length < 2) return undefined;
  const [pool, members] = largest;
  const needs = ["cpu", "memory"].map((resource) => {
    const movable = (node: NodeInfo): number => requestedBy(drainablePods(node), resource, cluster.features);
    const room = (node: NodeInfo): number => USABLE_SHARE * (node.free(resource) + movable(node));
    const rooms = [...byZone.values()].map((nodes) => sumBy(nodes, room));
    const lacking = sumBy(usable, movable) - (sumBy(rooms, Number) - Math.max(...rooms));
    return Math.ceil(lacking / (sumBy(members, room) / members.length) / (zones.length - 1));
  });
  const perZone = Math.max(...needs);
  if (perZone <= 0 || !Number.isFinite(perZone)) return undefined;
  return { pool, places: zones.sort().map((zone) => [zone, perZone]) };
}

/**
 * By arithmetic alone, the nodes with which the pods on all nodes that this one may use would fit without their largest
 * zone. Nothing if they fit already, or if more than room may hold the pod back.
 */
export function zoneEstimate(cluster: Cluster, spec: PodSpec): ZoneEstimate | undefined {
  if (usesStorage(spec) || followsOthers(spec)) return undefined;
  const known = cluster.cache(zoneEstimate, () => new Map<string, ZoneEstimate | undefined>());
  const key = JSON.stringify([spec.nodeSelector, spec.affinity?.nodeAffinity, spec.tolerations]);
  return ensure(known, key, () => estimate(cluster, spec));
}
