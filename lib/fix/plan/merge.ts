import { isSameJson, valueAt } from "@/lib/base/json-tree";
import { distinct } from "./distinct";
import { type FieldEdit, startsWith, withFields } from "./fields";
import { type FixPlan, weakestBasis } from "./plan";
import { type Action, describing, type Step } from "./steps";

function editsSameObject(a: Action, b: Action): boolean {
  const isEdit = "fields" in a || "edits" in a || "edit" in a || a.type === "workload";
  return isEdit && a.type === b.type && "object" in a && "object" in b && isSameJson(a.object, b.object);
}

function changeOf(action: Action): unknown {
  return action.type === "in-source" ? changeOf(action.edit) : "change" in action ? action.change : action;
}

function clash(a: FieldEdit, b: FieldEdit): boolean {
  if (isSameJson(a.path, b.path)) return !isSameJson(a.value, b.value);
  return startsWith(a.path, b.path) || startsWith(b.path, a.path);
}

/** Two edits of one object as one, or undefined if they set the same field to different values. */
function combine(a: Action, b: Action): Action | undefined {
  if ("edits" in a && "edits" in b) {
    const edits = mergeSteps(a.edits, b.edits) as typeof a.edits | undefined;
    return edits && { ...a, edits };
  }
  if (!("fields" in a && "fields" in b)) return isSameJson(changeOf(a), changeOf(b)) ? a : undefined;
  if (a.fields.some((one) => b.fields.some((other) => clash(one, other)))) return undefined;
  const added = b.fields.filter(({ path }) => !a.fields.some((known) => isSameJson(known.path, path)));
  const fields = [...a.fields, ...added];
  if (a.type !== "resource" || b.type !== "resource") return { ...a, fields };
  const present = added
    .map(({ path }) => ({ path, value: valueAt(b.before, path) }))
    .filter(({ value }) => value !== undefined);
  const prune = distinct([...(a.prune ?? []), ...(b.prune ?? [])]);
  return { ...a, fields, prune, before: withFields(a.before, present) };
}

/** What `second` does before a shared edit goes before the combined one, and the rest goes last. */
function mergeSteps(first: Step[], second: Step[]): Step[] | undefined {
  const index = second.findIndex((step) => first.some((other) => editsSameObject(other, step)));
  const b = second[index];
  const a = b && first.find((step) => editsSameObject(step, b));
  if (!a || !b) return [...first, ...second];
  const action = combine(a, b);
  if (!action) return undefined;
  const undo = a.undo && b.undo && (isSameJson(a.undo, b.undo) ? a.undo : mergeSteps(a.undo, b.undo));
  const merged = first.flatMap((step) =>
    step === a ? [...second.slice(0, index), { ...describing(action, b), undo }] : step,
  );
  return mergeSteps(merged, second.slice(index + 1));
}

/**
 * One plan that does what all of these do, with one edit for each object or release. A plan that contradicts an
 * earlier one is left out. The result is not verified, since plans that each fit may not fit together.
 */
export function mergePlans(
  title: string,
  [first, ...rest]: [FixPlan, ...FixPlan[]],
): { plan: FixPlan; leftOut: FixPlan[] } {
  const [plans, leftOut]: [FixPlan[], FixPlan[]] = [[first], []];
  let { steps } = first;
  for (const plan of rest) {
    const merged = plans.some((other) => isSameJson(other.steps, plan.steps)) ? steps : mergeSteps(steps, plan.steps);
    (merged ? plans : leftOut).push(plan);
    steps = merged ?? steps;
  }
  const all = <Key extends "paths" | "notes" | "poolsAfter" | "weakens" | "alsoNeeds">(key: Key): FixPlan[Key] =>
    distinct(plans.flatMap((plan): unknown[] => plan[key])) as FixPlan[Key];
  const agree = (key: keyof FixPlan): boolean => plans.every((plan) => isSameJson(plan[key], first[key]));
  const plan: FixPlan = {
    title,
    steps,
    target: first.target,
    workloads: distinct(plans.flatMap(({ workloads = [] }) => workloads)),
    format: agree("format") && agree("target") ? first.format : "command",
    pool: agree("pool") ? first.pool : undefined,
    actor: agree("actor") ? first.actor : "platform-team",
    basis: weakestBasis(plans.map(({ basis }) => basis)) ?? first.basis,
    lasts: plans.every(({ lasts }) => lasts),
    verified: false,
    paths: all("paths"),
    notes: all("notes"),
    poolsAfter: all("poolsAfter"),
    weakens: all("weakens"),
    alsoNeeds: all("alsoNeeds"),
  };
  return { plan, leftOut };
}
