import type { Cluster } from "@/lib/model/cluster";
import { compareObjects } from "@/lib/model/object-store";
import { subjectOf } from "@/lib/model/ownership";
import type { Subject } from "@/lib/model/subject";
import { admit } from "@/lib/simulate/admission";
import { samplePod } from "@/lib/simulate/controller-pods";
import type { QueryContext } from "../query";
import { casesOf } from "./cases";
import { census, type Entry } from "./census";
import { formatRowId, parseRowId, type RowName } from "./row-id";

export interface Row extends RowName {
  id: string;
  /** The pod to explain: one with the worst cause, unless the id names another. */
  subject: Subject;
  /** The pods that it stands for: those with the same cause or, with nothing wrong, all that run. */
  subjects: Subject[];
}

export function findEntry(cluster: Cluster, id: string): Entry | undefined {
  const name = parseRowId(id);
  const entry = census(cluster).get(formatRowId(name));
  if (entry || name.kind !== "Pod") return entry;
  // A pod can be asked for by its own name, though the matrix lists its workload.
  const pod = cluster.get("Pod", name.name, name.namespace);
  if (!pod) return undefined;
  const subject = subjectOf(cluster, pod);
  const runs = subject.state === "running";
  return { ...name, id, workload: subject.workload, troubled: runs ? [] : [subject], running: runs ? [pod] : [] };
}

/** The pods of a workload with nothing wrong, or the one that it would make. */
export function calmSubjects(cluster: Cluster, { running, workload }: Entry): Subject[] {
  if (running.length > 0) return running.toSorted(compareObjects).map((pod) => ({ state: "running", pod, workload }));
  return workload ? [{ state: "proposed", pod: admit(cluster, samplePod(cluster, workload)).pod, workload }] : [];
}

export function findRow({ cluster }: QueryContext, rowId: string): Row | undefined {
  const entry = findEntry(cluster, rowId);
  if (!entry) return undefined;
  const { pod } = parseRowId(rowId);
  const isNamed = (subject: Subject): boolean => subject.pod.metadata.name === pod;
  const cases = casesOf(cluster, entry);
  const subjects =
    (cases.find((one) => one.subjects.some(isNamed)) ?? cases[0])?.subjects ?? calmSubjects(cluster, entry);
  const subject = subjects.find(isNamed) ?? subjects[0];
  const { id, kind, namespace, name } = entry;
  return subject && { id, kind, namespace, name, subject, subjects };
}
