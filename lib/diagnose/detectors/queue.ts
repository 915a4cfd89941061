import type { Subject } from "@/lib/cluster/subject";
import { isBound, SELECTED_NODE } from "@/lib/k8s/claims";
import { namesOf } from "@/lib/k8s/kinds";
import { DEFAULT_SCHEDULER, isTerminating, podCondition } from "@/lib/k8s/pods";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { writtenSpec } from "../admitted";
import type { Cause } from "../cause";
import { latestEvent, schedulerSaid } from "../events";
import { gateKeeper } from "../gates";
import { nearMisses } from "../near-miss";
import { poolNames } from "../node-facts";
import { preemptionOf } from "../pool-reasons";
import { claimsOf, provisionerOf, provisioningProblem } from "../provisioning";
import { liveSchedulers, SCHEDULER_KEEPERS } from "../schedulers";

function otherScheduler({ pod }: Subject, filterResult: FilterResult): Cause[] {
  const scheduler = pod.spec.schedulerName || DEFAULT_SCHEDULER;
  if (hasKnownScheduler(filterResult.cluster, pod)) return [];
  const message = schedulerSaid(pod);
  const hasTried = message !== undefined || podCondition(pod, "PodScheduled")?.reason === "Unschedulable";
  const keeper = SCHEDULER_KEEPERS.get(scheduler);
  const alive = !keeper && (hasTried || liveSchedulers(filterResult.cluster).has(scheduler));
  const written = writtenSpec(filterResult.cluster, pod);
  const byWebhook = written !== undefined && (written.schedulerName || DEFAULT_SCHEDULER) !== scheduler;
  const [meant] = nearMisses(filterResult).flatMap((miss) =>
    miss.type === "name" && miss.field === "schedulerName" && !alive ? [miss.meant] : [],
  );
  return [{ code: "other-scheduler", scheduler, alive, byWebhook, keeper, meant, message }];
}

/** Why the default scheduler is not trying the pod at all. */
export function notQueued(subject: Subject, filterResult: FilterResult): Cause[] {
  const { pod } = subject;
  if (isTerminating(pod)) return [{ code: "being-deleted" }];
  const gates = pod.spec.schedulingGates?.map(({ name }) => name) ?? [];
  const ofScheduler = otherScheduler(subject, filterResult);
  if (gates.length === 0) return ofScheduler;
  return [{ code: "gated", gates, keeper: gateKeeper(filterResult.cluster, subject) }, ...ofScheduler];
}

/** The pod is getting in by evicting others, or is about to. */
export function preempting({ pod }: Subject, filterResult: FilterResult): Cause | undefined {
  const nominated = filterResult.cluster.node(pod.status?.nominatedNodeName ?? "");
  const leaving = [...(nominated?.pods ?? [])].filter(isTerminating);
  if (nominated && leaving.length > 0) return { code: "preempting", node: nominated.name, leaving, begun: true };
  const [best] = preemptionOf(filterResult).candidates;
  return best && { code: "preempting", node: best.node.name, leaving: best.victims, begun: false };
}

function awaitingVolume({ cluster, pod }: FilterResult): Cause | undefined {
  const waiting = claimsOf(cluster, pod)
    .filter((claim) => !isBound(claim))
    // A provisioner that gives up takes the annotation off again.
    .filter(
      (claim) => claim.metadata.annotations?.[SELECTED_NODE] ?? latestEvent(cluster, [claim], ["ProvisioningFailed"]),
    );
  const [first] = waiting;
  if (!first) return undefined;
  return {
    code: "awaiting-volume",
    claims: namesOf(waiting),
    node: first.metadata.annotations?.[SELECTED_NODE],
    provisioner: provisionerOf(cluster, first),
    problem: waiting.flatMap((claim) => provisioningProblem(cluster, claim) ?? [])[0],
  };
}

/** Why a pod that passes every filter has no node yet. */
export function stillWaiting({ pod }: Subject, filterResult: FilterResult): Cause {
  const { cluster, feasible } = filterResult;
  const room = { pools: poolNames(cluster, feasible), nodes: feasible.length };
  const message = schedulerSaid(pod);
  return (
    awaitingVolume(filterResult) ??
    (message ? { code: "scheduler-disagrees", ...room, message } : { code: "fits", ...room })
  );
}
