import { maxBy, unique } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import type { SubjectState } from "@/lib/cluster/subject";
import { type Diagnosis, diagnose } from "@/lib/diagnose/diagnose";
import { candidatePools } from "@/lib/diagnose/intended-pool";
import { poolNames } from "@/lib/diagnose/node-facts";
import { isHold } from "@/lib/diagnose/queues/cause";
import { type ClosestNode, closestNode } from "@/lib/features/map/closest-node";
import { type Caveat, workloadCaveat } from "@/lib/features/matrix/caveats";
import { type Column, columnsOf, findColumn } from "@/lib/features/matrix/columns";
import { type Row, waitingSince } from "@/lib/features/matrix/rows";
import { fullName } from "@/lib/k8s/kinds";
import { type SelfCheck, selfCheck } from "@/lib/report/self-check";
import { poolList } from "@/lib/report/words/phrases";
import { describePreemption, type PreemptionReport } from "@/lib/report/words/preemption";
import { summaryParts } from "@/lib/report/words/summary";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import { type Capped, capped } from "./capped";
import { type Evidence, evidenceOf } from "./evidence";
import { type FunnelView, funnelOf } from "./funnel";
import { type ReasonView, reasonViews } from "./reasons";
import { isRunningDaemonSet, withRowResult } from "./row-result";

export interface Explanation {
  name: string;
  state: SubjectState;
  verdict: FilterResult["verdict"];
  /** The pod that was judged, as `namespace/name`, if it exists. */
  pod?: string;
  /** The pods that it stands for. */
  pods: Capped<{ name: string; node?: string }>;
  /** When the oldest of them was created, if they wait. */
  since?: string;
  cause: string;
  action?: string;
  /** `optional`: no node takes the pod now, but one will without help. */
  fixes: "needed" | "optional" | "none";
  /** What must happen before any node is even tried. It keeps a green pool from misleading. */
  proviso?: string;
  /** For a pod that no node takes: the node of the leading pool that comes closest. */
  closest?: ClosestNode;
  /** What is wrong whatever the node. */
  everywhere: Capped<ReasonView>;
  /** For the column that was asked for or else the leading one. Absent when no node was read. */
  evidence?: Evidence;
  /** The pool that the pod was meant for or, failing that, runs on. */
  leadingPool?: string;
  meantFor?: string;
  /** Nothing says which pool is intended. These are the pools that the pod leaves open, the closest first. */
  candidates?: string[];
  /** Why a workload that runs is still not simply fine. */
  caveat?: string;
  columns: number;
  funnel: FunnelView;
  preemption?: PreemptionReport;
  selfCheck: SelfCheck | undefined;
}

const MOST_PODS = 20;

function leadingColumn({ pool, subject }: Diagnosis, { cluster, feasible }: FilterResult): Column | undefined {
  const node = cluster.node(subject.pod.spec.nodeName ?? "") ?? feasible[0];
  const name = pool ?? (node && cluster.poolOf(node).name);
  return (name && findColumn(cluster, name)) || maxBy(columnsOf(cluster), ({ nodes }) => nodes.length);
}

function podFacts({ subject, subjects }: Row): Pick<Explanation, "pod" | "pods" | "since"> {
  if (subject.state === "not-created" || subject.state === "proposed") return { pods: { items: [], more: 0 } };
  return {
    pod: fullName(subject.pod),
    pods: capped(subjects, MOST_PODS, ({ pod }) => ({ name: pod.metadata.name, node: pod.spec.nodeName })),
    since: waitingSince({ subject, subjects }),
  };
}

/** A diagnosis speaks of one pod, which says little of a workload whose many pods all run. */
function sentencesFor(cluster: Cluster, row: Row, diagnosis: Diagnosis): Pick<Explanation, "cause" | "action"> {
  const { cause } = diagnosis;
  const nodes = unique(row.subjects.flatMap(({ pod }) => cluster.node(pod.spec.nodeName ?? "") ?? []));
  if (cause.code !== "running" || cause.unknown || nodes.length < 2) return summaryParts(diagnosis);
  const used = poolNames(cluster, nodes);
  const spare = cause.pools.filter((pool) => !used.includes(pool));
  const where = `${counted(nodes.length, "node")} in ${poolList(used)}`;
  if (isRunningDaemonSet(row)) return { cause: `It runs one pod on each of ${where}.` };
  const elsewhere = spare.length > 0 ? `could also run in ${poolList(spare)}` : "no other pool would take one now";
  return { cause: `Its pods run on ${where}, and ${elsewhere}.` };
}

function provisoOf({ subject, cause, also }: Diagnosis): string | undefined {
  if (isHold(cause)) return "Once admitted";
  if (cause.code === "suspended") return "Once resumed";
  if ("gang" in cause) return "For one pod alone";
  if (subject.state === "not-created") return "Once created";
  if (subject.state === "not-starting") return "For the scheduler";
  if (subject.state === "pending" && subject.pod.spec.schedulingGates?.length) return "Without its gates";
  return [cause, ...also].some(({ code }) => code === "other-scheduler") ? "By the default scheduler" : undefined;
}

function caveatOf(cluster: Cluster, { id, running, subject: { state, workload } }: Row): Caveat | undefined {
  if (state !== "running" || (id.startsWith("Pod/") && workload)) return undefined;
  return workloadCaveat(cluster, { workload, running });
}

export function explain(cluster: Cluster, row: Row, column?: Column, groupBy?: string): Explanation {
  const { name, subject, running } = row;
  const caveat = caveatOf(cluster, row)?.sentence;
  return withRowResult(cluster, row, (first) => {
    const diagnosis = diagnose(subject, first);
    const candidates = diagnosis.poolIsGuess
      ? unique([diagnosis.pool ?? "", ...candidatePools(first).map((pool) => pool.name)])
      : undefined;
    // A diagnosis may suppose other pods away, after which its judgement can no longer name them.
    const filterResult = runFilters(cluster, first.pod);
    const leading = leadingColumn(diagnosis, filterResult);
    const isBlocked = subject.state === "pending" && filterResult.verdict === "blocked";
    const proviso = provisoOf(diagnosis);
    const hasClosest = isBlocked && !proviso && filterResult.everywhere.length === 0;
    const shown = column ?? leading;
    return {
      name,
      state: subject.state,
      verdict: diagnosis.verdict,
      ...podFacts(row),
      ...sentencesFor(cluster, row, diagnosis),
      fixes: diagnosis.actor !== "nobody" ? "needed" : isBlocked ? "optional" : "none",
      proviso,
      closest: hasClosest && leading ? closestNode(filterResult, leading.nodes, running) : undefined,
      everywhere: reasonViews(filterResult, filterResult.everywhere),
      evidence: shown && evidenceOf(filterResult, shown),
      leadingPool: leading?.id,
      meantFor: diagnosis.poolIsGuess ? undefined : diagnosis.pool,
      candidates,
      caveat,
      columns: columnsOf(cluster, groupBy).length,
      funnel: funnelOf(filterResult),
      preemption: isBlocked ? describePreemption(filterResult) : undefined,
      selfCheck: selfCheck(subject, filterResult),
    };
  });
}
