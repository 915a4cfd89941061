import { messageOf } from "@/lib/base/errors";
import { Interrupted } from "@/lib/base/interruption";
import type { Cluster } from "@/lib/cluster/cluster";
import { type LocalCluster, localCluster } from "@/lib/cluster/local-cluster";
import type { Subject } from "@/lib/cluster/subject";
import { namespaceOf } from "@/lib/k8s/kinds";
import { isTerminating } from "@/lib/k8s/pods";
import type { FilterResult, Verdict } from "@/lib/scheduler/filter-result";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { isUnknown, unread } from "@/lib/scheduler/unknowns";
import { desiredPods } from "@/lib/simulate/controllers/desired-pods";
import { type Actor, actorFor } from "./actor";
import { blockers, blockersIfBlocked } from "./blockers";
import type { Cause } from "./cause";
import { notCreated } from "./detectors/creation";
import { leftToFargate } from "./detectors/platform-nodes";
import { notQueued, preempting, stillWaiting } from "./detectors/queue";
import { outdatedPod, rolloutDeadlock } from "./detectors/rollout";
import { running } from "./detectors/running";
import { notStarting } from "./detectors/starting";
import { schedulerSaid } from "./events";
import { candidatePools, intendedPool } from "./intended-pool";
import { policyPools } from "./policy";
import { distinct, reasonsOnPool } from "./pool-reasons";
import { isBatchCause } from "./queues/cause";
import { withQueues } from "./queues/causes";

export interface Diagnosis {
  subject: Subject;
  /** Unlike that of the filters, it takes gates, the scheduler's name and refusals into account. */
  verdict: Verdict;
  cause: Cause;
  /** What else is in the way, most important first. */
  also: Cause[];
  /** The pool that the pod was meant for. It may have no nodes yet. */
  pool?: string;
  /** Neither a policy nor the pod says which pool is meant, and `pool` is only the likeliest. */
  poolIsGuess?: boolean;
  actor: Actor;
  /** Set when the pod selects other nodes than those of this pool, where the policy puts it. */
  belongsIn?: string;
  /** On such a cluster one person does everything, so the actor is never another team. */
  local?: LocalCluster;
}

function unknown({ pod }: Subject, filterResult: FilterResult): Cause {
  const filterReasons = distinct(filterResult.cluster.pools.flatMap((pool) => reasonsOnPool(filterResult, pool)));
  const reasons = [
    ...unread(filterResult.cluster, ["Node"]),
    ...filterReasons.map(({ reason }) => reason).filter(isUnknown),
  ];
  return { code: "unknown", reasons, message: schedulerSaid(pod) };
}

/** What rules out the intended pool for certain, although some other node cannot be judged. */
function certainBlockers(filterResult: FilterResult): Cause[] {
  const isRuledOut = intendedPool(filterResult)?.nodes.every((node) => filterResult.outcome(node) === "fail");
  return isRuledOut ? blockers(filterResult).filter(isAboutPresentNodes) : [];
}

function isAboutPresentNodes(cause: Cause): boolean {
  return !("scaleUp" in cause) && cause.code !== "other-pools" && cause.code !== "autoscaler-event";
}

/** What the filters say, with the rollout behind it where there is one. */
function unplaced(subject: Subject, filterResult: FilterResult): Cause[] {
  if (filterResult.verdict === "unknown") return [unknown(subject, filterResult), ...certainBlockers(filterResult)];
  if (filterResult.verdict === "fits") return [stillWaiting(subject, filterResult)];
  const causes = blockers(filterResult);
  const evicting = preempting(subject, filterResult);
  if (evicting) return [evicting, ...causes.filter(isAboutPresentNodes)];
  const outdated = outdatedPod(subject, filterResult);
  if (outdated) return [outdated, ...causes.filter(isAboutPresentNodes)];
  const over = causes.find(isAboutPresentNodes);
  const isCuredAnyway = causes[0]?.code === "scale-up" || over?.code === "near-miss";
  const deadlock = over && !isCuredAnyway ? rolloutDeadlock(subject, filterResult, over) : undefined;
  return deadlock ? [deadlock, ...causes.filter((cause) => cause !== over && isAboutPresentNodes(cause))] : causes;
}

function pending(subject: Subject, filterResult: FilterResult): Cause[] {
  const ofFargate = isTerminating(subject.pod) ? undefined : leftToFargate(filterResult.cluster, subject.pod);
  if (ofFargate && !subject.pod.spec.schedulingGates?.length) return [ofFargate];
  const held = notQueued(subject, filterResult);
  // Another scheduler that is running is not a cause. It only makes podfit's verdict less certain.
  const stopped = held.filter((cause) => cause.code !== "other-scheduler" || !cause.alive);
  if (stopped.length > 0) return [...stopped, ...blockersIfBlocked(filterResult)];
  const isOnlyOtherScheduler = held.length > 0 && filterResult.verdict === "fits" && subject.state === "pending";
  return isOnlyOtherScheduler ? held : unplaced(subject, filterResult);
}

/** A StatefulSet's claims, and those made from templates, come into being with the pod. */
function comesWithPod(cause: Cause): boolean {
  return "reason" in cause && typeof cause.reason === "object" && /claim-missing$/.test(cause.reason.code);
}

function uncreated(subject: Subject, filterResult: FilterResult): Cause[] {
  const { cluster } = filterResult;
  const refusals = notCreated(subject, filterResult);
  if (refusals.length === 0 && subject.state === "proposed") return pending(subject, filterResult);

  const lasting = blockersIfBlocked(filterResult).filter((cause) => !comesWithPod(cause) && isAboutPresentNodes(cause));
  if (refusals.length > 0) return [...refusals, ...lasting];
  const matchesNoNode = subject.workload?.kind === "DaemonSet" && desiredPods(cluster, subject.workload).length === 0;
  return matchesNoNode && lasting.length > 0 ? lasting : [{ code: "no-pods" }, ...lasting];
}

function causesOf(subject: Subject, filterResult: FilterResult): Cause[] {
  switch (subject.state) {
    case "pending":
      return pending(subject, filterResult);
    case "not-created":
    case "proposed":
      return uncreated(subject, filterResult);
    case "not-starting":
      return notStarting(subject, filterResult);
    case "running":
      return running(subject, filterResult);
  }
}

function verdictOf(cause: Cause, { cluster, verdict }: FilterResult): Verdict {
  switch (cause.code) {
    case "not-starting":
      return cause.problem ? "blocked" : cause.initialising ? "unknown" : verdict;
    case "platform-node":
      return cause.said === "" ? "unknown" : "blocked";
    case "finished":
      return cause.phase === "Failed" ? "blocked" : verdict;
    case "awaiting-volume":
      return cause.problem ? "blocked" : verdict;
    case "wrong-platform":
    case "node-down":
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
    case "gang-waiting":
      return "unknown";
    case "gang-missing":
      return cause.gap ? "unknown" : "blocked";
    default:
      return isBatchCause(cause) ? "blocked" : verdict;
  }
}

function poolNamedBy(cause: Cause, cluster: Cluster): { name: string } | undefined {
  if ("scaleUp" in cause) return cause.pool;
  if (cause.code === "misplaced") return cause.misplacement.pool;
  const node = "node" in cause && typeof cause.node === "string" ? cluster.node(cause.node) : undefined;
  return node && cluster.poolOf(node);
}

function poolOf(cause: Cause, filterResult: FilterResult): Pick<Diagnosis, "pool" | "poolIsGuess"> {
  const { cluster, pod } = filterResult;
  const named = poolNamedBy(cause, cluster);
  if (named) return { pool: named.name, poolIsGuess: false };
  const [pool, allowed] = [intendedPool(filterResult), policyPools(cluster, pod)];
  if (!pool) return {};
  if (!allowed[0]) return { pool: pool.name, poolIsGuess: candidatePools(filterResult).length > 1 };
  return { pool: (allowed.includes(pool) ? pool : allowed[0]).name, poolIsGuess: false };
}

const BY_SELECTION: Cause["code"][] = ["label-nowhere", "labels-conflict", "node-gone"];

/** Mending a pod where it is headed is no use if the policy wants it elsewhere. */
function poolToMoveTo({ pod, workload }: Subject, cause: Cause, cluster: Cluster): string | undefined {
  if (workload?.kind === "DaemonSet" || ("imposed" in cause && cause.imposed)) return undefined;
  const allowed = policyPools(cluster, pod, workload).map(({ name }) => name);
  const isAstray =
    "scope" in cause && cause.scope
      ? !cause.scope.tie && !allowed.includes(cause.scope.pool)
      : BY_SELECTION.includes(cause.code);
  return isAstray ? allowed[0] : undefined;
}

/** Names the root cause. `filterResult` is that of the subject's pod, lifted off its node if it has one. */
export function diagnose(subject: Subject, filterResult: FilterResult): Diagnosis {
  const { cluster } = filterResult;
  const [cause = unknown(subject, filterResult), ...also] = withQueues(subject, filterResult, () =>
    causesOf(subject, filterResult),
  );
  const [local, belongsIn] = [localCluster(cluster), poolToMoveTo(subject, cause, cluster)];
  const usual = actorFor(cause, namespaceOf(subject.pod), subject.workload?.kind === "DaemonSet");
  const actor = belongsIn || (local && usual !== "nobody") ? "workload-team" : usual;
  // A typo in a bound pod's limits comes before the kubelet's error that it explains.
  const decisive = subject.state === "not-starting" ? (also.at(-1) ?? cause) : cause;
  const verdict = verdictOf(decisive, filterResult);
  return { subject, verdict, cause, also, ...poolOf(cause, filterResult), actor, belongsIn, local };
}

/** Stands in for a diagnosis that threw, so that one pod's trouble never hides the others'. */
export function failedDiagnosis(subject: Subject, error: unknown): Diagnosis {
  if (error instanceof Interrupted) throw error;
  const cause: Cause = { code: "internal-error", error: messageOf(error) };
  return { subject, verdict: "unknown", cause, also: [], actor: "nobody" };
}

/** Runs the filters for one subject and diagnoses it. It does not throw. */
export function diagnosisOf(cluster: Cluster, subject: Subject): Diagnosis {
  try {
    return withFilterResult(cluster, subject.pod, (filterResult) => diagnose(subject, filterResult));
  } catch (error) {
    return failedDiagnosis(subject, error);
  }
}
