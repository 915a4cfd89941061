import { listed } from "@/lib/base/english";
import { UserError } from "@/lib/base/errors";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Subject } from "@/lib/cluster/subject";
import { scalablePools } from "@/lib/simulate/scale-up/scalable-pools";
import { whyPoolRefuses } from "./advice/unfitting";
import type { Fix } from "./fix";
import { type PatchTarget, patchTargetOf } from "./plan/patch-target";
import { type FixPlan, needing, planOf } from "./plan/plan";
import { preferring, tolerating, withSpec } from "./plan/spec-edits";
import { nameOf } from "./plan/target";
import { propose } from "./propose";
import { renderFix } from "./render/render";
import { confinedTo, poolRequirements, selectorCaveat, untoleratedTaints } from "./search/confine";
import { COST } from "./search/costs";
import { explore } from "./search/explore";
import { admittedTo } from "./search/remedies/node-labels";
import { reservation } from "./search/remedies/taints";
import type { WorkloadEdit } from "./search/remedy";
import { outcomeOf, tryPlacement } from "./search/trial";

export type PinMode = "required" | "preferred";

function pinEdit(cluster: Cluster, { before, subject }: PatchTarget, pool: Pool, mode: PinMode): WorkloadEdit {
  const taints = untoleratedTaints(cluster, subject.pod.spec, pool);
  const { spec: admitted, dropped } = admittedTo(pool, before.template.spec);
  const tolerant = tolerating(admitted, taints);
  const losses = [
    reservation(pool.name, taints).warning,
    dropped.length > 0 && `The pod no longer requires ${listed(dropped)}.`,
  ];
  const required = mode === "required";
  const spec = required
    ? confinedTo(cluster, tolerant, pool)
    : preferring(tolerant, { matchExpressions: poolRequirements(pool) });
  return {
    id: "pin",
    title: required ? `Pin to pool ${pool.name}` : `Prefer pool ${pool.name}`,
    cost: 0,
    after: withSpec(before, spec),
    pool: pool.name,
    weakens: losses.filter(Boolean).join(" ") || undefined,
    alsoNeeds: selectorCaveat(pool),
  };
}

/** The pin as it was asked for, with the reason why it cannot be verified. */
function unfitting(cluster: Cluster, target: PatchTarget, edit: WorkloadEdit, pool: Pool): FixPlan[] {
  const { stalled } = tryPlacement(cluster, target, edit.after, pool.name, (stuck) => whyPoolRefuses(stuck, pool));
  const need = stalled ?? `Pool ${pool.name} cannot take every replica as things are.`;
  const plans = propose(cluster, target, { edits: [edit], after: edit.after, pool: pool.name });
  return plans.map((fix) => needing(fix, need));
}

function requiredPins(cluster: Cluster, target: PatchTarget, pool: Pool): FixPlan[] {
  const edit = pinEdit(cluster, target, pool, "required");
  const search = { target, firstEdits: [[edit]], pool: pool.name, intended: pool.name, firstOnly: true };
  const [best] = explore(cluster, search).solutions;
  const plans = best ? propose(cluster, target, best) : [];
  // Nobody who asks for a pin expects smaller requests or evictions with it, so those come after the plain one.
  const isPlain = best?.edits.every(({ cost }) => cost < COST.shrinkToRoom);
  const ordered = isPlain
    ? plans
    : [...unfitting(cluster, target, edit, pool), ...plans.filter(({ format }) => format !== "none")];
  return ordered.map((fix) => (isSameJson(fix.poolsAfter, [pool.name]) ? fix : { ...fix, verified: false }));
}

function preferredPins(cluster: Cluster, target: PatchTarget, pool: Pool): FixPlan[] {
  const edit = pinEdit(cluster, target, pool, "preferred");
  const confined = withSpec(edit.after, confinedTo(cluster, edit.after.template.spec, pool));
  const outcome = outcomeOf(cluster, target, edit.after);
  const allFit = outcome?.poolsAfter.includes(pool.name) && outcomeOf(cluster, target, confined);
  const note = `A preference is weighed against others, so some pods may still land outside ${pool.name}.`;
  const need = `Pool ${pool.name} cannot take every replica as things are, so some will run elsewhere or stay Pending.`;
  return propose(cluster, target, { edits: [edit], after: edit.after, pool: pool.name, outcome }).map((fix) =>
    allFit ? { ...fix, notes: [...fix.notes, note] } : needing(fix, need),
  );
}

export function poolNamed(cluster: Cluster, name: string): Pool {
  const pool = cluster.pools.find((each) => each.name === name);
  if (pool) return pool;
  const state = scalablePools(cluster).some((each) => each.name === name)
    ? `Pool ${name} has no nodes`
    : `There is no pool ${name}`;
  throw new UserError(`${state}. Choose one of: ${cluster.pools.map((each) => each.name).join(", ")}.`);
}

/** Toleration and selector together, so that a workload runs on one pool. */
export function pinPlans(cluster: Cluster, subject: Subject, poolName: string, mode: PinMode): FixPlan[] {
  const pool = poolNamed(cluster, poolName);
  const target = patchTargetOf(cluster, subject);
  const plans = (mode === "required" ? requiredPins : preferredPins)(cluster, target, pool);
  if (plans.length > 0) return plans;
  const title = `${nameOf(target.ref)} already ${mode === "required" ? "is pinned to" : "prefers"} pool ${pool.name}`;
  return [planOf({ title, target: target.ref, pool: pool.name, poolsAfter: [pool.name], actor: "nobody" })];
}

export function pinFixes(cluster: Cluster, subject: Subject, poolName: string, mode: PinMode): Fix[] {
  return pinPlans(cluster, subject, poolName, mode).map((plan) => renderFix(plan, cluster));
}
