import { ensure, groupBy, unique } from "@/lib/base/collections";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { controllerRef } from "@/lib/cluster/ownership";
import { rowOfPod } from "@/lib/features/matrix/row-id";
import { whyNotEvicted } from "@/lib/features/whatif/upgrades";
import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { type Change, DEFAULT_SURGE, formatChange } from "@/lib/simulate/changes/changes";
import { budgetsOver, mayEvict } from "@/lib/simulate/changes/eviction-api";
import { drainablePods } from "@/lib/simulate/changes/node-changes";
import type { ChangeResult } from "@/lib/simulate/changes/outcome";
import { equalNodes, podKey } from "../equal-nodes";
import type { Ledger } from "../ledger";
import { isEasilyEmptied } from "../leeway";
import { isKarpenterHeld, isSaidSafeToEvict, keepsEmptyDir } from "../marks";
import type { Rule, Scenario, Scope } from "../rule";
import { recoveries, tollsOf } from "../tolls";
import type { Audited } from "../workloads";

/** What stops a drain whatever the rest of the cluster is like. */
function noteObstacles(cluster: Cluster, audited: Audited, ledger: Ledger): void {
  const add = (pod: Pod | undefined, severity: "blocked" | "note", words: (node: string) => string): void => {
    const target = pod?.spec.nodeName;
    if (target) ledger.add(audited, { severity, target, changes: [`drain:${target}`] }, () => words(code(target)));
  };
  const { pods } = audited;
  add(
    pods.find((pod) => !controllerRef(pod)),
    "blocked",
    (node) => `A drain of ${node} stops on this pod, which has no controller. With \`--force\` it is deleted for good.`,
  );
  add(
    pods.find((pod) => isKarpenterHeld(cluster, pod)),
    "note",
    (node) => `It is marked \`karpenter.sh/do-not-disrupt\`, so Karpenter does not replace ${node} in an upgrade.`,
  );
  add(
    pods.find((pod) => keepsEmptyDir(pod) && !isSaidSafeToEvict(pod)),
    "note",
    () => "It keeps data in an `emptyDir`, so `kubectl drain` stops on it without `--delete-emptydir-data`.",
  );
}

/** Makes the first of some equal changes, and records for each of them the workloads whose budget blocks it. */
function noteStalls(cluster: Cluster, scope: Scope, ledger: Ledger, equal: Change[]): ChangeResult {
  return cluster.suppose((cluster) => {
    const result = applyChanges(cluster, equal.slice(0, 1), { honourBudgets: true, rough: scope.rough });
    if (result.guarded.length === 0) return result;
    const growing = recoveries(cluster, tollsOf(cluster, result, []));
    for (const [row, [held]] of groupBy(result.guarded, ({ pod }) => rowOfPod(cluster, pod))) {
      const audited = scope.workloads.get(row);
      if (!audited || !held) continue;
      const isUnknown = result.moves.some(
        ({ pod, verdict }) => verdict === "unknown" && rowOfPod(cluster, pod) === row,
      );
      const why = (): string => whyNotEvicted(cluster, held.pod, result);
      const [budgets, grows] = [budgetsOver(cluster, held.pod).map(fullName), growing.get(row)];
      if (isUnknown) ledger.addUnknown(audited, why);
      for (const change of isUnknown ? [] : equal) {
        const isDrain = change.kind === "drain";
        const what = isDrain ? `A drain of ${code(change.target)}` : `An upgrade of pool ${code(change.target)}`;
        const harm = { target: isDrain ? change.target : held.node, changes: [formatChange(change)], budgets };
        if (grows) {
          const summary = `${what} waits for budget ${codes(budgets)}, and would go on after a scale-up of pool ${code(grows)}.`;
          ledger.add(audited, { ...harm, severity: "note", recoversAfterScaleUp: true }, () => summary);
        } else {
          const stall = isDrain ? "never finishes" : `stalls at ${code(held.node)}`;
          ledger.add(audited, { ...harm, severity: "blocked" }, () => `${what} ${stall}. ${why()}`);
        }
      }
    }
    return result;
  });
}

/** If each pod may go now and is sure of a node, every budget is whole again after each eviction. */
function isEasilyDrained(cluster: Cluster, node: NodeInfo): boolean {
  const answers = cluster.cache(isEasilyDrained, () => new Map<string, boolean>());
  const mayGo = (pod: Pod): boolean => ensure(answers, podKey(cluster, pod), () => mayEvict(cluster, pod));
  return drainablePods(node).every(mayGo) && isEasilyEmptied(cluster, node);
}

function budgetScenarios(cluster: Cluster, scope: Scope, ledger: Ledger): Scenario[] {
  const guards = new Map<string, boolean>();
  const isGuarded = (pod: Pod): boolean =>
    ensure(guards, podKey(cluster, pod), () => budgetsOver(cluster, pod).length > 0);
  const nodes = scope.nodes
    .flatMap((name) => cluster.node(name) ?? [])
    .filter((node) => drainablePods(node).some(isGuarded));
  // A drain can finish and leave a pod Pending. Its budget then stops the drain of the next node.
  const shortPools = new Set<string>();
  const drains = equalNodes(cluster, nodes).map((alike) => () => {
    const node = cluster.node(alike[0]);
    if (!node || (scope.rough && isEasilyDrained(cluster, node))) return;
    const changes = alike.map((target): Change => ({ kind: "drain", target }));
    const { moves, guarded } = noteStalls(cluster, scope, ledger, changes);
    const isLeftShort = moves.some(({ pod, node, isBare }) => (!node || isBare) && isGuarded(pod));
    if (isLeftShort && guarded.length === 0) shortPools.add(cluster.poolOf(node).name);
  });
  const upgrades = unique(nodes.map((node) => cluster.poolOf(node).name)).map((target) => () => {
    if (!shortPools.has(target) || !cluster.pools.some(({ name }) => name === target)) return;
    noteStalls(cluster, scope, ledger, [{ kind: "upgrade", target, surge: DEFAULT_SURGE }]);
  });
  return [...drains, ...upgrades];
}

export const drain: Rule = {
  scenarios(cluster, scope, ledger) {
    const evictable = [...scope.workloads.values()].filter(({ kind }) => kind !== "DaemonSet");
    const obstacles = (): void => {
      for (const audited of evictable) noteObstacles(cluster, audited, ledger);
    };
    const hasBudgets = cluster.list("PodDisruptionBudget").length > 0;
    return [...(hasBudgets ? budgetScenarios(cluster, scope, ledger) : []), obstacles];
  },
};
