import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Cause } from "@/lib/diagnose/cause";
import { diagnose } from "@/lib/diagnose/diagnose";
import { isHold } from "@/lib/diagnose/queues/cause";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { admit } from "@/lib/simulate/admission/admit";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import { gangId } from "@/lib/simulate/queues/gangs";
import { podOfSet, podSetOf } from "@/lib/simulate/queues/pod-sets";
import { standingFor, suspendedJobOf } from "@/lib/simulate/queues/queued";
import type { Standing } from "@/lib/simulate/queues/standing";
import { type FixPlan, needing } from "../plan/plan";
import type { QueueContext } from "./check";
import { gangPlans } from "./gang-plans";
import { giveQuotaBack, jobPlans, resumePlan } from "./job-plans";
import { nodePlans, type PlanSearch, release } from "./node-plans";
import { queuePlans, relabelFlavor, tolerateInFlavor } from "./queue-plans";
import { taskFor } from "./tasks";

/** A subject's pod has its flavors' labels and tolerations added, but a fix starts from the pod without them. */
function asWritten(cluster: Cluster, subject: Subject, { workload: queued }: Standing): Subject {
  const { state, pod, workload } = subject;
  if (state === "pending")
    return { ...subject, pod: cluster.get("Pod", pod.metadata.name, pod.metadata.namespace) ?? pod };
  const podSet = podSetOf(queued, pod);
  const written = workload
    ? admit(cluster, samplePod(cluster, workload)).pod
    : podSet && podOfSet(cluster, queued, podSet);
  return { ...subject, pod: written ?? pod };
}

function plansOnNodes(context: QueueContext, causes: Cause[], search: PlanSearch): FixPlan[] {
  const astray = causes.find((cause) => cause.code === "flavor-no-nodes");
  if (astray) return relabelFlavor(context, astray);
  const inFlavor = causes.flatMap((cause) => (cause.code === "untolerated" ? tolerateInFlavor(context, cause) : []));
  return [...nodePlans(context, search), ...inFlavor];
}

function kueuePlans(context: QueueContext, causes: Cause[], search: PlanSearch): FixPlan[] {
  const holds = causes.filter(isHold);
  const forHolds = holds.flatMap((hold) => {
    const plans = [...jobPlans(context, hold), ...queuePlans(context, hold)];
    return plans.length > 0 ? plans : taskFor(context, hold);
  });
  const onNodes = causes.length > holds.length ? plansOnNodes(context, causes, search) : [];
  return [
    ...forHolds,
    ...onNodes,
    ...(causes.some(({ code }) => code === "quota-unused") ? giveQuotaBack(context) : []),
  ];
}

/** Fixes for a subject that is queued, suspended or part of a gang. `search` finds the fixes for any other. */
export function withQueuePlans(cluster: Cluster, subject: Subject, search: PlanSearch): FixPlan[] {
  const isWaiting = subject.state === "pending" || subject.state === "not-created";
  const [standing, job] = [isWaiting ? standingFor(cluster, subject) : undefined, suspendedJobOf(subject)];
  if (!standing && !job && !(isWaiting && gangId(subject.pod))) return search(cluster, subject);
  const { cause, also } = withFilterResult(cluster, subject.pod, (filterResult) => diagnose(subject, filterResult));
  const ofGang = gangPlans(cluster, subject, cause);
  if (ofGang) return ofGang;
  if (standing)
    return kueuePlans({ cluster, subject: asWritten(cluster, subject, standing), standing }, [cause, ...also], search);
  if (!job) return search(cluster, subject);
  const afterwards =
    also.length > 0 ? cluster.suppose((cluster) => search(cluster, release(cluster, subject, []))) : [];
  return [
    resumePlan(cluster, subject, job),
    ...afterwards.map((plan) => needing(plan, "The Job must also be resumed.")),
  ];
}
