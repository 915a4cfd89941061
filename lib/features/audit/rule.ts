import type { Cluster } from "@/lib/cluster/cluster";
import type { Ledger } from "./ledger";
import type { Audited } from "./workloads";

/** What a rule is to look at. */
export interface Scope {
  /** By row id. Nothing is reported of any other. */
  workloads: ReadonlyMap<string, Audited>;
  /** The nodes to lose or drain. */
  nodes: readonly string[];
  /** What `isLarge` said when the scenarios were planned. */
  rough: boolean;
}

/** One small piece of work. The cluster may have changed since it was planned. */
export type Scenario = () => void;

export interface Rule {
  scenarios(cluster: Cluster, scope: Scope, ledger: Ledger): Scenario[];
  /** A sentence on the further nodes or zones that harm a workload. */
  others?(targets: string[]): string;
}

/** Nodes times pods. Up to it, an audit places pods just as a what-if does. */
const MOST_SCORED = 500_000;
/** Each scenario tries the Pending pods again, which costs about this many times as much as a running pod does. */
const PENDING_WEIGHT = 20;

/** In a large cluster a pod takes the first node that fits, and the Pending pods are left out. */
export function isLarge(cluster: Cluster): boolean {
  const { nodes, podIndex } = cluster;
  if (nodes.length ** 2 > MOST_SCORED) return true;
  let pods = podIndex.pending.size * PENDING_WEIGHT;
  for (const node of nodes) pods += node.requested("pods");
  return nodes.length * pods > MOST_SCORED;
}

/** One scenario for each workload that the rule applies to. */
export function perWorkload(
  applies: (audited: Audited, cluster: Cluster) => unknown,
  check: (cluster: Cluster, audited: Audited, ledger: Ledger, rough: boolean) => void,
): Rule["scenarios"] {
  return (cluster, { workloads, rough }, ledger) =>
    [...workloads.values()]
      .filter((audited) => applies(audited, cluster))
      .map((audited) => () => check(cluster, audited, ledger, rough));
}
