import type { Judgement } from "@/lib/engine/judge";
import { isUnknown } from "@/lib/engine/reasons";
import { namespaceOf } from "@/lib/k8s/kinds";
import { messageOf } from "@/lib/k8s/user-error";
import type { Subject } from "@/lib/model/subject";
import { desiredPods } from "@/lib/simulate/controller-pods";
import { type Actor, actorFor } from "./actor";
import { blockers } from "./blockers";
import type { Cause } from "./cause";
import { notCreated } from "./detectors/creation";
import { notQueued, preempting, stillWaiting } from "./detectors/queue";
import { outdatedPod, rolloutDeadlock } from "./detectors/rollout";
import { finished, running } from "./detectors/running";
import { notStarting } from "./detectors/starting";
import { schedulerSaid } from "./events";
import { intendedPool } from "./intended-pool";

import { distinct, poolFindings } from "./survey";

export type Verdict = Judgement["verdict"];

export interface Diagnosis {
  subject: Subject;
  /** Unlike a judgement's, it takes gates, the scheduler's name and refusals into account. */
  verdict: Verdict;
  cause: Cause;
  /** What else is in the way, most important first. */
  also: Cause[];
  /** The pool that the pod was evidently meant for. It may have no nodes yet. */
  pool?: string;
  actor: Actor;
}

function unknown({ pod }: Subject, judgement: Judgement): Cause {
  const findings = distinct(judgement.cluster.pools.flatMap((pool) => poolFindings(judgement, pool)));
  const reasons = [...judgement.doubts, ...findings.map(({ reason }) => reason).filter(isUnknown)];
  return { code: "unknown", reasons, message: schedulerSaid(pod) };
}

/** What rules out the intended pool for certain, although some other node cannot be judged. */
function certainBlockers(judgement: Judgement): Cause[] {
  const isRuledOut = intendedPool(judgement)?.nodes.every((node) => judgement.outcome(node) === "fail");
  return isRuledOut ? blockers(judgement).filter(isAboutPresentNodes) : [];
}

function isAboutPresentNodes(cause: Cause): boolean {
  return !("growth" in cause) && cause.code !== "other-pools" && cause.code !== "autoscaler-event";
}

/** What the filters say, with the rollout behind it where there is one. */
function unplaced(subject: Subject, judgement: Judgement): Cause[] {
  if (judgement.verdict === "unknown") return [unknown(subject, judgement), ...certainBlockers(judgement)];
  if (judgement.verdict === "fits") return [stillWaiting(subject, judgement)];
  const causes = blockers(judgement);
  const evicting = preempting(subject, judgement);
  if (evicting) return [evicting, ...causes.filter(isAboutPresentNodes)];
  const outdated = outdatedPod(subject, judgement);
  if (outdated) return [outdated, ...causes.filter(isAboutPresentNodes)];
  const over = causes.find(isAboutPresentNodes);
  const isCuredAnyway = causes[0]?.code === "scale-up" || over?.code === "near-miss";
  const deadlock = over && !isCuredAnyway ? rolloutDeadlock(subject, judgement, over) : undefined;
  return deadlock ? [deadlock, ...causes.filter((cause) => cause !== over && isAboutPresentNodes(cause))] : causes;
}

function pending(subject: Subject, judgement: Judgement): Cause[] {
  // A scheduler that is at work is no cause; it only makes podfit's verdict less sure.
  const held = notQueued(subject, judgement);
  const stopped = held.filter((cause) => cause.code !== "other-scheduler" || !cause.alive);
  if (stopped.length > 0) return [...stopped, ...(judgement.verdict === "blocked" ? blockers(judgement) : [])];
  const isOnlyOtherScheduler = held.length > 0 && judgement.verdict === "fits" && subject.state === "pending";
  return isOnlyOtherScheduler ? held : unplaced(subject, judgement);
}

/** A StatefulSet's claims, and those made from templates, come into being with the pod. */
function comesWithPod(cause: Cause): boolean {
  return "reason" in cause && typeof cause.reason === "object" && /claim-missing$/.test(cause.reason.code);
}

function uncreated(subject: Subject, judgement: Judgement): Cause[] {
  const { cluster } = judgement;
  const refusals = notCreated(subject, judgement);
  if (refusals.length === 0 && subject.state === "proposed") return pending(subject, judgement);

  const next = judgement.verdict === "blocked" ? blockers(judgement).filter((cause) => !comesWithPod(cause)) : [];
  const lasting = next.filter(isAboutPresentNodes);
  if (refusals.length > 0) return [...refusals, ...lasting];
  const matchesNoNode = subject.workload?.kind === "DaemonSet" && desiredPods(cluster, subject.workload).length === 0;
  return matchesNoNode && lasting.length > 0 ? lasting : [{ code: "no-pods" }, ...lasting];
}

function causesOf(subject: Subject, judgement: Judgement): Cause[] {
  switch (subject.state) {
    case "pending":
      return pending(subject, judgement);
    case "not-created":
    case "proposed":
      return uncreated(subject, judgement);
    case "not-starting":
      return notStarting(subject, judgement);
    case "running": {
      const ended = finished(subject);
      return ended ? [ended] : running(subject, judgement);
    }
  }
}

function verdictOf(cause: Cause, { cluster, verdict }: Judgement): Verdict {
  switch (cause.code) {
    case "gated":
    case "being-deleted":
    case "refused":
    case "create-failed":
    case "node-gone":
    case "kubelet-rejected":
      return "blocked";
    case "other-scheduler":
      return verdict !== "blocked" && (cause.alive || cluster.gap("Pod")) ? "unknown" : "blocked";
    case "no-pods":
      return verdict === "blocked" ? verdict : "unknown";
    default:
      return verdict;
  }
}

function poolOf(cause: Cause, judgement: Judgement): string | undefined {
  if ("growth" in cause) return cause.pool.name;
  if (cause.code === "misplaced") return cause.misplacement.pool.name;
  const node = "node" in cause && typeof cause.node === "string" ? judgement.cluster.node(cause.node) : undefined;
  return node ? judgement.cluster.poolOf(node).name : intendedPool(judgement)?.name;
}

/** Names the root cause. The judgement is that of the subject's pod, lifted off its node if it has one. */
export function diagnose(subject: Subject, judgement: Judgement): Diagnosis {
  const [cause = unknown(subject, judgement), ...also] = causesOf(subject, judgement);
  const actor = actorFor(cause, namespaceOf(subject.pod), subject.workload?.kind === "DaemonSet");
  return { subject, verdict: verdictOf(cause, judgement), cause, also, pool: poolOf(cause, judgement), actor };
}

/** Stands in for a diagnosis that threw, so that one pod's trouble never hides the others'. */
export function failedDiagnosis(subject: Subject, error: unknown): Diagnosis {
  const cause: Cause = { code: "internal-error", error: messageOf(error) };
  return { subject, verdict: "unknown", cause, also: [], actor: "nobody" };
}
