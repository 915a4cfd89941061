import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Actor } from "@/lib/diagnose/actor";
import { blockageOf } from "@/lib/diagnose/blockage";
import type { Cause } from "@/lib/diagnose/cause";
import { diagnose } from "@/lib/diagnose/diagnose";
import { candidatePools, intendedPool } from "@/lib/diagnose/intended-pool";
import { type NearMiss, nearMisses } from "@/lib/diagnose/near-miss";
import { policyPools } from "@/lib/diagnose/policy";
import type { Reason } from "@/lib/scheduler/reasons";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { admit } from "@/lib/simulate/admission/admit";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import { type PatchTarget, patchTargetOf } from "../plan/patch-target";
import type { Search } from "./explore";
import { firstEdits } from "./first-edits";
import { withinPolicy } from "./policy-edits";

/** What is wrong with a subject, and where a search for edits starts. */
export interface Problem extends Search {
  /** The main one first. */
  causes: Cause[];
  blocked: boolean;
  /** Who must act, by the diagnosis. */
  actor: Actor;
  /** The pools that the pod could equally be meant for, if nothing tells them apart. */
  guesses: string[];
  /** What rules out the intended pool. */
  obstacles: Reason[];
}

/** The template is what gets edited, and it may have changed since the pod was made. */
function missesInTemplate(cluster: Cluster, { workload, subject }: PatchTarget): NearMiss[] {
  const pod = workload ? admit(cluster, samplePod(cluster, workload)).pod : subject.pod;
  return withFilterResult(cluster, pod, nearMisses);
}

export function problemOf(cluster: Cluster, subject: Subject, pool?: string): Problem {
  const { diagnosis, open, obstacles, candidates } = withFilterResult(cluster, subject.pod, (filterResult) => {
    const nodes = pool === undefined ? cluster.nodes : (cluster.pools.find(({ name }) => name === pool)?.nodes ?? []);
    const intended = intendedPool(filterResult);
    return {
      obstacles: intended ? blockageOf(filterResult, intended).filterReasons.map(({ reason }) => reason) : [],
      candidates: candidatePools(filterResult).map(({ name }) => name),
      diagnosis: diagnose(subject, filterResult),
      open: nodes.some((node) => filterResult.outcome(node) !== "fail"),
    };
  });
  const causes = [diagnosis.cause, ...diagnosis.also];
  const target = patchTargetOf(cluster, subject);
  const blocked = diagnosis.verdict === "blocked";
  const guesses = diagnosis.poolIsGuess && pool === undefined ? candidates : [];
  const { actor, pool: intended } = diagnosis;
  const problem = { target, causes, pool, actor, intended, blocked, obstacles, guesses };
  if (subject.state === "running") return { ...problem, firstEdits: [] };
  const filtered = subject.state === "pending" ? !open : subject.state !== "not-starting";
  const isHeld = filtered || (subject.state === "pending" && blocked);
  // A pod that nothing holds back from a node needs only what its diagnosis names.
  const named = causes.flatMap((cause) => (cause.code === "near-miss" ? cause.misses : []));
  const starts = firstEdits({ cluster, target, causes, misses: isHeld ? missesInTemplate(cluster, target) : named });
  const lines = starts.filter((edits) => isHeld || edits.length > 0);
  // A node agent belongs on every node that it selects, and a pool that the user asks for outranks the policy.
  const pools = target.ref.kind === "DaemonSet" ? [] : policyPools(cluster, subject.pod, target.workload);
  const allowed = pools.filter(({ name }) => (pool ?? name) === name);
  if (allowed.length === 0) return { ...problem, firstEdits: lines };
  const firstLines = lines.length > 0 || subject.state !== "pending" ? lines : [[]];
  const confined = withinPolicy(cluster, target, firstLines, allowed).filter((edits) => isHeld || edits.length > 0);
  return { ...problem, firstEdits: confined, allowed: pools.map(({ name }) => name) };
}
