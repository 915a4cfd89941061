import { groupBy, maxBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { podsOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { diagnosisOf } from "@/lib/diagnose/diagnose";
import { troubledSubjects } from "@/lib/diagnose/troubled";
import { rowIdOf } from "@/lib/features/matrix/row-id";
import { isFinished, isTerminating } from "@/lib/k8s/pods";
import { replicasOf } from "@/lib/k8s/workloads";
import { causeGroup, summarise } from "@/lib/report/words/summary";
import type { Phase } from "./records";

/** By row id. A pod that is being deleted no longer waits for anything. */
export function waitingWorkloads(cluster: Cluster): Map<string, Subject[]> {
  const waiting = troubledSubjects(cluster).filter(({ pod, state }) => state !== "running" && !isTerminating(pod));
  return groupBy(waiting, rowIdOf);
}

/** A pod without a node says more than one that is merely slow to start. */
export function representativeOf(subjects: Subject[]): Subject {
  return maxBy(subjects, ({ state }) => Number(state !== "not-starting")) as Subject;
}

/** Pods that were never created count too. */
export function podsWaiting(cluster: Cluster, subjects: Subject[]): number {
  const { workload } = subjects.find(({ state }) => state === "not-created") ?? {};
  if (!workload) return subjects.length;
  const missing = (replicasOf(workload) ?? 0) - podsOf(cluster, workload).filter((pod) => !isFinished(pod)).length;
  return subjects.length - 1 + Math.max(missing, 1);
}

export function causeOf(cluster: Cluster, subject: Subject): Omit<Phase, "at" | "pods"> {
  const diagnosis = diagnosisOf(cluster, subject);
  const { cause, actor } = diagnosis;
  return { cause: cause.code, title: causeGroup(diagnosis).title, actor, summary: summarise(diagnosis) };
}
