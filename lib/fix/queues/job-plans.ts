import { counted } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { CauseOf } from "@/lib/diagnose/cause";
import type { HoldCause } from "@/lib/diagnose/queues/cause";
import { kindKey } from "@/lib/k8s/kinds";
import { formatAmount } from "@/lib/k8s/quantity";
import { PRIORITY_CLASS_LABEL, QUEUE_LABEL } from "@/lib/k8s/queues";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import type { KueueWorkload } from "@/lib/k8s/types/queue";
import type { Job } from "@/lib/k8s/types/workload";
import { admit } from "@/lib/simulate/admission/admit";
import { desiredPods } from "@/lib/simulate/controllers/desired-pods";
import type { FlavorMismatch } from "@/lib/simulate/queues/flavors";
import { lineOf } from "@/lib/simulate/queues/line";
import { ownerRefOf, podsOfWorkload } from "@/lib/simulate/queues/workloads";
import { ownershipOf } from "../owners/ownership";
import type { FieldEdit } from "../plan/fields";
import { patchTargetOf } from "../plan/patch-target";
import { type FixPlan, type PlanDraft, planOf } from "../plan/plan";
import { selecting, tolerating, withResource, withSpec } from "../plan/spec-edits";
import { nameOf, targetOf } from "../plan/target";
import { propose } from "../propose";
import { afresh, checkInQueue, checkOnNodes, type QueueContext, withOwnTemplate } from "./check";
import { editOf } from "./edits";

// Fixes for whoever owns the job.

const MOST_QUEUES = 3;

/** An edit of the live object is undone, or not repeated, by whatever made it. */
function lasting(cluster: Cluster, subject: Subject, { kind, metadata }: KubeObject): Partial<PlanDraft> {
  const { top, managers } = ownershipOf(cluster, subject);
  const isTop = top.kind === kind && top.name === metadata.name;
  if (isTop && managers.length === 0) return {};
  const source = isTop ? "the chart or repository that it is deployed from" : nameOf(top);
  return { lasts: false, notes: [`Make the same change in ${source}, or it will be lost.`] };
}

/** The objects that carry Kueue's labels: the job, or else each pod of a group. */
function labelled({ cluster, standing: { owner, workload } }: QueueContext): KubeObject[] {
  if (owner.kind === "Workload") return podsOfWorkload(cluster, workload);
  const { name, namespace, ...type } = owner;
  const labels = workload.spec.queueName === undefined ? undefined : { [QUEUE_LABEL]: workload.spec.queueName };
  return [cluster.get(kindKey(owner), name, namespace) ?? { ...type, metadata: { name, namespace, labels } }];
}

function editJob(
  context: QueueContext,
  title: string,
  objects: KubeObject[],
  field: FieldEdit,
  after: KueueWorkload,
  more?: Partial<PlanDraft>,
): FixPlan[] {
  const drafts = objects.map((object) => editOf(object, [field]).draft);
  const [[first], [object]] = [drafts, objects];
  if (!first || !object) return [];
  const steps = drafts.flatMap((draft) => draft.steps ?? []);
  const lasts = object.kind === "Workload" ? {} : lasting(context.cluster, context.subject, object);
  return [planOf({ title, ...first, steps, ...lasts, ...checkInQueue(context, [], after), ...more })];
}

function requeue(context: QueueContext, queueName: string): FixPlan[] {
  const { workload } = context.standing;
  const title = `Send it to LocalQueue ${queueName}`;
  const after = afresh(workload, { queueName });
  const objects = labelled(context);
  return objects.length > 0
    ? editJob(context, title, objects, { path: ["metadata", "labels", QUEUE_LABEL], value: queueName }, after)
    : editJob(context, title, [workload], { path: ["spec", "queueName"], value: queueName }, after);
}

/** A change to the pod template, in each form that its owners take. */
function editTemplate(
  context: QueueContext,
  edit: { title: string; weakens?: string },
  change: (spec: PodSpec) => PodSpec,
): FixPlan[] {
  const { cluster, subject } = context;
  const target = patchTargetOf(cluster, subject);
  const edited = withOwnTemplate(context, (template) => ({ ...template, spec: change(template.spec) }));
  const checked = checkInQueue(context, [], edited);
  const after = withSpec(target.before, change(target.before.template.spec));
  return propose(cluster, target, { edits: [edit], after }).map((plan) =>
    plan.steps.length === 0 ? plan : { ...plan, ...checked, verified: checked.verified && plan.basis !== "guess" },
  );
}

function suitFlavor(context: QueueContext, mismatch: FlavorMismatch): FixPlan[] {
  if (mismatch.why === "taint") {
    const title = `Tolerate ${formatTaint(mismatch.taint)}, to use flavor ${mismatch.flavor}`;
    return editTemplate(context, { title }, (spec) => tolerating(spec, [mismatch.taint]));
  }
  if (mismatch.why !== "labels") return [];
  const { has, flavor } = mismatch;
  const { key } = mismatch.requirement;
  const written = context.subject.pod.spec.nodeSelector?.[key];
  if (written === undefined) return [];
  const edit = {
    title: `Select ${key}=${has}, to use flavor ${flavor}`,
    weakens: `It no longer runs on nodes with ${key}=${written}.`,
  };
  return editTemplate(context, edit, (spec) => selecting(spec, { [key]: has }));
}

function fewerPods(context: QueueContext, count: number): FixPlan[] {
  const { subject, standing } = context;
  const [job, [podSet, ...others]] = [subject.workload, standing.workload.spec.podSets];
  if (job?.kind !== "Job" || !podSet || others.length > 0 || count < 1 || count >= podSet.count) return [];
  const after = afresh(standing.workload, { podSets: [{ ...podSet, count, minCount: undefined }] });
  const weakens = ["The pods then run in turns. That is no use if they must all run together."];
  const title = `Run ${counted(count, "pod")} at a time instead of ${podSet.count}`;
  return editJob(context, title, [job], { path: ["spec", "parallelism"], value: count }, after, { weakens });
}

function shrink(context: QueueContext, { shortfalls }: CauseOf<"queue-too-big">): FixPlan[] {
  const [podSet, ...others] = context.standing.workload.spec.podSets;
  const short = shortfalls.filter(({ flavor }) => flavor === shortfalls[0]?.flavor);
  if (!podSet || others.length > 0 || short.some(({ most }) => most === 0)) return [];
  const count = Math.min(...short.map(({ most, asked }) => Math.floor((most * podSet.count) / asked)));
  if (count > 0 || podSet.count > 1) return fewerPods(context, count);
  const { containers, initContainers = [] } = podSet.template.spec;
  const [only, ...more] = short;
  if (!only || more.length > 0 || containers.length + initContainers.length > 1) return [];
  const { resource, asked, most } = only;
  const quantity = formatAmount(resource, most);
  const edit = {
    title: `Request ${quantity} ${resource} instead of ${formatAmount(resource, asked)}`,
    weakens: `The job may not work with less ${resource}.`,
  };
  return editTemplate(context, edit, (spec) => ({
    ...spec,
    containers: spec.containers.map((container) =>
      (["requests", "limits"] as const)
        .filter((field) => container.resources?.[field]?.[resource] !== undefined)
        .reduce((edited, field) => withResource(edited, field, resource, quantity), container),
    ),
  }));
}

export function jobPlans(context: QueueContext, cause: HoldCause): FixPlan[] {
  const { workload } = context.standing;
  switch (cause.code) {
    case "queue-missing": {
      const names = cause.kind !== "LocalQueue" ? [] : cause.meant ? [cause.meant] : cause.others.slice(0, MOST_QUEUES);
      return names.flatMap((name) => requeue(context, name));
    }
    case "queue-no-flavor":
      return cause.mismatches.slice(0, MOST_QUEUES).flatMap((mismatch) => suitFlavor(context, mismatch));
    case "queue-too-big":
      return [
        ...shrink(context, cause),
        ...cause.mismatches.slice(0, 1).flatMap((mismatch) => suitFlavor(context, mismatch)),
      ];
    case "queue-topology":
      return fewerPods(context, cause.fit);
    case "queue-deactivated": {
      const title = `Reactivate Workload ${workload.metadata.name}`;
      const field = { path: ["spec", "active"], value: true };
      return editJob(context, title, [workload], field, afresh(workload, { active: true }));
    }
    case "queue-no-workload": {
      const { priorityClass, meant } = cause;
      const title = meant
        ? `Use WorkloadPriorityClass ${meant}`
        : `Remove the label that names WorkloadPriorityClass ${priorityClass}`;
      const field = { path: ["metadata", "labels", PRIORITY_CLASS_LABEL], value: meant };
      return priorityClass ? editJob(context, title, labelled(context), field, workload) : [];
    }
    default:
      return [];
  }
}

/** For a Job that is suspended with no queue behind it. */
export function resumePlan(cluster: Cluster, subject: Subject, job: Job): FixPlan {
  const pods = desiredPods(cluster, job).map((pod) => admit(cluster, pod).pod);
  return planOf({
    title: `Resume ${nameOf(targetOf(job))}`,
    ...editOf(job, [{ path: ["spec", "suspend"], value: false }]).draft,
    notes: ["Someone or some controller suspended it on purpose. Find out which before resuming it."],
    ...lasting(cluster, subject, job),
    ...checkOnNodes(cluster, pods),
  });
}

/** An admitted job that cannot start keeps others from its quota. */
export function giveQuotaBack({ cluster, standing: { workload, queue } }: QueueContext): FixPlan[] {
  const waiting = queue ? lineOf(cluster, queue).workloads.length : 0;
  if (waiting === 0 || ownerRefOf(workload).kind === "Pod") return [];
  const { draft } = editOf(workload, [{ path: ["spec", "active"], value: false }]);
  return [
    planOf({
      title: `Meanwhile, give its quota back, as ${counted(waiting, "Workload waits", "Workloads wait")} for it`,
      ...draft,
      weakens: ["Kueue stops all of the job's pods, and holds it until the undo reactivates it."],
    }),
  ];
}
