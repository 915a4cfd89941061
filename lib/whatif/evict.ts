import { isDaemonPod } from "@/lib/growth/daemons";
import { fullName } from "@/lib/k8s/kinds";
import { isTerminating } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import { controllerRef } from "@/lib/model/ownership";
import { createPod, deletePod } from "@/lib/simulate/lifecycle";
import type { Effects, Eviction, Seeker } from "./outcome";
import { replacementOf } from "./replicas";

/** Creates a pod as the API server would, and has it wait for a node. */
export function enqueue(cluster: Cluster, { seekers }: Effects, seeker: Seeker): void {
  const { pod, refusals } = createPod(cluster, seeker.pod);
  seekers.set(fullName(pod), { ...seeker, pod, isRefused: refusals.length > 0 });
}

/** Deletes a pod that nothing replaces. */
export function drop(cluster: Cluster, { seekers, opened, dropped }: Effects, pod: Pod): void {
  deletePod(cluster, pod);
  seekers.delete(fullName(pod));
  if (pod.spec.nodeName) opened.add(pod.spec.nodeName);
  dropped.push(pod);
}

export function evict(cluster: Cluster, effects: Effects, pod: Pod, eviction: Eviction): void {
  // A DaemonSet does not come back to a node whose taint has evicted it.
  if (isDaemonPod(pod) && eviction.why !== "preempted") {
    drop(cluster, effects, pod);
    return;
  }
  deletePod(cluster, pod);
  effects.opened.add(eviction.node);
  if (isTerminating(pod)) return;
  const replacement = replacementOf(cluster, pod);
  const seeker: Seeker = { role: "displaced", pod: replacement, left: { ...eviction, pod } };
  if (controllerRef(pod)) enqueue(cluster, effects, seeker);
  else effects.seekers.set(fullName(pod), { ...seeker, isBare: true });
}
