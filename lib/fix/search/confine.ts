import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { poolTraits } from "@/lib/diagnose/node-facts";
import { HOSTNAME_LABEL, requiredNodeAffinity, requirementsOf, selectsNode } from "@/lib/k8s/selectors";
import { formatTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Requirement } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { requiring, selecting, tolerating } from "../plan/spec-edits";
import { admittedTo } from "./remedies/node-labels";

export function hostnameRequirement(nodes: readonly NodeInfo[]): Requirement {
  return {
    key: HOSTNAME_LABEL,
    operator: "In",
    values: nodes.map(({ name, labels }) => labels[HOSTNAME_LABEL] ?? name),
  };
}

/** What a pool's nodes meet and no others do. Where no label tells them apart, that is their host names. */
export function poolRequirements({ selector, nodes }: Pool): Requirement[] {
  return selector ? requirementsOf({ matchLabels: selector }) : [hostnameRequirement(nodes)];
}

/** The taints that reserve a pool, less those that the spec tolerates. */
export function untoleratedTaints(cluster: Cluster, spec: PodSpec, pool: Pool): Taint[] {
  return poolTraits(cluster, pool).taints.filter((taint) => !tolerates(spec.tolerations, taint));
}

export function selectorCaveat({ name, selector }: Pool): string | undefined {
  if (selector && !(HOSTNAME_LABEL in selector)) return undefined;
  return `No label marks pool ${name}, so the pod selects its nodes by host name. Label them, and select that label, before they are replaced.`;
}

/** The spec with a selector for the pool, unless it already selects nothing else. */
export function confinedTo(cluster: Cluster, spec: PodSpec, pool: Pool): PodSpec {
  const strays = (node: NodeInfo): boolean => selectsNode(spec, node) && cluster.poolOf(node).name !== pool.name;
  const selects = spec.nodeSelector !== undefined || requiredNodeAffinity(spec) !== undefined;
  if (selects && pool.nodes.some((node) => selectsNode(spec, node)) && !cluster.nodes.some(strays)) return spec;
  return pool.selector ? selecting(spec, pool.selector) : requiring(spec, poolRequirements(pool));
}

/** The spec with which a pod runs on this pool and no other. `dropped` are the requirements that ruled the pool out. */
export function pinnedTo(cluster: Cluster, before: PodSpec, pool: Pool): { spec: PodSpec; dropped: string[] } {
  const { spec, dropped } = admittedTo(pool, before);
  return { spec: confinedTo(cluster, tolerating(spec, untoleratedTaints(cluster, spec, pool)), pool), dropped };
}

/** Whether the pod's own selectors single out nodes that have these taints, in however many pools. */
export function selectsReserved(cluster: Cluster, spec: PodSpec, taints: readonly Taint[]): boolean {
  const wanted = taints.map(formatTaint);
  let selected = 0;
  for (const node of cluster.nodes) {
    if (!selectsNode(spec, node)) continue;
    if (!node.taints.some((taint) => wanted.includes(formatTaint(taint)))) return false;
    selected++;
  }
  return selected > 0 && selected < cluster.nodes.length;
}
