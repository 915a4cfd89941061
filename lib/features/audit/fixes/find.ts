import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { policyPools } from "@/lib/diagnose/policy";
import { poolsOfPods } from "@/lib/features/pools-of-pods";
import { subjectOfMove } from "@/lib/features/whatif/unplaced";
import type { Ranked } from "@/lib/fix/advice/adviser";
import { findPlans } from "@/lib/fix/find";
import type { Fix } from "@/lib/fix/fix";
import { pinPlans } from "@/lib/fix/pin";
import { patchTargetOf } from "@/lib/fix/plan/patch-target";
import type { FixPlan } from "@/lib/fix/plan/plan";
import { renderFix } from "@/lib/fix/render/render";
import { COST } from "@/lib/fix/search/costs";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { parseChange } from "@/lib/simulate/changes/changes";
import type { Finding, RuleName } from "../finding";
import { isLarge } from "../rule";
import { agentGaps } from "../rules/daemonset-gap";
import { ifStuckAfterRestart } from "../rules/restart";
import { ifRolloutStalls } from "../rules/rollout";
import { tollsOf } from "../tolls";
import { auditedWorkload, sampleOf } from "../workloads";
import { budgetFixes } from "./budgets";
import { adviceByHand } from "./by-hand";
import type { Case } from "./case";
import { clusterAdviceFor, type Idea, ideasFor, tried } from "./edits";
import { effortOf, SEARCH_EFFORT } from "./effort";
import { leaveLostNodes, oldPodFirst, spreadOut, tolerateEveryPool, untie } from "./placement-ideas";
import { estimatedReserve, knownReserve, type Reserves, spareNodes } from "./spare-nodes";

const MOST_WAYS = 3;

/** The cheapest ways that work. A costly idea, such as smaller requests, is tried only while there is no other. */
function bestOf(problem: Case, ideas: Idea[], known: (Ranked | undefined)[] = []): FixPlan[] {
  const ways = known.filter((way) => way !== undefined);
  const titles = new Set<string | undefined>();
  for (const idea of ideas.toSorted((a, b) => a.cost - b.cost)) {
    const isBettered =
      ways.filter(({ cost }) => cost <= idea.cost).length >= (idea.cost < COST.shrinkToRoom ? MOST_WAYS : 1);
    const way = isBettered || titles.has(idea.edits[0]?.title) ? undefined : tried(problem, idea);
    if (!way) continue;
    ways.push(way);
    for (const { title } of idea.edits) titles.add(title);
  }
  return ways
    .sort((a, b) => a.cost - b.cost)
    .slice(0, MOST_WAYS)
    .flatMap(({ plans }, index) =>
      index === 0 ? plans : plans.filter(({ format }) => format !== "none" || plans.length === 1),
    );
}

/** The edits that get the pod running which the worst failure leaves without a node. */
function ideasAfterFailure({ cluster, finding }: Case): Idea[] {
  const rough = isLarge(cluster);
  return cluster.suppose((cluster) => {
    const result = applyChanges(cluster, finding.changes.map(parseChange), { rough });
    const move = tollsOf(cluster, result, [])
      .get(finding.row)
      ?.failed.find(({ isBare }) => !isBare);
    return move ? ideasFor(cluster, subjectOfMove(cluster, move)) : [];
  });
}

function againstLoss(problem: Case, reserves: Reserves): FixPlan[] {
  const { severity, orderDependent } = problem.finding;
  if (severity === "note" && !orderDependent) return bestOf(problem, spreadOut(problem));
  const ideas = [...leaveLostNodes(problem), ...ideasAfterFailure(problem), ...untie(problem)];
  return bestOf(problem, severity === "note" ? [] : ideas, [spareNodes(problem, reserves)]);
}

function againstDrain(problem: Case, reserves: Reserves): FixPlan[] {
  if (!problem.finding.budgets) return [];
  const looser = budgetFixes(problem);
  const ideas = ideasAfterFailure(problem);
  if (ideas.length === 0 && looser.length > 0) return bestOf(problem, [], looser);
  return bestOf(problem, [...ideas, ...untie(problem)], [...looser, spareNodes(problem, reserves)]);
}

function waysFor(cluster: Cluster, stuck: Subject): { ideas: Idea[]; advice: Ranked[] } {
  return { ideas: ideasFor(cluster, stuck), advice: clusterAdviceFor(cluster, stuck) };
}

function againstRestart(problem: Case): FixPlan[] {
  const { cluster, finding, audited } = problem;
  const pod = audited.pods.find(({ metadata }) => finding.changes[0]?.endsWith(`/${metadata.name}`));
  const { ideas = [], advice } = (pod && ifStuckAfterRestart(cluster, pod, waysFor)) ?? {};
  return bestOf(problem, ideas, advice);
}

function againstStall(problem: Case): FixPlan[] {
  const { cluster, audited } = problem;
  const ways = audited.workload && ifRolloutStalls(cluster, audited.workload, isLarge(cluster), waysFor);
  return bestOf(problem, [...oldPodFirst(problem), ...(ways?.ideas ?? [])], ways?.advice);
}

function againstGap(problem: Case): FixPlan[] {
  const { cluster, audited } = problem;
  const plans = bestOf(problem, tolerateEveryPool(problem));
  if (plans.length > 0 || audited.workload?.kind !== "DaemonSet") return plans;
  const stuck = agentGaps(cluster, audited.workload).find((gap) => gap.stuck)?.stuck;
  return stuck ? findPlans(cluster, stuck) : [];
}

/** The pool that the policy allows and that most of the workload is in already, else the first that takes it. */
function intoPolicy({ cluster, audited, target: { subject } }: Case): FixPlan[] {
  const homes = poolsOfPods(cluster, audited.pods);
  const residents = (pool: string): number => homes.filter(({ name }) => name === pool).length;
  const pools = policyPools(cluster, subject.pod, subject.workload).map(({ name }) => name);
  let first: FixPlan[] | undefined;
  for (const pool of pools.sort((a, b) => residents(b) - residents(a))) {
    const plans = pinPlans(cluster, subject, pool, "required");
    if (plans.some(({ verified }) => verified)) return plans;
    first ??= plans;
  }
  return first ?? [];
}

const SEARCHES: Record<RuleName, (problem: Case, reserves: Reserves) => FixPlan[]> = {
  "node-loss": againstLoss,
  "zone-loss": againstLoss,
  restart: againstRestart,
  rollout: againstStall,
  drain: againstDrain,
  "daemonset-gap": againstGap,
  policy: intoPolicy,
};

/** Finds the fixes of one finding after another, and remembers the plans that several can share. */
export class FixFinder {
  private readonly reserves: Reserves = new Map();
  /** The findings whose search did not fit within the effort. */
  unsearched = 0;

  constructor(
    private readonly cluster: Cluster,
    private effortLeft = SEARCH_EFFORT,
  ) {}

  /** Changes to make today, best first. An edit is verified only if the finding is gone after it. */
  fixesOf(finding: Finding): Fix[] {
    const { cluster } = this;
    const audited = finding.recoversAfterScaleUp ? undefined : auditedWorkload(cluster, finding.row);
    if (!audited) return [];
    const problem = { cluster, finding, audited, target: patchTargetOf(cluster, sampleOf(cluster, audited)) };
    const effort = effortOf(cluster, finding);
    const plans = effort <= this.effortLeft ? this.search(problem, effort) : this.withoutSearch(problem);
    return plans.map((plan) => renderFix(plan, cluster));
  }

  private search(problem: Case, effort: number): FixPlan[] {
    this.effortLeft -= effort;
    const plans = SEARCHES[problem.finding.rule](problem, this.reserves);
    return plans.length === 0 && problem.finding.severity !== "note" ? adviceByHand(problem) : plans;
  }

  /** Only more nodes: a plan that an earlier finding led to, or an estimate. */
  private withoutSearch(problem: Case): FixPlan[] {
    const { rule, severity } = problem.finding;
    this.unsearched++;
    if (!rule.endsWith("-loss") || severity === "note") return [];
    return (knownReserve(problem, this.reserves) ?? estimatedReserve(problem))?.plans ?? [];
  }
}
