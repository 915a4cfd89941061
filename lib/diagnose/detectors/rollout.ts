import type { Cluster } from "@/lib/cluster/cluster";
import { podsOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { refOf } from "@/lib/k8s/kinds";
import { isFinished, isPending, isTerminating, revisionHashOf } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { replicasOf, rolloutBudget } from "@/lib/k8s/workloads";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import { admit } from "@/lib/simulate/admission/admit";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import type { Cause } from "../cause";

function fitsWithout(cluster: Cluster, pod: Pod, others: readonly Pod[]): boolean {
  return cluster.suppose((cluster) => {
    for (const other of others) cluster.assumeGone(refOf(other));
    return runFilters(cluster, pod).verdict === "fits";
  });
}

/** The new pod would fit if the old ones left, and the strategy lets none leave until it does. */
export function rolloutDeadlock(
  { workload, pod }: Subject,
  filterResult: FilterResult,
  over: Cause,
): Cause | undefined {
  if (workload?.kind !== "Deployment" && workload?.kind !== "DaemonSet") return undefined;
  const { cluster } = filterResult;
  if (workload.kind === "Deployment" && cluster.ownedBy(workload).length === 1 && revisionHashOf(pod)) return undefined;
  const live = podsOf(cluster, workload).filter((each) => !isFinished(each) && !isTerminating(each));
  const running = live.filter((each) => !isPending(each));
  const oldPods = running.filter((each) => revisionHashOf(each) !== revisionHashOf(pod));
  const replicas = replicasOf(workload) ?? running.length;
  const budget = rolloutBudget(workload, replicas);
  const mayRemoveOne = running.length > replicas - budget.maxUnavailable;
  if (oldPods.length === 0 || mayRemoveOne || !fitsWithout(cluster, filterResult.pod, oldPods)) return undefined;
  return { code: "rollout-deadlock", workload, budget, replicas, oldPods, over };
}

/** A StatefulSet's template was corrected, and its stuck pod still has the old one. */
export function outdatedPod({ workload, pod }: Subject, { cluster }: FilterResult): Cause | undefined {
  if (workload?.kind !== "StatefulSet") return undefined;
  const wanted = workload.status?.updateRevision;
  if (!wanted || !revisionHashOf(pod) || wanted === revisionHashOf(pod)) return undefined;
  const fresh = admit(cluster, samplePod(cluster, workload)).pod;
  const successor = { ...pod, spec: { ...fresh.spec, volumes: pod.spec.volumes } };
  return runFilters(cluster, successor).verdict === "fits" ? { code: "outdated-pod", workload } : undefined;
}
