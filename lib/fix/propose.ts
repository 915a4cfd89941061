import { unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { kustomizeAction } from "./owners/manifest-plans";
import { fixOrder } from "./owners/order";
import { type OwnerPlan, ownerPlans } from "./owners/plans";
import { joinTitles, uncapitalised } from "./phrases";
import { directPlan, workloadPlan } from "./plan/direct";
import { disruptionOf, undoDisruptionOf } from "./plan/disruption";
import { lastingRef, type PatchTarget } from "./plan/patch-target";
import type { Placement } from "./plan/placement";
import { type EditPlan, type FixPlan, planOf } from "./plan/plan";
import { describing } from "./plan/steps";
import { type Delivery, takeEffect } from "./plan/take-effect";
import { nameOf } from "./plan/target";
import { undoOf } from "./plan/undo";
import { coversEffect } from "./release/deliver";
import type { WorkloadEdit } from "./search/remedy";
import { type FinishedRollout, isVerified, outcomeOf } from "./search/trial";

/** A set of edits and, if the rollout finishes with them, how. */
interface Proposal {
  edits: Pick<WorkloadEdit, "title" | "weakens" | "alsoNeeds">[];
  after: Placement;
  pool?: string;
  outcome?: FinishedRollout;
}

function deliveryOf({ steps: [step] }: EditPlan): Delivery {
  return step.type === "helm-upgrade" || (step.type === "kustomize" && !step.list) ? "tool" : "operator";
}

/** Verifies one owner's form of a proposal, and adds the steps that make it take effect. */
function completed(
  cluster: Cluster,
  target: PatchTarget,
  proposal: Proposal,
  form: OwnerPlan,
  delivery?: Delivery,
): FixPlan {
  const { edits, after, pool } = proposal;
  const title = joinTitles(edits.map((edit) => edit.title));
  const order = fixOrder(cluster, target.subject);
  const notes = [...(order ? [order] : []), ...form.notes];
  if (!form.steps) {
    // Only rendering shows that a chart has no such value.
    const isUnproven = /^(Helm|HelmRelease|HelmChart|Application)$/.test(form.target.kind) && form.basis !== "render";
    const lacks = isUnproven
      ? `podfit could not find the value in ${nameOf(form.target)} for this fix`
      : `${nameOf(form.target)} has no setting for this fix`;
    return planOf({ ...form, title: `${lacks}: ${uncapitalised(title)}`, steps: [], lasts: false, pool, notes });
  }
  const { produces, steps, lasts = true, ...facts } = form;
  const [edit, ...rest] = steps;
  // A patch replaces lists whole, so it is the patch that is verified, and not the edit that it was made from.
  const outcome = isSameJson(produces, after) ? proposal.outcome : outcomeOf(cluster, target, produces);
  const expected = outcome ?? proposal.outcome;
  if (outcome?.untouched && !isSameJson(target.before.template, after.template)) {
    notes.push(`The controller leaves ${counted(outcome.untouched, "running pod")} on the old template.`);
  }
  // An admission policy's steps have the restart already, and nothing can follow an edit that no command makes.
  const isPolicy = edit.type === "apply";
  const isWhole = isPolicy || coversEffect(edit, target) || (edit.type === "in-source" && rest.length === 0);
  const around = isWhole ? {} : takeEffect(cluster, target, produces, expected, delivery ?? deliveryOf(form));
  const undo = undoOf(edit)?.map((step) => describing(step, undoDisruptionOf(target, produces)));
  const resumes = around.after?.some((step) => step.type === "call" && step.verb === "rollout resume");
  const whole = resumes ? joinTitles([...edits.map((each) => each.title), "Resume the paused rollout"]) : title;
  const label = isPolicy ? "By admission policy" : !lasts && "Stopgap";
  return planOf({
    ...facts,
    workloads: [lastingRef(target)],
    title: label ? `${label}: ${uncapitalised(whole)}` : whole,
    steps: [
      ...(around.before ?? []),
      { ...describing(edit, disruptionOf(target, produces, expected)), undo },
      ...rest,
      ...(around.after ?? []),
    ],
    lasts,
    notes: outcome?.whyUnverified ? [...notes, `Not verified: ${outcome.whyUnverified}.`] : notes,
    verified: isVerified(outcome),
    poolsAfter: expected?.poolsAfter ?? [],
    nodesAfter: expected?.nodesAfter,
    pool,
    weakens: unique(edits.flatMap(({ weakens }) => weakens ?? [])),
    alsoNeeds: unique(edits.flatMap(({ alsoNeeds }) => alsoNeeds ?? [])),
  });
}

/** The template is right already, but the pods were made from an older one. */
function catchUp(cluster: Cluster, target: PatchTarget, outcome: FinishedRollout | undefined): FixPlan[] {
  const { ref, before } = target;
  const [first, ...rest] = takeEffect(cluster, target, before, outcome, "direct").after ?? [];
  if (!outcome || !first) return [];
  const stale = outcome.mustDelete.map(({ metadata }) => metadata.name);
  const resume = ref.kind === "CronJob" ? "Recreate the stuck Job" : "Resume the rollout";
  const title = `${stale.length > 0 ? `Delete ${listed(stale)}` : resume}: the template of ${nameOf(ref)} is right already`;
  const steps = [describing(first, disruptionOf(target, before, outcome)), ...rest];
  const { poolsAfter, nodesAfter } = outcome;
  return [planOf({ title, target: ref, steps, verified: isVerified(outcome), poolsAfter, nodesAfter })];
}

/** A proposal in each owner's form, and then as a direct patch, which is a stopgap if there is an owner. */
export function propose(cluster: Cluster, target: PatchTarget, proposal: Proposal): FixPlan[] {
  const change = { before: target.before, after: proposal.after };
  if (isSameJson(change.before, change.after)) return catchUp(cluster, target, proposal.outcome);
  const owners = ownerPlans(cluster, target.subject, change);
  const direct = { ...directPlan(target, change.after), lasts: owners.length === 0 };
  if (direct.lasts) {
    const action = kustomizeAction(cluster, workloadPlan(target.ref, change));
    direct.alternatives = [{ label: "Kustomize", language: "yaml", action }];
  }
  return [
    ...owners.map((form) => completed(cluster, target, proposal, form)),
    completed(cluster, target, proposal, direct, "direct"),
  ];
}
