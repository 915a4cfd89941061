import { unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { plainText } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { isControlPlane, localCluster } from "@/lib/cluster/local-cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Actor } from "@/lib/diagnose/actor";
import type { Cause } from "@/lib/diagnose/cause";
import { obstacleName } from "@/lib/scheduler/reasons";
import { isMirrorPod } from "@/lib/simulate/scale-up/daemons";
import { advise, NOT_ENOUGH, type Ranked } from "./advice/adviser";
import { adviceFor } from "./advice/all";
import { editAndGrow } from "./advice/edit-and-grow";
import type { Fix } from "./fix";
import { pinPlans } from "./pin";
import { lastingRef } from "./plan/patch-target";
import { type FixPlan, needing, planOf, withNotes } from "./plan/plan";
import { nameOf } from "./plan/target";
import { propose } from "./propose";
import { withQueuePlans } from "./queues/plans";
import { renderFix } from "./render/render";
import { COST } from "./search/costs";
import { ceilingAbove, explore } from "./search/explore";
import { type Problem, problemOf } from "./search/problem";

export interface FixOptions {
  /** Only fixes with which the pod can run on this pool. */
  pool?: string;
  /** Advice that the caller cannot use. It is left out before the rest is ranked. */
  rejects?(plan: FixPlan): boolean;
}

const MOST_WAYS = 4;
const MOST_POOLS = 16;

/** A reason why the pod may stay blocked after any edit of its template. */
function beyondEdits({ causes, target }: Problem): string | undefined {
  if (causes.some(({ code }) => code === "create-failed")) return "the API server also refuses its pods";
  const isGated = causes.some(({ code }) => code === "gated");
  return isGated && !target.before.template.spec.schedulingGates?.length ? "new pods may be gated too" : undefined;
}

function qualified(plan: FixPlan, why: string | undefined): FixPlan {
  return why && plan.verified ? { ...plan, verified: false, notes: [...plan.notes, `Not verified: ${why}.`] } : plan;
}

function withNote(way: Ranked, note: string): Ranked {
  return { ...way, plans: way.plans.map((plan) => withNotes(plan, note)) };
}

const GUESS_NOTE =
  "Nothing says which pool this workload is meant for, so each pool that would work has a fix. A policy file can choose.";

/** Where every pool is tainted and nothing points to one, the choice is the user's. */
function oneForEachPool(cluster: Cluster, problem: Problem): Ranked[] {
  const pools = cluster.pools.filter(({ nodes }) => !nodes.every(isControlPlane)).slice(0, MOST_POOLS);
  const ways = pools.flatMap(({ name }) => {
    const [best] = explore(cluster, { ...problem, pool: name, firstOnly: true }).solutions;
    const isPlain = best?.edits.every(({ cost }) => cost < COST.shrinkToNode || cost >= COST.reservedPool);
    return best && isPlain ? [{ cost: best.cost, plans: propose(cluster, problem.target, best) }] : [];
  });
  return (ways.length > 1 ? ways.map((way) => withNote(way, GUESS_NOTE)) : ways).sort((a, b) => a.cost - b.cost);
}

/** The summary names who must act, so a reasonable fix for that team goes before a cheaper one for another. */
function ledBy(actor: Actor, ways: Ranked[]): Ranked[] {
  const lead = ways.find(({ cost, plans }) => cost < COST.shrinkToRoom && plans[0]?.actor === actor);
  return lead ? [lead, ...ways.filter((way) => way !== lead)] : ways;
}

/** Says that the search ran out of its budget: in a note on the best way, or in place of one. */
function withLimitTold(ways: Ranked[], { target, actor }: Problem, trials: number | undefined): Ranked[] {
  if (trials === undefined) return ways;
  const stopped = `podfit stopped its search after trying ${counted(trials, "set")} of edits`;
  const [best, ...others] = ways;
  if (!best) {
    const title = `No fix found: ${stopped}, and one may still exist`;
    return advise(0, { title, target: target.ref, actor });
  }
  return [withNote(best, `${stopped}, so a better fix may exist.`), ...others];
}

function rankedPlans(
  cluster: Cluster,
  problem: Problem,
  followOthers: boolean,
  rejects?: FixOptions["rejects"],
): Ranked[] {
  const { target, causes, intended, guesses, allowed } = problem;
  const [cause] = causes;
  const isOpenChoice = cause?.code === "untolerated" && guesses.length > 1;
  const choices = isOpenChoice ? oneForEachPool(cluster, problem) : [];
  if (choices.length > 0) return choices;

  const pool = cluster.pools.find(({ name }) => name === intended);
  const otherPools = cluster.pools
    .filter((each) => each !== pool && guesses.includes(each.name))
    .slice(0, MOST_WAYS - 1);
  // Two workloads may wait for each other, so another's fix is followed one step only.
  const firstFixFor = (other: Subject): FixPlan[] =>
    followOthers ? (rankedPlans(cluster, problemOf(cluster, other), false)[0]?.plans ?? []) : [];
  const context = { cluster, target, pool, otherPools, firstFixFor };
  // While the policy calls for an edit, more nodes alone would leave the pod free to land elsewhere.
  const mustMove = allowed !== undefined && problem.firstEdits.every((edits) => edits.some((edit) => edit.pool));
  const advice = adviceFor(causes, context, problem.pool).filter(({ plans }) =>
    plans.every((plan) => !rejects?.(plan) && (!plan.pool || (allowed?.includes(plan.pool) ?? true))),
  );
  const whole = advice.filter(({ isPartial }) => !isPartial && !(mustMove && cause?.code === "full"));
  const toBeat = problem.pool === undefined ? Math.min(...whole.map(({ cost }) => cost)) : undefined;
  // Any pod of a backlog may take the free room first, so lowering requests to fit it is not offered.
  const ceiling = whole.some(({ plans }) => plans[0]?.backlog) ? COST.shrinkToRoom : undefined;
  const { solutions, needsRoom, gaveUpAfter } = explore(cluster, { ...problem, toBeat, ceiling });
  const edits = solutions.map((solution) => ({ cost: solution.cost, plans: propose(cluster, target, solution) }));
  const isBettered = needsRoom && solutions.some(({ cost }) => cost < needsRoom.cost + COST.mendOther);
  const both = needsRoom && !isBettered ? editAndGrow(needsRoom, context) : [];
  const all = [...edits, ...whole, ...both].filter(({ plans }) => plans.length > 0).sort((a, b) => a.cost - b.cost);
  if (all.length === 0) return withLimitTold(advice, problem, gaveUpAfter);
  const sound = all.filter(({ cost }) => problem.pool !== undefined || cost < ceilingAbove(all[0]?.cost ?? 0));
  // On a local cluster the user makes every fix, so the actor does not affect the order.
  const ways = mustMove || localCluster(cluster) ? sound : ledBy(problem.actor, sound);
  return withLimitTold(ways.slice(0, MOST_WAYS), problem, gaveUpAfter);
}

/** Where nothing cures every replica: the typos that are worth correcting all the same, or else what is in the way. */
function lastResort(
  cluster: Cluster,
  { target, firstEdits: [edits = []], obstacles, intended, actor }: Problem,
): FixPlan[] {
  const after = edits.at(-1)?.after;
  if (after) return propose(cluster, target, { edits, after }).map((plan) => needing(plan, NOT_ENOUGH));
  const { ref } = target;
  const cause = plainText(listed(unique(obstacles.map(obstacleName))));
  const why = cause ? `pool ${intended} is ruled out by ${cause}` : "the present nodes cannot take every replica";
  const request = `Could you look at ${nameOf(ref)}? It cannot run because ${why}, and no edit of it is known to help.`;
  const isOthers = actor === "platform-team" || actor === "other-team";
  const title = `No edit that podfit can check helps: ${why}`;
  return [planOf({ title, target: ref, actor, request: isOthers ? request : undefined })];
}

/** For a running pod: a pin to the pool that it belongs in, or to each pool that it tolerates but does not select. */
function pinsFor(cluster: Cluster, { target, causes: [cause], pool }: Problem): FixPlan[] {
  if (target.ref.kind === "DaemonSet") return [];
  const tolerated = cause?.code === "running" ? cause.unheld.map((each) => each.pool.name) : [];
  const pools =
    cause?.code === "misplaced"
      ? [pool ?? cause.misplacement.pool.name]
      : tolerated.filter((name) => (pool ?? name) === name);
  return pools.slice(0, MOST_WAYS).flatMap((name) => pinPlans(cluster, target.subject, name, "required"));
}

/** On a local cluster there is nobody to send a request to. */
function byOneself(plan: FixPlan): FixPlan {
  return plan.actor === "nobody" ? plan : { ...plan, actor: "workload-team", request: undefined };
}

function plansFor(cluster: Cluster, problem: Problem, rejects: FixOptions["rejects"]): FixPlan[] {
  const { target, causes, pool } = problem;
  const isFailing = ["not-starting", "node-down", "finished"].includes(causes[0]?.code ?? "");
  if (target.subject.state === "running" && !isFailing) return pinsFor(cluster, problem);
  // The scheduler is making room already, or nobody wants the pod any more.
  const needsNothing = (cause: Cause): boolean =>
    cause.code === "preempting" ||
    cause.code === "being-deleted" ||
    (cause.code === "finished" && problem.actor === "nobody") ||
    (cause.code === "platform-node" && cause.said === "") ||
    (cause.code === "kubelet-rejected" && cause.replaced);
  if (pool === undefined && causes.some(needsNothing)) return [];
  // Only the best fix reports that an owner has no setting for it.
  const ways = rankedPlans(cluster, problem, true, rejects).map(({ plans }, index) =>
    index === 0 || plans.length === 1 ? plans : plans.filter(({ format }) => format !== "none"),
  );
  if (ways.length === 0 && problem.blocked && pool === undefined) return lastResort(cluster, problem);
  const workloads = [lastingRef(problem.target)];
  return ways.flat().map((plan) => qualified({ ...plan, workloads }, beyondEdits(problem)));
}

/** Fixes for a subject, best first. */
export function findPlans(cluster: Cluster, subject: Subject, { pool, rejects }: FixOptions = {}): FixPlan[] {
  if (isMirrorPod(subject.pod)) return [];
  const plans = withQueuePlans(cluster, subject, (cluster, subject) =>
    plansFor(cluster, problemOf(cluster, subject, pool), rejects),
  );
  return localCluster(cluster) ? plans.map(byOneself) : plans;
}

export function findFixes(cluster: Cluster, subject: Subject, options?: FixOptions): Fix[] {
  return findPlans(cluster, subject, options).map((plan) => renderFix(plan, cluster));
}
