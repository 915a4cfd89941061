import { formatPath, type JsonObject, nest } from "@/lib/base/json-tree";
import { capitalise, plainText } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Subject } from "@/lib/cluster/subject";
import type { Cause } from "@/lib/diagnose/cause";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { PatchTarget } from "../plan/patch-target";
import {
  type FixPlan,
  type FixRequest,
  needing,
  type PlanDraft,
  planOf,
  platformRequest,
  type UntitledDraft,
} from "../plan/plan";
import { reversed } from "../plan/resource-patch";
import { type ResourceEdit, type Step, withUndo } from "../plan/steps";
import { type FixTarget, type NamedObject, nameOf } from "../plan/target";
import { isVerified, outcomeOf } from "../search/trial";

/** One fix in each of its forms, with the cost by which fixes are ranked. */
export interface Ranked {
  cost: number;
  plans: FixPlan[];
  /** A trial shows that it is not enough by itself, so it is offered only where nothing else is. */
  isPartial?: boolean;
}

export interface AdviceContext {
  cluster: Cluster;
  target: PatchTarget;
  /** The pool that the pod was meant for. The causes refer to it. */
  pool?: Pool;
  /** Other pools that it could equally be meant for. */
  otherPools?: Pool[];
  /** The best fix for another workload, which this one waits for. */
  firstFixFor(subject: Subject): FixPlan[];
}

/** Changes to the cluster or to another object that would cure a cause, or none if it is not this adviser's kind. */
export type Adviser = (cause: Cause, context: AdviceContext) => Ranked[];

export function advise(cost: number, draft: PlanDraft): Ranked[] {
  return [{ cost, plans: [planOf(draft)] }];
}

export function askPlatform({ target }: AdviceContext, wish: string, why: string): FixRequest {
  return platformRequest(wish, nameOf(target.ref), why);
}

/** Simulates the rollout of the unchanged workload in a cluster that has these objects. */
export function checkWith(
  { cluster, target }: AdviceContext,
  objects: KubeObject[],
): Pick<FixPlan, "verified" | "poolsAfter"> {
  const outcome = cluster.suppose((cluster) => {
    for (const object of objects) cluster.assume(object);
    return outcomeOf(cluster, target);
  });
  return { verified: isVerified(outcome) && outcome?.mustDelete.length === 0, poolsAfter: outcome?.poolsAfter ?? [] };
}

/** Advice whose effect on the cluster is these objects. */
export function adviseChecked(cost: number, draft: PlanDraft, context: AdviceContext, objects: KubeObject[]): Ranked[] {
  const plan = planOf({ ...draft, ...checkWith(context, objects) });
  if (plan.poolsAfter.length > 0) return [{ cost, plans: [plan] }];
  return [{ cost, plans: [needing(plan, NOT_ENOUGH)], isPartial: true }];
}

export const NOT_ENOUGH = "This alone does not get every replica running. Look again once it is applied.";

/** Advice that is offered only if every replica runs in a cluster that has these objects. */
export function ifItWorks(cost: number, draft: PlanDraft, context: AdviceContext, objects: KubeObject[]): Ranked[] {
  const checked = objects.length > 0 ? checkWith(context, objects) : undefined;
  return checked?.poolsAfter.length ? advise(cost, { ...draft, ...checked }) : [];
}

/** The advice for the first item that has any. */
export function firstAdvice<Item>(items: Item[], adviceOn: (item: Item) => Ranked[]): Ranked[] {
  for (const item of items) {
    const advice = adviceOn(item);
    if (advice.length > 0) return advice;
  }
  return [];
}

/** A step that podfit has no command for. `cure` may mark names with backticks, as a summary does. */
export function task(cost: number, cure: string, draft: UntitledDraft): Ranked[] {
  return advise(cost, { title: capitalise(plainText(cure)), format: "none", ...draft });
}

/** A task with a request to the platform team. */
export function platformTask(
  context: AdviceContext,
  cost: number,
  cure: string,
  why: string,
  draft: UntitledDraft,
): Ranked[] {
  return task(cost, cure, { ...draft, ...askPlatform(context, plainText(cure), plainText(why)) });
}

/** A merge patch of some fields of the map at `path`. */
export function setFields(
  object: NamedObject,
  path: string[],
  before: JsonObject,
  after: JsonObject,
): { target: FixTarget; paths: string[]; steps: [Step] } {
  const edit: ResourceEdit = {
    type: "resource",
    object,
    before: nest(path, before) as JsonObject,
    fields: [{ path, value: after }],
  };
  const paths = Object.keys(after).map((key) => formatPath([...path, key]));
  return { target: object, paths, steps: [withUndo(edit, reversed(edit))] };
}
