import { isSameJson, type JsonObject } from "@/lib/base/json-tree";
import { applyMergePatch } from "@/lib/k8s/patch";
import { applyStrategicPatch, strategicPatch } from "@/lib/k8s/strategic-patch";
import type { Pod, PodTemplate } from "@/lib/k8s/types/pod";
import type { Job } from "@/lib/k8s/types/workload";
import { mergeValues } from "../chart/renderable";
import { beforeAdmission } from "./before-admission";
import type { PatchTarget } from "./patch-target";
import { type Placement, type PlacementChange, patchedPlacement, workloadPatch, workloadPaths } from "./placement";
import type { EditPlan, FixPlan } from "./plan";
import { type Action, type ObjectEdit, SERVER_METADATA, type Step, withUndo } from "./steps";
import { type FixTarget, nameOf, refTo, targetOf } from "./target";

const JOB_UID_LABELS = { "controller-uid": null, "batch.kubernetes.io/controller-uid": null };

function recreate(object: FixTarget, patch: unknown): Step {
  const note = `A ${object.kind} does not accept this edit. It is deleted and created again from its own live manifest, of which the file named in $backup keeps a copy.`;
  return { type: "recreate", object, patch, notes: [note], warnings: [`Recreates the ${object.kind}`] };
}

/** A Job's template is immutable. Its generated selector names the old Job's uid, and so must go. */
export function recreateJob(object: FixTarget, patch: JsonObject, job?: Job): Step {
  const labels = Object.keys(job?.spec.selector?.matchLabels ?? JOB_UID_LABELS);
  const generated = labels.some((key) => key in JOB_UID_LABELS);
  const unselected = { selector: null, template: { metadata: { labels: JOB_UID_LABELS } } };
  const fresh = { metadata: { ...SERVER_METADATA, labels: JOB_UID_LABELS }, spec: generated ? unselected : undefined };
  // Unlike applying one patch to the other, this merge keeps the `null`s of both.
  return recreate(object, mergeValues({ ...fresh, status: null }, patch));
}

/** A pod that waits for a node accepts more tolerations, and the removal of its gates, and no other edit. */
function editInPlace(pod: Pod, { before, after }: PlacementChange): Action | undefined {
  const [old, next] = [before.template, after.template];
  const had = old.spec.tolerations ?? [];
  const has = next.spec.tolerations ?? [];
  const rest = (template: PodTemplate): unknown =>
    applyMergePatch(template, { spec: { tolerations: null, schedulingGates: null } });
  const ungated = !isSameJson(old.spec.schedulingGates, next.spec.schedulingGates);
  const onlyAdds = isSameJson(had, has.slice(0, had.length)) && (!ungated || !next.spec.schedulingGates);
  if (pod.spec.nodeName || !pod.spec.tolerations || !onlyAdds || !isSameJson(rest(old), rest(next))) return undefined;
  const patch = [
    ...has.slice(had.length).map((value) => ({ op: "add", path: "/spec/tolerations/-", value })),
    ...(ungated ? [{ op: "remove", path: "/spec/schedulingGates" }] : []),
  ];
  return { type: "patch", object: targetOf(pod), patchType: "json", patch };
}

function changePod(pod: Pod, change: PlacementChange): Step {
  const inPlace = editInPlace(pod, change);
  if (inPlace) return inPlace;
  const metadata = { labels: pod.metadata.labels };
  const edit = strategicPatch(change.before.template, change.after.template);
  // Measured against the live pod, the patch also takes out what admission will add again.
  const patch = strategicPatch(
    { metadata, spec: pod.spec },
    applyStrategicPatch({ metadata, spec: beforeAdmission(pod) }, edit),
  );
  return recreate(targetOf(pod), mergeValues({ metadata: SERVER_METADATA, status: null }, patch));
}

/** A patch of a workload's own template. */
export function workloadPlan(workload: FixTarget, change: PlacementChange): EditPlan<ObjectEdit> {
  const object = refTo(workload);
  const edit: ObjectEdit = { type: "workload", object, change };
  const undo: ObjectEdit = { ...edit, change: { before: change.after, after: change.before } };
  const [paths, produces] = [workloadPaths(object.kind, change), patchedPlacement(object.kind, change)];
  return { target: object, format: "patch", paths, steps: [{ ...edit, undo: [undo] }], notes: [], produces };
}

/** A pod or a Job takes no patch of its template. */
function replacements({ ref, workload, pods }: PatchTarget, change: PlacementChange): Step[] {
  if (ref.kind === "Pod") return pods.map((pod) => changePod(pod, change));
  return [recreateJob(ref, workloadPatch(ref.kind, change), workload?.kind === "Job" ? workload : undefined)];
}

/** The change as an edit of the built-in object itself. */
export function directPlan(target: PatchTarget, after: Placement): EditPlan {
  const { ref, before, workload } = target;
  const plan = workloadPlan(ref, { before, after });
  const notes =
    workload || ref.kind === "Pod" ? [] : [`${nameOf(ref)} was not read, so its template is inferred from its pods.`];
  if (ref.kind !== "Pod" && ref.kind !== "Job") return { ...plan, notes };

  const patch = strategicPatch(before.template, after.template);
  const pods = target.pods.map((pod) => {
    // By the time of the undo, the pod has the edit and a node.
    const edited = applyStrategicPatch(pod, patch);
    return { ...edited, spec: { ...edited.spec, nodeName: edited.spec.nodeName ?? "any" } };
  });
  const actions = replacements(target, { before, after });
  const undoNote =
    ref.kind === "Job"
      ? "The undo deletes the Job and creates it again as it was, so it starts over, even if it has finished."
      : "The undo deletes the pod and creates it again as it was, so its containers stop and any emptyDir data is lost.";
  const undo = replacements({ ...target, pods }, { before: after, after: before }).map((step) => ({
    ...step,
    notes: [undoNote],
  }));
  return { ...plan, notes, steps: [withUndo(inSource(plan), ...undo), ...actions] };
}

/** The plan's edit alone, for the user to make in a file. */
export function inSource({ steps: [edit] }: EditPlan<ObjectEdit>): Action {
  return { type: "in-source", object: edit.object, edit };
}

/** The plan for a manifest that the user edits and applies. It has no command, and so none of a command's side effects. */
export function withoutCommands(plan: FixPlan): FixPlan {
  const steps = plan.steps.flatMap((step): Step[] => {
    const edit = step.type === "in-source" ? step.edit : step.type === "workload" ? step : undefined;
    return edit
      ? [{ type: "in-source", object: edit.object, edit, disrupts: step.disrupts, warnings: step.warnings }]
      : [];
  });
  return { ...plan, steps, alternatives: undefined };
}
