import { type Diagnosis, diagnose } from "@/lib/causes/diagnose";
import { poolNames } from "@/lib/causes/node-facts";
import { type Judgement, judge } from "@/lib/engine/judge";
import { maxBy, unique } from "@/lib/k8s/collections";
import { counted } from "@/lib/k8s/english";
import { fullName } from "@/lib/k8s/kinds";
import type { Cluster } from "@/lib/model/cluster";
import type { SubjectState } from "@/lib/model/subject";
import { type SelfCheck, selfCheck } from "@/lib/report/self-check";
import { poolList } from "@/lib/report/words/phrases";
import { describePreemption, type PreemptionReport } from "@/lib/report/words/preemption";
import { summaryParts } from "@/lib/report/words/summary";
import { type Column, columnsOf, findColumn } from "../matrix/columns";
import type { Row } from "../matrix/rows";
import type { QueryContext } from "../query";
import { type Capped, capped } from "./capped";
import { type Evidence, evidenceOf } from "./evidence";
import { type FunnelView, funnelOf } from "./funnel";
import { type ReasonView, reasonViews } from "./reasons";
import { isRunningDaemonSet, withRowJudgement } from "./row-judgement";

export interface Explanation {
  kind: string;
  namespace: string;
  name: string;
  state: SubjectState;
  verdict: Judgement["verdict"];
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
  /** What is wrong whatever the node. */
  everywhere: Capped<ReasonView>;
  /** For the column that was asked for or else the leading one. Absent when no node was read. */
  evidence?: Evidence;
  /** The pool that the pod was meant for or, failing that, runs on. */
  leadingPool?: string;
  meantFor?: string;
  columns: number;
  funnel: FunnelView;
  preemption?: PreemptionReport;
  selfCheck: SelfCheck | undefined;
}

const MOST_PODS = 20;

function leadingColumn(context: QueryContext, { pool, subject }: Diagnosis, judgement: Judgement): Column | undefined {
  const { cluster } = context;
  const node = cluster.node(subject.pod.spec.nodeName ?? "") ?? judgement.feasible[0];
  const name = pool ?? (node && cluster.poolOf(node).name);
  return (name && findColumn(context, name)) || maxBy(columnsOf(cluster), ({ nodes }) => nodes.length);
}

function podFacts({ subject, subjects }: Row): Pick<Explanation, "pod" | "pods" | "since"> {
  if (subject.state === "not-created" || subject.state === "proposed") return { pods: { items: [], more: 0 } };
  const births = subject.state === "running" ? [] : subjects.flatMap(({ pod }) => pod.metadata.creationTimestamp ?? []);
  return {
    pod: fullName(subject.pod),
    pods: capped(subjects, MOST_PODS, ({ pod }) => ({ name: pod.metadata.name, node: pod.spec.nodeName })),
    since: births.sort()[0],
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
  if (subject.state === "not-created") return "Once created";
  if (subject.state === "not-starting") return "For the scheduler";
  if (subject.state === "pending" && subject.pod.spec.schedulingGates?.length) return "Without its gates";
  return [cause, ...also].some(({ code }) => code === "other-scheduler") ? "By the default scheduler" : undefined;
}

export function explain(context: QueryContext, row: Row, column?: Column, groupBy?: string): Explanation {
  const { kind, namespace, name, subject } = row;
  return withRowJudgement(context.cluster, row, (first) => {
    const diagnosis = diagnose(subject, first);
    // A diagnosis may suppose other pods away, after which its judgement can no longer name them.
    const judgement = judge(context.cluster, first.pod);
    const leading = leadingColumn(context, diagnosis, judgement);
    const isBlocked = subject.state === "pending" && judgement.verdict === "blocked";
    const shown = column ?? leading;
    return {
      kind,
      namespace,
      name,
      state: subject.state,
      verdict: diagnosis.verdict,
      ...podFacts(row),
      ...sentencesFor(context.cluster, row, diagnosis),
      fixes: diagnosis.actor !== "nobody" ? "needed" : isBlocked ? "optional" : "none",
      proviso: provisoOf(diagnosis),
      everywhere: reasonViews(judgement, judgement.everywhere),
      evidence: shown && evidenceOf(judgement, shown),
      leadingPool: leading?.id,
      meantFor: diagnosis.pool,
      columns: columnsOf(context.cluster, groupBy).length,
      funnel: funnelOf(judgement),
      preemption: isBlocked ? describePreemption(judgement) : undefined,
      selfCheck: selfCheck(subject, judgement),
    };
  });
}
