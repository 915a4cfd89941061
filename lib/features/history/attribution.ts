import { unique } from "@/lib/base/collections";
import { capitalise, code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { podsOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { diagnose } from "@/lib/diagnose/diagnose";
import { formatRowId, type RowName } from "@/lib/features/matrix/row-id";
import { refOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { runFilters } from "@/lib/scheduler/run-filters";
import { admit } from "@/lib/simulate/admission/admit";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import type { Journal } from "./journal";
import type { ToldChange } from "./records";
import { type Suspect, suspectsFor } from "./suspects";
import { clockTime } from "./times";

export interface Attribution {
  explanation: string;
  changes: ToldChange[];
}

/** Of each type, so that a busy cluster's pods cannot crowd out the one change to a node. */
const MOST_SUSPECTS = 60;
const MOST_LISTED = 3;
/** These change a pod as it is created, so the waiting pod itself does not show what undoing them would do. */
const SHAPING_KINDS = ["LimitRange", "RuntimeClass", "PriorityClass", "Namespace"];
const TRIGGER_MS = 2 * 60_000;

function currentWorkload(cluster: Cluster, { workload }: Subject): Workload | undefined {
  return workload && cluster.get(workload.kind, workload.metadata.name, workload.metadata.namespace);
}

/** Whether the subject, or with `isRemade` the next pod of its workload, would get a node. */
function wouldStart(cluster: Cluster, subject: Subject, isRemade: boolean): boolean {
  const workload = currentWorkload(cluster, subject);
  if (subject.workload && (isRemade || subject.state === "not-created")) {
    const admitted = workload && admit(cluster, samplePod(cluster, workload));
    if (!admitted || admitted.refusals.length > 0) return false;
    return subject.state === "not-created" || runFilters(cluster, admitted.pod).verdict === "fits";
  }
  const result = runFilters(cluster, subject.pod);
  return (
    result.verdict === "fits" && (!subject.pod.spec.schedulingGates || diagnose(subject, result).verdict === "fits")
  );
}

function startsWithout(cluster: Cluster, subject: Subject, undone: Suspect[]): boolean {
  const isRemade = undone.some(({ type, told }) => type === "own" || SHAPING_KINDS.includes(told.kind));
  return cluster.suppose((cluster) => {
    for (const suspect of undone) suspect.undo(cluster);
    return wouldStart(cluster, subject, isRemade);
  });
}

function newestOfEachType(suspects: Suspect[]): Suspect[] {
  const seen = { own: 0, neighbour: 0, cluster: 0 };
  return suspects.filter(({ type }) => ++seen[type] <= MOST_SUSPECTS);
}

function withManager({ summary, manager }: ToldChange): string {
  return manager ? `${summary}, by ${code(manager)}` : summary;
}

function isOwnPods({ type, told }: Suspect, row: RowName): boolean {
  return type === "neighbour" && formatRowId({ ...told, namespace: told.namespace ?? "" }) === formatRowId(row);
}

/** The changes, newest first, that each kept the subject waiting. Failing that, those that did so together. */
function culprits(cluster: Cluster, subject: Subject, all: Suspect[]): Suspect[] {
  const neighbours = all.filter(({ type }) => type === "neighbour");
  const suspects = startsWithout(cluster, subject, neighbours) ? all : all.filter(({ type }) => type !== "neighbour");
  const alone = suspects.filter((suspect) => startsWithout(cluster, subject, [suspect]));
  if (alone.length > 0 || !startsWithout(cluster, subject, all)) return alone;
  // Rewinds until it fits, and then puts back whatever made no difference.
  const depth = all.findIndex((_, index) => startsWithout(cluster, subject, all.slice(0, index + 1)));
  let needed = all.slice(0, depth + 1);
  for (const suspect of all.slice(0, depth)) {
    const rest = needed.filter((each) => each !== suspect);
    if (startsWithout(cluster, subject, rest)) needed = rest;
  }
  return needed.reverse();
}

/** Finds the change that made a workload wait, by undoing the recorded ones in a hypothesis. */
export function attribute(
  cluster: Cluster,
  journal: Journal,
  row: RowName,
  subject: Subject,
  start: string,
): Attribution {
  const suspects = newestOfEachType(suspectsFor(cluster, journal, row, start, true));
  const trigger = suspects.find(
    ({ type, until }) => type === "own" && Math.abs(Date.parse(until) - Date.parse(start)) < TRIGGER_MS,
  );
  const canTest = subject.state !== "not-starting" && !wouldStart(cluster, subject, false);
  // A workload's own new pods take room only because it was scaled or created.
  const found = (canTest ? culprits(cluster, subject, suspects) : []).flatMap((suspect) =>
    isOwnPods(suspect, row) ? (trigger ?? []) : suspect,
  );
  const [cause] = found;
  if (cause) {
    const changes = unique(found)
      .slice(0, MOST_LISTED)
      .map(({ told }) => ({ ...told, isCause: true }));
    const until = subject.state === "not-created" ? "Its pods were admitted" : "It fitted";
    return { explanation: `${until} until ${clockTime(cause.told.at)}, when ${withManager(cause.told)}.`, changes };
  }
  if (!trigger) return { explanation: "No recorded change explains it.", changes: [] };
  const explanation = `It began when ${withManager(trigger.told)}. No other recorded change explains it.`;
  return { explanation, changes: [trigger.told] };
}

/** What let a workload start: an edit of its own, or the change before which its last pod would still have waited. */
export function endingOf(cluster: Cluster, journal: Journal, row: RowName, subject: Subject, start: string): string {
  const workload = currentWorkload(cluster, subject);
  const { uid, name, namespace } = subject.pod.metadata;
  const pod = cluster.get("Pod", name, namespace);
  const wasKept = subject.state === "not-created" || pod?.metadata.uid === uid;
  if (subject.workload ? !workload : !wasKept) return `The ${row.kind} was deleted.`;
  const since = newestOfEachType(
    suspectsFor(cluster, journal, row, start, false).filter(({ until }) => until >= start),
  );
  const edit = since.find(({ type, until }) => type === "own" && until > start);
  if (!wasKept && edit) return `${capitalise(withManager(edit.told))}.`;
  const isNew = (each: Pod): boolean => each.metadata.uid === uid || (each.metadata.creationTimestamp ?? "") >= start;
  const started = (workload ? podsOf(cluster, workload) : [subject.pod]).filter(isNew);
  const cure = cluster.suppose((cluster) => {
    for (const each of started) cluster.assumeGone(refOf(each));
    const canTest = subject.state !== "not-starting" && wouldStart(cluster, subject, false);
    const others = canTest ? since.filter((suspect) => !isOwnPods(suspect, row)) : [];
    return others.find((_, index) => !startsWithout(cluster, subject, others.slice(0, index + 1)));
  });
  if (cure) return `It started after ${withManager(cure.told)}.`;
  return wasKept ? "Its pods started." : "The waiting pods were deleted.";
}
