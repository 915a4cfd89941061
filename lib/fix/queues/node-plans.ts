import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { refOf } from "@/lib/k8s/kinds";
import { isKueueGate, QUEUE_LABEL } from "@/lib/k8s/queues";
import { hasLabels } from "@/lib/k8s/selectors";
import { applyStrategicPatch, strategicPatch } from "@/lib/k8s/strategic-patch";
import type { Pod, PodTemplate } from "@/lib/k8s/types/pod";
import type { ResourceFlavor } from "@/lib/k8s/types/queue";
import type { Workload } from "@/lib/k8s/types/workload";
import { templateOf, withTemplate } from "@/lib/k8s/workloads";
import { podsInTheWay } from "@/lib/simulate/queues/admitted-pods";
import { withFlavors } from "@/lib/simulate/queues/flavors";
import { podSetOf } from "@/lib/simulate/queues/pod-sets";
import { openWorkloads } from "@/lib/simulate/queues/workloads";
import type { PlacementChange } from "../plan/placement";
import type { FixPlan } from "../plan/plan";
import { checkInQueue, type QueueContext, withOwnTemplate } from "./check";

/** The usual search, which knows nothing of queues. */
export type PlanSearch = (cluster: Cluster, subject: Subject) => FixPlan[];

function released<Holder extends PodTemplate>(holder: Holder, flavors: ResourceFlavor[]): Holder {
  const gates = holder.spec.schedulingGates?.filter(({ name }) => !isKueueGate(name));
  return withFlavors(
    { ...holder, spec: { ...holder.spec, schedulingGates: gates?.length ? gates : undefined } },
    flavors,
  );
}

/** Supposes that the subject is resumed and ungated, with these flavors, and returns it as it then is. */
export function release(cluster: Hypothesis, { state, pod, workload }: Subject, flavors: ResourceFlavor[]): Subject {
  const template = workload && withTemplate(workload, released(templateOf(workload), flavors));
  const resumed: Workload | undefined =
    template?.kind === "Job" ? { ...template, spec: { ...template.spec, suspend: false } } : template;
  const freed: Pod = released(pod, flavors);
  if (resumed) cluster.assume(resumed);
  if (state === "pending") cluster.assume(freed);
  return { state: state === "pending" ? state : "proposed", pod: freed, workload: resumed };
}

function changeOf({ steps }: FixPlan): PlacementChange | undefined {
  const edits = steps.map((step) => (step.type === "in-source" ? step.edit : step));
  return edits.find((edit) => edit.type === "workload")?.change;
}

/** Whether a plan edits Kueue's gate or label, or leaves the flavor's nodes. Kueue would undo that, or refuse the job. */
function bypassesKueue(cluster: Cluster, plan: FixPlan, flavors: ResourceFlavor[]): boolean {
  const labels = Object.assign({}, ...flavors.map(({ spec }) => spec.nodeLabels));
  const after = changeOf(plan)?.after.template.spec;
  return (
    plan.paths.some((path) => path.includes("schedulingGates") || path.includes(QUEUE_LABEL)) ||
    (after !== undefined && !hasLabels(labels, after.nodeSelector)) ||
    (plan.nodesAfter ?? []).some((name) => !hasLabels(labels, cluster.node(name)?.labels ?? labels))
  );
}

/** An edited job enters the queue anew, where it may have to wait although its pods would fit. */
function throughQueue(context: QueueContext, plan: FixPlan, change: PlacementChange | undefined): FixPlan {
  if (!plan.verified || (!change && context.standing.workload.status?.admission)) return plan;
  const patch = change ? strategicPatch(change.before.template, change.after.template) : {};
  const edited = withOwnTemplate(context, (template) => applyStrategicPatch(template, patch));
  const { verified, alsoNeeds } = checkInQueue(context, [], edited);
  return verified ? plan : { ...plan, verified, alsoNeeds: [...alsoNeeds, ...plan.alsoNeeds] };
}

/** Fixes for what stops the pods on the nodes, among those that stay within the flavors. */
export function nodePlans(context: QueueContext, search: PlanSearch): FixPlan[] {
  const { cluster, subject, standing } = context;
  const podSet = podSetOf(standing.workload, subject.pod);
  const flavors = (podSet && standing.flavors?.get(podSet)) ?? [];
  const plans = cluster.suppose((cluster) => {
    const waits = standing.holds.some(({ code }) => code === "queue-full" || code === "queue-behind");
    for (const pod of waits ? podsInTheWay(cluster, standing) : []) cluster.assumeGone(refOf(pod));
    if (openWorkloads(cluster).includes(standing.workload)) cluster.assumeGone(refOf(standing.workload));
    return search(cluster, release(cluster, subject, flavors));
  });
  // A fix in an owner's form is followed by the same edit as a direct patch.
  const changeAt = (index: number): PlacementChange | undefined =>
    plans[index]?.actor === "workload-team" ? plans.slice(index).map(changeOf).find(Boolean) : undefined;
  return plans.flatMap((plan, index) =>
    bypassesKueue(cluster, plan, flavors) ? [] : throughQueue(context, plan, changeAt(index)),
  );
}
