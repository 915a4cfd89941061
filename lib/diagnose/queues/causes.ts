import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { isTerminating } from "@/lib/k8s/pods";
import { hasKueueGate } from "@/lib/k8s/queues";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { admit } from "@/lib/simulate/admission/admit";
import { desiredPods } from "@/lib/simulate/controllers/desired-pods";
import { gangId, gangOf } from "@/lib/simulate/queues/gangs";
import { standingFor, suspendedJobOf } from "@/lib/simulate/queues/queued";
import type { Cause } from "../cause";
import { gangCauses, gangNotFormed } from "./gangs";
import { admittedByKueue, heldByKueue, thenBlocked } from "./kueue";

/** These stop a pod before any scheduler looks at its group. */
function comesFirst(cause: Cause): boolean {
  return cause.code === "gated" || (cause.code === "other-scheduler" && cause.meant !== undefined);
}

function withGang({ state, pod }: Subject, { cluster }: FilterResult, usual: Cause[]): Cause[] {
  const gang = state === "pending" && !usual.some(comesFirst) ? gangOf(cluster, pod) : undefined;
  const causes = gang ? gangCauses(cluster, pod, gang) : [];
  const [first] = causes;
  if (!first) return usual;
  const ofNodes = usual.filter(({ code }) => !/^(other-scheduler|fits|scheduler-disagrees|unknown)$/.test(code));
  // A scheduler that has written to the group's status is running, even if it has placed no pod.
  const isSilent = !gang?.phase && !gang?.condition;
  const absent = usual.filter((cause) => isSilent && cause.code === "other-scheduler" && !cause.alive);
  if (first.code === "gang-short") return [...causes, ...absent];
  if (first.code === "unknown" || first.code === "gang-waiting")
    return ofNodes.length + absent.length > 0 ? usual : causes;
  return first.code === "gang-missing" && first.gap && ofNodes.length > 0 ? usual : [...causes, ...ofNodes];
}

/** A queue, a suspension or a gang decides before the nodes do. `usual` gives the causes of the pod by itself. */
export function withQueues(subject: Subject, filterResult: FilterResult, usual: () => Cause[]): Cause[] {
  const { cluster } = filterResult;
  const { state, pod } = subject;
  if ((state !== "pending" && state !== "not-created") || isTerminating(pod)) return usual();
  const standing = standingFor(cluster, subject);
  if (standing?.holds.length) {
    const gang = state === "pending" && !standing.workload.metadata.name ? gangOf(cluster, pod) : undefined;
    // Kueue makes a group's Workload only once all of its pods exist.
    const incomplete = gang?.system === "Kueue" && gangNotFormed(cluster, gang);
    return incomplete ? [incomplete] : heldByKueue(cluster, standing);
  }
  const job = suspendedJobOf(subject);
  if (job) {
    const pods = desiredPods(cluster, job);
    const spec = pods[0] && admit(cluster, pods[0]).pod.spec;
    return [{ code: "suspended" }, ...thenBlocked(cluster, spec ? pods.map((each) => ({ ...each, spec })) : [])];
  }
  const causes = withGang(subject, filterResult, usual());
  return standing ? admittedByKueue(cluster, subject, standing, causes) : causes;
}

/** Pods that are otherwise alike get the same diagnosis only if this is equal too. */
export function queueLikeness(cluster: Cluster, subject: Subject): string {
  const { pod } = subject;
  const standing = hasKueueGate(pod) ? standingFor(cluster, subject) : undefined;
  const hold = standing?.holds[0];
  const isShared = hold && /^queue-(full|too-big|missing|stopped|inactive)$/.test(hold.code);
  return `${gangId(pod)} ${isShared ? hold.code : standing?.workload.metadata.name}`;
}
