import { unique } from "@/lib/base/collections";
import { noSuch } from "@/lib/base/did-you-mean";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { placementRuleFor } from "@/lib/cluster/policy";
import { POOL_SOURCES } from "@/lib/cluster/pools/detect";
import type { Pool } from "@/lib/cluster/pools/pool";
import { isDeliberate } from "@/lib/cluster/taint-kinds";
import { selectsNode } from "@/lib/k8s/selectors";
import { tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod, PodSpec } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { selectionKey } from "@/lib/scheduler/plugins/node-affinity/selected-nodes";
import { scalablePools } from "@/lib/simulate/scale-up/scalable-pools";

/** A pod that may land in pools which its policy does not give it. */
export interface PolicyBreach {
  allowed: string[];
  outside: string[];
}

/** Whether a pod's selectors and tolerations let it onto a node. Being full or unwell does not last, so it is ignored. */
export function admits(spec: PodSpec, node: NodeInfo): boolean {
  const keepsOut = (taint: Taint): boolean => isDeliberate(taint) && !tolerates(spec.tolerations, taint);
  return selectsNode(spec, node) && !node.taints.some(keepsOut);
}

function poolsAdmitting(cluster: Cluster, spec: PodSpec): string[] {
  const find = (): string[] =>
    cluster.pools.filter(({ nodes }) => nodes.some((node) => admits(spec, node))).map(({ name }) => name);
  return cluster.memo(`pools admitting ${selectionKey(spec)} ${JSON.stringify(spec.tolerations)}`, find, POOL_SOURCES);
}

export function policyBreach(cluster: Cluster, pod: Pod, workload?: Workload): PolicyBreach | undefined {
  const allowed = placementRuleFor(cluster, pod, workload)?.pools;
  if (!allowed) return undefined;
  const node = cluster.node(pod.spec.nodeName ?? "");
  const pools = unique([...(node ? [cluster.poolOf(node).name] : []), ...poolsAdmitting(cluster, pod.spec)]);
  const outside = pools.filter((name) => !allowed.includes(name));
  return outside.length > 0 ? { allowed, outside } : undefined;
}

/** The policy's pools for a pod that have nodes, in the policy's order. */
export function policyPools(cluster: Cluster, pod: Pod, workload?: Workload): Pool[] {
  const names = placementRuleFor(cluster, pod, workload)?.pools ?? [];
  return names.flatMap((name) => cluster.pools.find((pool) => pool.name === name) ?? []);
}

export function policyWarnings(cluster: Cluster): string[] {
  if (!cluster.options.policy || cluster.gap("Node")) return [];
  const known = [...cluster.pools, ...scalablePools(cluster)].map(({ name }) => name);
  const missing = unique(cluster.options.policy.placement.flatMap(({ pools }) => pools)).filter(
    (name) => !known.includes(name),
  );
  return missing.map(
    (name) => `The policy names a pool that the cluster lacks. ${noSuch("pool", name, known).message}`,
  );
}
