import { counted } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { budgetsOver, covers } from "@/lib/simulate/changes/eviction-api";
import type { ChangeResult, UpgradeResult } from "@/lib/simulate/changes/outcome";
import { whyUnplaced } from "./unplaced";

export interface UpgradeView extends Pick<UpgradeResult, "pool" | "surge" | "nodes"> {
  /** The node that cannot be drained. */
  stallsAt?: string;
  summary: string;
}

/** Why the eviction API goes on refusing this pod, once everything else has settled. */
export function whyNotEvicted(cluster: Cluster, pod: Pod, { moves, uncured }: ChangeResult): string {
  const budgets = budgetsOver(cluster, pod);
  const [name, names] = [code(fullName(pod)), codes(budgets.map(fullName))];
  if (budgets.length > 1)
    return `Budgets ${names} both select ${name}, and the API refuses to evict a pod that has two.`;
  const missing = [...moves, ...uncured].find(
    (move) => !move.node && budgets.some((budget) => covers(budget, move.pod)),
  );
  if (!missing) return `Budget ${names} allows no disruption, so ${name} cannot be evicted.`;
  return `Budget ${names} keeps ${name} until ${code(missing.pod.metadata.name)} runs again, and it never does. ${whyUnplaced(cluster, missing)}`;
}

export function upgradeView(cluster: Cluster, result: ChangeResult, upgrade: UpgradeResult): UpgradeView {
  const { pool, surge, nodes, interrupted } = upgrade;
  const replaced = nodes.filter(({ state }) => state === "replaced").length;
  const stallsAt = nodes.find(({ state }) => state === "stalled")?.name;
  const held = result.guarded.find(({ node }) => node === stallsAt);
  const course = held
    ? `It stalls at ${code(held.node)}, after replacing ${replaced} of ${counted(nodes.length, "node")}. ${whyNotEvicted(cluster, held.pod, result)}`
    : `It replaces ${nodes.length === 1 ? "the one node" : `all ${nodes.length} nodes`}.`;
  const pause =
    interrupted.length > 0
      ? ` On the way, ${codes(interrupted.map(fullName), "and", 3)} must wait for a new node before running again.`
      : "";
  return { pool, surge, nodes, stallsAt, summary: course + pause };
}
