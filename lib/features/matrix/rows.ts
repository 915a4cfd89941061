import type { Cluster } from "@/lib/cluster/cluster";
import { compareObjects } from "@/lib/cluster/object-store";
import { subjectOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import type { QueryContext } from "@/lib/features/query";
import type { Pod } from "@/lib/k8s/types/pod";
import { admit } from "@/lib/simulate/admission/admit";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import { casesOf } from "./cases";
import { formatRowId, parseRowId, type RowName } from "./row-id";
import { type IndexedWorkload, workloadIndex } from "./workload-index";

export interface Row extends RowName {
  id: string;
  /** The pod to explain: one with the worst cause, unless the id names another. */
  subject: Subject;
  /** The pods that it stands for: those with the same cause or, with nothing wrong, all that run. */
  subjects: Subject[];
  /** All of the workload's pods that run. */
  running: Pod[];
}

export function findEntry(cluster: Cluster, id: string): IndexedWorkload | undefined {
  const name = parseRowId(id);
  const entry = workloadIndex(cluster).get(formatRowId(name));
  if (entry || name.kind !== "Pod") return entry;
  // A pod can be asked for by its own name, though the matrix lists its workload.
  const pod = cluster.get("Pod", name.name, name.namespace);
  if (!pod) return undefined;
  const subject = subjectOf(cluster, pod);
  const runs = subject.state === "running";
  return { ...name, id, workload: subject.workload, troubled: runs ? [] : [subject], running: runs ? [pod] : [] };
}

/** The pods of a workload with nothing wrong, or the one that it would make. */
export function calmSubjects(cluster: Cluster, { running, workload }: IndexedWorkload): Subject[] {
  if (running.length > 0) return running.toSorted(compareObjects).map((pod) => ({ state: "running", pod, workload }));
  return workload ? [{ state: "proposed", pod: admit(cluster, samplePod(cluster, workload)).pod, workload }] : [];
}

export function findRow(cluster: Cluster, rowId: string): Row | undefined {
  const entry = findEntry(cluster, rowId);
  if (!entry) return undefined;
  const { pod } = parseRowId(rowId);
  const isNamed = (subject: Subject): boolean => subject.pod.metadata.name === pod;
  const cases = casesOf(cluster, entry);
  const subjects =
    (cases.find((one) => one.subjects.some(isNamed)) ?? cases[0])?.subjects ?? calmSubjects(cluster, entry);
  const subject = subjects.find(isNamed) ?? subjects[0];
  const { id, kind, namespace, name, running } = entry;
  return subject && { id, kind, namespace, name, subject, subjects, running };
}

/** A query's `follows`, for an answer about one row. */
export function followRow({ cluster }: QueryContext, { row }: { row: string }): Subject[] {
  const found = findRow(cluster, row);
  return found ? [found.subject] : [];
}

/** When the oldest of these pods was created, if they are waiting. */
export function waitingSince({ subject, subjects }: Pick<Row, "subject" | "subjects">): string | undefined {
  if (subject.state !== "pending" && subject.state !== "not-starting") return undefined;
  return subjects.flatMap(({ pod }) => pod.metadata.creationTimestamp ?? []).sort()[0];
}
