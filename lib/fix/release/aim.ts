import { unique, uniqueBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { placementRuleFor } from "@/lib/cluster/policy";
import type { Pool } from "@/lib/cluster/pools/pool";
import { isDeliberate } from "@/lib/cluster/taint-kinds";
import { poolNames } from "@/lib/diagnose/node-facts";
import { admits } from "@/lib/diagnose/policy";
import { selectsNode } from "@/lib/k8s/selectors";
import { formatTaint, tolerates } from "@/lib/k8s/tolerations";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { requiring, tolerating } from "../plan/spec-edits";
import { confinedTo, hostnameRequirement, pinnedTo } from "../search/confine";
import { isAgent, type Member } from "./members";

/** Where a member should run, and the spec that puts it there. */
export interface Aim {
  spec: PodSpec;
  nodes: readonly NodeInfo[];
  /** The one pool that it is kept on. An agent has none, unless the policy gives it one. */
  pool?: Pool;
  /** Requirements of its own that shut it out of the pool. */
  dropped: string[];
}

/** One label's values, where the pools all go by that label, and otherwise their host names. */
function confinedToAll(spec: PodSpec, pools: Pool[]): PodSpec {
  const labels = pools.flatMap(({ selector }) => Object.entries(selector ?? {}));
  const [key, ...others] = unique(labels.map(([each]) => each));
  if (key && others.length === 0 && labels.length === pools.length) {
    return requiring(spec, [{ key, operator: "In", values: labels.map(([, value]) => value) }]);
  }
  return requiring(spec, [hostnameRequirement(pools.flatMap(({ nodes }) => nodes))]);
}

function agentAim(cluster: Cluster, before: PodSpec, allowed: string[] | undefined): Aim {
  const isAllowed = (node: NodeInfo): boolean => allowed?.includes(cluster.poolOf(node).name) ?? true;
  const nodes = cluster.nodes.filter((node) => selectsNode(before, node) && isAllowed(node));
  const barring = nodes
    .flatMap(({ taints }) => taints)
    .filter((taint) => isDeliberate(taint) && !tolerates(before.tolerations, taint));
  const spec = tolerating(before, uniqueBy(barring, formatTaint));
  const pools = cluster.pools.filter(({ name }) => poolNames(cluster, nodes).includes(name));
  const [pool] = pools;
  if (!pool || cluster.nodes.every((node) => isAllowed(node) || !admits(spec, node)))
    return { spec, nodes, dropped: [] };
  if (pools.length > 1) return { spec: confinedToAll(spec, pools), nodes, dropped: [] };
  return { spec: confinedTo(cluster, spec, pool), nodes, pool, dropped: [] };
}

export function policyPools(cluster: Cluster, { target: { subject } }: Member): string[] | undefined {
  return placementRuleFor(cluster, subject.pod, subject.workload)?.pools;
}

/** The policy puts it on the pool, or its own selector allows no other. */
export function isMeantFor(cluster: Cluster, member: Member, pool: Pool): boolean {
  const selected = cluster.nodes.filter((node) => selectsNode(member.target.before.template.spec, node));
  const pools = policyPools(cluster, member) ?? poolNames(cluster, selected);
  return pools.includes(pool.name) && (pools.length === 1 || policyPools(cluster, member) !== undefined);
}

/** A node agent is not pinned: it tolerates every pool that its own selector and the policy allow. */
export function aimFor(cluster: Cluster, member: Member, pool: Pool, before = member.target.before.template.spec): Aim {
  if (isAgent(member)) return agentAim(cluster, before, policyPools(cluster, member));
  return { ...pinnedTo(cluster, before, pool), nodes: pool.nodes, pool };
}
