import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareObjects } from "@/lib/cluster/object-store";
import { shapeKey } from "@/lib/cluster/shape";
import type { Subject } from "@/lib/cluster/subject";
import type { Actor } from "@/lib/diagnose/actor";
import type { Cause } from "@/lib/diagnose/cause";
import { type Diagnosis, diagnosisOf, failedDiagnosis } from "@/lib/diagnose/diagnose";
import { diagnoseMisplaced } from "@/lib/diagnose/diagnose-misplaced";
import { hasStrayed, mayBeMisplaced } from "@/lib/diagnose/misplaced";
import { isHeldBack } from "@/lib/diagnose/queues/cause";
import { podCondition } from "@/lib/k8s/pods";
import { selectsNode } from "@/lib/k8s/selectors";
import { forbidsScheduling, tolerates } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import { causeGroup, summaryParts } from "@/lib/report/words/summary";
import { ROW_STATES, type RowState } from "./states";
import type { IndexedWorkload } from "./workload-index";

/** Those pods of one workload that have the same thing wrong. */
export interface Case {
  state: RowState;
  cause: { key: string; title: string };
  actor: Actor;
  /** The pool that they were meant for. */
  pool?: string;
  poolIsGuess?: boolean;
  summary: string;
  /** None of the workload's pods runs. */
  isDown: boolean;
  /** They are on their pool, and only might leave it. */
  isMereRisk: boolean;
  /** The one that was judged, and that stands for the rest. */
  subject: Subject;
  subjects: Subject[];
}

/** A DaemonSet can have thousands of waiting pods, no two alike. Past this many, those with equal symptoms share a diagnosis. */
const MOST_SHAPES = 32;

const QUEUED = new Set<Cause["code"]>([
  "gated",
  "other-scheduler",
  "being-deleted",
  "preempting",
  "awaiting-volume",
  "scheduler-disagrees",
  "fits",
]);

function stateOf({ subject, verdict, cause }: Diagnosis): RowState {
  if (isHeldBack(cause)) return "waiting";
  if (subject.state === "not-created" || subject.state === "not-starting") return subject.state;
  if (subject.state !== "pending") return cause.code === "misplaced" ? "misplaced" : "running";
  if (QUEUED.has(cause.code)) return "waiting";
  return verdict === "unknown" ? "unknown" : "blocked";
}

function symptomKey({ state, pod }: Subject): string {
  const waiting = pod.status?.containerStatuses?.map((container) => container.state?.waiting?.reason);
  return `${state} ${podCondition(pod, "PodScheduled")?.message} ${waiting}`;
}

function alike(troubled: Subject[]): Subject[][] {
  const shapes = groupBy(troubled, ({ state, pod }) => state + shapeKey(pod));
  return [...(shapes.size > MOST_SHAPES ? groupBy(troubled, symptomKey) : shapes).values()];
}

/** Running pods that may be misplaced. Those whose selectors and tolerations match their nodes in the same way share a result. */
function suspects(cluster: Cluster, { running, workload }: IndexedWorkload): Subject[][] {
  const situation = ({ spec }: Pod): string => {
    const node = cluster.node(spec.nodeName ?? "") as NodeInfo;
    const taints = node.taints.filter(forbidsScheduling);
    return `${selectsNode(spec, node)} ${taints.map((taint) => tolerates(spec.tolerations, taint) || taint.key)}`;
  };
  const pods = running.filter((pod) => mayBeMisplaced(cluster, pod)).sort(compareObjects);
  const toSubject = (pod: Pod): Subject => ({ state: "running", pod, workload });
  return [...groupBy(pods, situation).values()].map((group) => group.map(toSubject));
}

/** An error in the diagnosis of one pod must not fail the other rows. */
function diagnosisFor(cluster: Cluster, subject: Subject): Diagnosis | undefined {
  try {
    return subject.state === "running" ? diagnoseMisplaced(cluster, subject) : diagnosisOf(cluster, subject);
  } catch (error) {
    return failedDiagnosis(subject, error);
  }
}

function caseOf(cluster: Cluster, subjects: Subject[], isDown: boolean): Case | undefined {
  const subject = subjects[0] as Subject;
  const diagnosis = diagnosisFor(cluster, subject);
  if (!diagnosis) return undefined;
  const { actor, pool, poolIsGuess, cause } = diagnosis;
  const isMereRisk = cause.code === "misplaced" && !hasStrayed(cause);
  return {
    state: stateOf(diagnosis),
    cause: causeGroup(diagnosis),
    summary: summaryParts(diagnosis).cause,
    actor,
    pool,
    poolIsGuess,
    isDown,
    isMereRisk,
    subject,
    subjects,
  };
}

export function compareCases(a: Case, b: Case): number {
  const worse = ROW_STATES.indexOf(a.state) - ROW_STATES.indexOf(b.state);
  const needsSomeone = Number(b.actor !== "nobody") - Number(a.actor !== "nobody");
  const graver = Number(b.isDown) - Number(a.isDown) || Number(a.isMereRisk) - Number(b.isMereRisk);
  return worse || needsSomeone || graver || b.subjects.length - a.subjects.length;
}

function findCases(cluster: Cluster, entry: IndexedWorkload): Case[] {
  const cases = [...alike(entry.troubled), ...suspects(cluster, entry)]
    .flatMap((subjects) => caseOf(cluster, subjects, entry.running.length === 0) ?? [])
    .filter(({ state }) => state !== "running");
  // If a replica already runs on the wrong pool, the risk that others might is not reported too.
  const hasStrayed = cases.some(({ state, isMereRisk }) => state === "misplaced" && !isMereRisk);
  const shown = cases.filter(({ isMereRisk }) => !(hasStrayed && isMereRisk));
  return [...groupBy(shown, ({ state, cause }) => `${state} ${cause.key}`).values()]
    .map((same) => ({ ...(same[0] as Case), subjects: same.flatMap(({ subjects }) => subjects) }))
    .sort(compareCases);
}

/** What is wrong with a workload, worst first. */
export function casesOf(cluster: Cluster, entry: IndexedWorkload): Case[] {
  return cluster.memo(entry, () => findCases(cluster, entry));
}
