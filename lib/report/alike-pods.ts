import { ensure, groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import { shapeKey } from "@/lib/cluster/shape";
import type { Subject } from "@/lib/cluster/subject";
import { once } from "@/lib/diagnose/pool-reasons";
import { historyOf, twinKey } from "@/lib/diagnose/twins";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { scoresByNode } from "@/lib/scheduler/scoring";
import { failedEntry, identityOf, judgedEntry, ownerOf, type ReportEntry } from "./entry";
import { queueEntry } from "./queue-entry";

export interface EntryOptions {
  /** Adds the verdict on every node. */
  nodes?: boolean;
  /** Adds each plugin's score for every feasible node. */
  scores?: boolean;
  fixes?: boolean;
}

/** Subjects with equal keys share one run of the filters. */
function likenessOf({ state, pod, workload }: Subject): string {
  const owner = controllerRef(pod);
  return `${state} ${owner?.kind} ${owner?.name} ${workload?.kind} ${workload?.metadata.name} ${shapeKey(pod)}`;
}

/** Pods that share one run of the filters, because they differ only in their names and in what has happened to each. */
export interface AlikePods {
  subjects: [Subject, ...Subject[]];
  /** Shared with other workloads that differ only in their names. */
  twinKey?: string;
}

function mentionsWorkload(entry: ReportEntry): boolean {
  const name = entry.workload?.name ?? entry.name;
  return JSON.stringify([entry.summary, entry.pools, entry.preemption, entry.selfCheck]).includes(name);
}

/** `judged` holds the entries that a workload's twins can use too. */
export function explainAlike(
  cluster: Cluster,
  { subjects, twinKey }: AlikePods,
  { nodes = false, scores }: EntryOptions,
  judged: Map<string, Map<string, ReportEntry>>,
): ReportEntry[] {
  const shared =
    twinKey === undefined || scores ? undefined : ensure(judged, twinKey, () => new Map<string, ReportEntry>());
  const byHistory = new Map(shared);
  try {
    const histories = subjects.map((subject) => historyOf(cluster, subject));
    if (!histories.every((history) => byHistory.has(history))) {
      withFilterResult(cluster, subjects[0].pod, (filterResult) => {
        for (const [index, history] of histories.entries()) {
          if (byHistory.has(history)) continue;
          const entry = judgedEntry(subjects[index] as Subject, filterResult, nodes);
          if (scores) entry.scores = once(filterResult, scoresByNode, () => scoresByNode(filterResult));
          byHistory.set(history, entry);
          if (shared && !mentionsWorkload(entry)) shared.set(history, entry);
        }
      });
    }
    const workload = ownerOf(subjects[0]);
    return subjects.map((subject, index) => ({
      ...(byHistory.get(histories[index] as string) as ReportEntry),
      ...identityOf(subject),
      workload,
      queue: queueEntry(cluster, subject),
    }));
  } catch (error) {
    return subjects.map((subject) => failedEntry(subject, error));
  }
}

export function groupsOf(cluster: Cluster, subjects: readonly Subject[]): AlikePods[] {
  return [...groupBy(subjects, likenessOf).values()].map((alike) => {
    const subjects = alike as AlikePods["subjects"];
    return { subjects, twinKey: twinKey(cluster, subjects[0]) };
  });
}
