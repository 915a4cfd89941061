import { boundedCache } from "@/lib/base/bounded-cache";
import { controllerRef } from "@/lib/cluster/ownership";
import type { Subject, SubjectState } from "@/lib/cluster/subject";
import type { Actor } from "@/lib/diagnose/actor";
import type { Cause } from "@/lib/diagnose/cause";
import { type Diagnosis, diagnose, failedDiagnosis } from "@/lib/diagnose/diagnose";
import type { PolicyBreach } from "@/lib/diagnose/policy";
import { once } from "@/lib/diagnose/pool-reasons";
import type { Fix } from "@/lib/fix/fix";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { FilterResult, Verdict } from "@/lib/scheduler/filter-result";
import { type NodeVerdicts, nodeVerdicts } from "@/lib/scheduler/node-verdicts";
import type { ScoresByNode } from "@/lib/scheduler/scoring";
import { poolsWithoutNodes } from "@/lib/simulate/scale-up/scalable-pools";
import { obstaclesOf } from "./obstacles";
import { type FitState, poolFit } from "./pool-fit";
import { type GangEntry, gangEntry, type QueueEntry } from "./queue-entry";
import { type SelfCheck, selfCheck } from "./self-check";
import { poolReasons } from "./words/pools";
import { describePreemption, type PreemptionReport } from "./words/preemption";
import { summarise } from "./words/summary";

export interface PoolEntry {
  name: string;
  state: FitState;
  fit: number;
  total: number;
  reasons: string[];
  /** A word or two for each kind of reason, the most important first. */
  blockers: string[];
}

/** One pod, or one workload. The fields of `NodeVerdicts` are there when nodes are asked for. */
export interface ReportEntry extends Partial<NodeVerdicts> {
  /** Only under `workloads`. */
  kind?: string;
  namespace: string;
  name: string;
  verdict: Verdict;
  summary: string;
  state: SubjectState;
  cause: Cause["code"];
  actor: Actor;
  /** The workload that a pod belongs to. */
  workload?: { kind: string; name: string };
  /** The pool that it was meant for, which comes first in `pools`. */
  pool?: string;
  /** Nothing says which pool is meant, and `pool` is only the likeliest. */
  poolIsGuess?: boolean;
  /** For a manifest that could land outside the pools of its policy. */
  policyBreach?: PolicyBreach;
  pools: PoolEntry[];
  /** With `--scores`: by feasible node, each plugin's weighted score. */
  scores?: ScoresByNode;
  preemption?: PreemptionReport;
  selfCheck?: SelfCheck;
  /** Where it stands with Kueue. */
  queue?: QueueEntry;
  /** The pods with which it must start, if they are why it waits. */
  gang?: GangEntry;
  fixes: Fix[];
  /** For a manifest: how many pods it makes, and how many of them find a node. */
  replicas?: number;
  placed?: number;
  /** What else to know about a manifest, or about a workload that runs. */
  notes?: string[];
}

export function identityOf({ state, pod, workload }: Subject): Pick<ReportEntry, "kind" | "namespace" | "name"> {
  if (state !== "not-created" && state !== "proposed") return { namespace: namespaceOf(pod), name: pod.metadata.name };
  const object = workload ?? pod;
  // A queue also holds owners that are no built-in workload, such as a RayJob.
  const owner = state === "not-created" && !workload ? controllerRef(pod) : undefined;
  return { kind: (owner ?? object).kind, namespace: namespaceOf(object), name: (owner ?? object.metadata).name };
}

export function ownerOf(subject: Subject): ReportEntry["workload"] {
  const owner = identityOf(subject).kind ? undefined : subject.workload;
  return owner && { kind: owner.kind, name: owner.metadata.name };
}

function headOf(diagnosis: Diagnosis): Omit<ReportEntry, "pools" | "fixes"> {
  const { subject, verdict, cause, actor, pool, poolIsGuess } = diagnosis;
  // Here and below, a spread at the start of the object would take several times as long.
  return Object.assign(identityOf(subject), {
    verdict,
    summary: summarise(diagnosis),
    state: subject.state,
    cause: cause.code,
    actor,
    workload: ownerOf(subject),
    pool,
    poolIsGuess,
  });
}

/** A report has reasons for every workload and pool, and many are equal. */
const sharedText = boundedCache((text: string) => text);

function poolEntries(filterResult: FilterResult): PoolEntry[] {
  const { cluster } = filterResult;
  return [...cluster.pools, ...poolsWithoutNodes(cluster)].map((pool) => {
    const fit = poolFit(filterResult, pool);
    return {
      name: pool.name,
      state: fit.state,
      fit: fit.fit,
      total: fit.total,
      reasons: poolReasons(fit, cluster).map(sharedText),
      blockers: obstaclesOf(fit.state, fit.filterReasons).reasons,
    };
  });
}

/** A subject's entry, without fixes, from the filter result for its pod or for one with the same shape. */
export function judgedEntry(subject: Subject, filterResult: FilterResult, withNodes: boolean): ReportEntry {
  const diagnosis = diagnose(subject, filterResult);
  const isIntended = ({ name }: PoolEntry): number => Number(name === diagnosis.pool);
  const isUnplaced = subject.state === "pending" || subject.state === "proposed";
  return Object.assign(headOf(diagnosis), {
    pools: once(filterResult, poolEntries, () => poolEntries(filterResult)).toSorted(
      (a, b) => isIntended(b) - isIntended(a),
    ),
    ...(withNodes && once(filterResult, nodeVerdicts, () => nodeVerdicts(filterResult))),
    preemption: isUnplaced && filterResult.verdict === "blocked" ? describePreemption(filterResult) : undefined,
    selfCheck: selfCheck(subject, filterResult),
    gang: gangEntry(diagnosis.cause),
    fixes: [],
  });
}

export function failedEntry(subject: Subject, error: unknown): ReportEntry {
  return { ...headOf(failedDiagnosis(subject, error)), pools: [], fixes: [] };
}
