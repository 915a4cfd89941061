import { listed } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { selectsNode } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Fix } from "./fix";
import { poolNamed } from "./pin";
import { type PatchTarget, patchTargetOf } from "./plan/patch-target";
import { type FixPlan, needing, planOf } from "./plan/plan";
import { tolerating, withSpec } from "./plan/spec-edits";
import { nameOf } from "./plan/target";
import { propose } from "./propose";
import { renderFix } from "./render/render";
import { untoleratedTaints } from "./search/confine";
import { outcomeOf } from "./search/trial";

function extensionPlans(cluster: Cluster, target: PatchTarget, poolName: string): FixPlan[] {
  const pool = poolNamed(cluster, poolName);
  const { before, ref } = target;
  const { spec } = before.template;
  const remark = (text: string): FixPlan[] => [
    planOf({ title: `${nameOf(ref)} ${text}`, target: ref, actor: "nobody" }),
  ];
  if (!pool.nodes.some((node) => selectsNode(spec, node)))
    return remark(`selects no node of pool ${pool.name}, so a toleration would not bring it there`);
  const taints = untoleratedTaints(cluster, spec, pool);
  if (taints.length === 0) return remark(`already tolerates pool ${pool.name}`);
  const after = withSpec(before, tolerating(spec, taints));
  const title = `Also run on pool ${pool.name} (tolerating ${listed(taints.map(formatTaint))})`;
  const outcome = outcomeOf(cluster, target, after);
  const plans = propose(cluster, target, { edits: [{ title }], after, outcome });
  return outcome ? plans : plans.map((plan) => needing(plan, "Some of its nodes cannot take its pod as things are."));
}

/** Lets a DaemonSet onto one more pool. A pin would take it off all the others. */
export function extendDaemonSet(cluster: Cluster, subject: Subject, poolName: string): Fix[] {
  const plans = extensionPlans(cluster, patchTargetOf(cluster, subject), poolName);
  return plans.map((plan) => renderFix(plan, cluster));
}
