import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { nodesByZone } from "@/lib/simulate/scale-up/likeness";
import type { Finding, RuleName } from "../finding";
import { Ledger } from "../ledger";
import { isLarge, type Rule } from "../rule";
import type { Audited } from "../workloads";
import { daemonSetGap } from "./daemonset-gap";
import { drain } from "./drain";
import { nodeLoss, zoneLoss } from "./loss";
import { policy } from "./policy";
import { restart } from "./restart";
import { rollout } from "./rollout";

export const RULES: Readonly<Record<RuleName, Rule>> = {
  "node-loss": nodeLoss,
  "zone-loss": zoneLoss,
  restart,
  rollout,
  drain,
  "daemonset-gap": daemonSetGap,
  policy,
};

/**
 * What a rule finds of one workload, or `"unknown"`. It tries the workload's own nodes, and one for each node or zone in
 * `targets`: the loss of another workload's node can harm this one, by preemption.
 */
export function recheck(
  cluster: Cluster,
  rule: RuleName,
  audited: Audited,
  targets: readonly (string | undefined)[],
): Finding | "unknown" | undefined {
  const others = targets.flatMap(
    (name = "") => (cluster.node(name) ?? nodesByZone(cluster).get(name)?.[0])?.name ?? [],
  );
  const nodes = unique([...others, ...audited.pods.flatMap(({ spec }) => spec.nodeName ?? [])]);
  const scope = { workloads: new Map([[audited.row, audited]]), nodes, rough: isLarge(cluster) };
  const ledger = new Ledger(rule, false);
  for (const scenario of RULES[rule].scenarios(cluster, scope, ledger)) scenario();
  return ledger.findings()[0] ?? (ledger.unjudged().length > 0 ? "unknown" : undefined);
}
