import type { Hypothesis } from "@/lib/cluster/cluster";
import { controllerRef, isDaemonPod } from "@/lib/cluster/ownership";
import { fullName } from "@/lib/k8s/kinds";
import { isTerminating } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Job } from "@/lib/k8s/types/workload";
import { createPod, deletePod } from "../lifecycle";
import { countEviction, type JobFailure, jobOf } from "./jobs";
import type { Effects, Eviction, IncomingPod } from "./outcome";
import { livePods, replacementOf } from "./replicas";
import { orderedSetOf } from "./stateful-order";

/** A pod that moves twice keeps the role and the eviction of its first move. */
export function record({ moves, waiting, held }: Effects, incoming: IncomingPod): void {
  const name = fullName(incoming.pod);
  const { role, left } = moves.get(name) ?? incoming;
  moves.set(name, { ...incoming, role, left, verdict: "blocked" });
  if (incoming.isBare || incoming.isHeld || incoming.isRefused) waiting.delete(name);
  else waiting.add(name);
  if (incoming.isHeld) held.add(name);
  else held.delete(name);
}

/** Creates a pod as the API server would, and has it wait for a node. */
export function create(cluster: Hypothesis, effects: Effects, incoming: IncomingPod): void {
  const { pod, refusals } = createPod(cluster, incoming.pod);
  record(effects, { ...incoming, pod, isHeld: false, isRefused: refusals.length > 0 });
}

/** Creates a pod or, if its StatefulSet keeps an order, holds it until its turn. */
export function enqueue(cluster: Hypothesis, effects: Effects, incoming: IncomingPod): void {
  if (orderedSetOf(cluster, incoming.pod)) record(effects, { ...incoming, isHeld: true });
  else create(cluster, effects, incoming);
}

function remove(cluster: Hypothesis, { opened }: Effects, pod: Pod): void {
  deletePod(cluster, pod);
  if (pod.spec.nodeName) opened.add(pod.spec.nodeName);
}

/** Deletes a pod that nothing replaces. */
export function drop(cluster: Hypothesis, effects: Effects, pod: Pod): void {
  remove(cluster, effects, pod);
  effects.moves.delete(fullName(pod));
  effects.waiting.delete(fullName(pod));
  effects.held.delete(fullName(pod));
  effects.dropped.push(pod);
}

/** A Job that fails deletes all of its pods. Those on the node that is being emptied still count as displaced. */
function failJob(cluster: Hypothesis, effects: Effects, job: Job, jobFailure: JobFailure, eviction: Eviction): void {
  for (const pod of livePods(cluster, job)) {
    if (!effects.moves.get(fullName(pod))?.left && pod.spec.nodeName !== eviction.node) {
      drop(cluster, effects, pod);
      continue;
    }
    remove(cluster, effects, pod);
    const left = { ...eviction, pod };
    record(effects, { role: "displaced", pod: replacementOf(cluster, pod), left, isBare: true, jobFailure });
  }
}

export function evict(cluster: Hypothesis, effects: Effects, pod: Pod, eviction: Eviction): void {
  // A DaemonSet does not come back to a node whose taint has evicted it.
  if (isDaemonPod(pod) && eviction.why !== "preempted" && eviction.why !== "restart") {
    drop(cluster, effects, pod);
    return;
  }
  remove(cluster, effects, pod);
  if (isTerminating(pod)) return;
  const incoming: IncomingPod = { role: "displaced", pod: replacementOf(cluster, pod), left: { ...eviction, pod } };
  const job = jobOf(cluster, pod);
  const jobFailure = job && countEviction(cluster, job);
  if (controllerRef(pod) && !jobFailure) enqueue(cluster, effects, incoming);
  else record(effects, { ...incoming, isBare: true, jobFailure });
  if (jobFailure && jobFailure.by !== "index") failJob(cluster, effects, job, jobFailure, eviction);
}
