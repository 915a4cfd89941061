import { sumBy } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import type { PatchTarget } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import { COST } from "./costs";
import { obstaclesIn } from "./obstacles";
import { editsFor } from "./remedies/all";
import { satisfyAdmission } from "./remedies/refusals";
import { lacksRoom, type Obstacle, type StalledRollout, type WorkloadEdit } from "./remedy";
import { type FinishedRollout, isVerified, tryPlacement } from "./trial";

export interface Candidate {
  edits: WorkloadEdit[];
  after: Placement;
  cost: number;
  /** The pool that its edits send the pod to, if one. */
  pool?: string;
}

/** A candidate with which the rollout finishes. */
export interface Solution extends Candidate {
  outcome: FinishedRollout;
}

/** A candidate after which `pod` lacks nothing but room on its pool. */
export interface NeedsRoom extends Candidate {
  pool: string;
  pod: Pod;
}

export interface Search {
  target: PatchTarget;
  /** The edits that each line of search starts from. */
  firstEdits: WorkloadEdit[][];
  /** The pod must end up able to run on this pool. */
  pool?: string;
  /** The pod must end up unable to run outside these pools. */
  allowed?: string[];
  /** The pool that the pod was evidently meant for. */
  intended?: string;
  /** The cost of the best fix that is known already. */
  toBeat?: number;
  /** Edits that cost this much or more are of no use. */
  ceiling?: number;
  /** No alternatives are wanted. */
  firstOnly?: boolean;
}

export interface Explored {
  solutions: Solution[];
  needsRoom?: NeedsRoom;
  /** How many sets of edits were tried, if the budget ran out while a better fix than any known was still possible. */
  gaveUpAfter?: number;
}

const MOST_SOLUTIONS = 3;
const MOST_POOLS = 16;
const MOST_EDITS = 7;
const AWAY_FROM_INTENDED = 3;
/** The search budget, counted in filtered nodes so that it is the same on every run. Alternatives get less of it. */
const EFFORT = { alternatives: 100_000, first: 1_000_000, leastPerTrial: 2_500, mostPerTrial: 50_000 };

function candidateOf(edits: WorkloadEdit[], target: PatchTarget): Candidate {
  const after = edits.at(-1)?.after ?? target.before;
  return { edits, after, cost: sumBy(edits, ({ cost }) => cost), pool: edits.findLast(({ pool }) => pool)?.pool };
}

function extended(candidate: Candidate, edit: WorkloadEdit, target: PatchTarget): Candidate {
  const earlier = candidate.edits.find(({ id }) => id === edit.id);
  // An edit replaces an earlier one with the same id, and costs a little more, so that the search cannot loop.
  const cost = earlier ? Math.max(earlier.cost, edit.cost) + 1 : edit.cost;
  const step = { ...edit, cost, weakens: earlier && edit.id !== "strategy" ? earlier.weakens : edit.weakens };
  return candidateOf([...candidate.edits.filter((other) => other !== earlier), step], target);
}

/** Among very many pools: the intended one, and those that have a node which fails the fewest filters. */
function nearest(pools: Pool[], filterResult: FilterResult, intended: string | undefined): Pool[] {
  if (pools.length <= MOST_POOLS) return pools;
  const distance = ({ name, nodes }: Pool): number =>
    name === intended
      ? -1
      : nodes.reduce((least, node) => Math.min(least, filterResult.failing(node).length), Number.POSITIVE_INFINITY);
  const ranked = pools.map((pool) => ({ pool, distance: distance(pool) })).sort((a, b) => a.distance - b.distance);
  return ranked.slice(0, MOST_POOLS).map(({ pool }) => pool);
}

function nextEdits(
  stalled: StalledRollout,
  candidate: Candidate,
  search: Search,
): { edits: WorkloadEdit[]; needsRoom?: NeedsRoom } {
  if (stalled.refusals.length > 0) return { edits: satisfyAdmission(stalled) };
  const { cluster, pod } = stalled;
  const filterResult = runFilters(cluster, pod);
  const onlyCorrected = candidate.edits.every(({ cost }) => cost <= COST.correct);
  const only = search.pool ?? candidate.pool;
  const pools = cluster.pools.filter(({ name }) => (only ?? name) === name && (search.allowed?.includes(name) ?? true));
  const obstacles = nearest(pools, filterResult, search.intended).flatMap((pool) =>
    obstaclesIn({ ...stalled, filterResult, pool, intended: pool.name === search.intended, onlyCorrected }),
  );
  const isHome = ({ intended }: Obstacle): boolean => intended || only !== undefined;
  const edits = obstacles.flatMap((obstacle) =>
    editsFor(obstacle).map((edit) => (isHome(obstacle) ? edit : { ...edit, cost: edit.cost + AWAY_FROM_INTENDED })),
  );
  const full = obstacles.find(
    (obstacle) => isHome(obstacle) && obstacle.reasons.length > 0 && obstacle.reasons.every(lacksRoom),
  );
  return { edits, needsRoom: full && { ...candidate, pool: full.pool.name, pod } };
}

/** A last resort, such as another team's pool, is not offered beside a fix that does without it. */
export function ceilingAbove(best: number): number {
  return best < COST.reservedPool ? COST.reservedPool : best + 10;
}

function includes(candidate: Candidate, { edits, outcome }: Solution): boolean {
  return !outcome.orderDependent && edits.every(({ id }) => candidate.edits.some((edit) => edit.id === id));
}

/**
 * Tries sets of edits, cheapest first. Each trial plays the rollout, and where that stops, the remedies for what
 * stopped it give the next sets to try.
 */
export function explore(cluster: Cluster, search: Search): Explored {
  const { target } = search;
  const queue = search.firstEdits.map((edits) => candidateOf(edits, target));
  const tried = new Set<string>();
  const solutions: Solution[] = [];
  let best = search.toBeat ?? Number.POSITIVE_INFINITY;
  let needsRoom: NeedsRoom | undefined;
  let effort = 0;
  let gaveUpAfter: number | undefined;
  const wanted = search.firstOnly ? 1 : MOST_SOLUTIONS;
  while (solutions.filter(({ outcome }) => !outcome.orderDependent).length < wanted) {
    const candidate = queue.sort((a, b) => a.cost - b.cost).shift();
    if (!candidate || candidate.cost >= Math.min(ceilingAbove(best), search.ceiling ?? Number.POSITIVE_INFINITY)) break;
    if (effort > (candidate.cost < best ? EFFORT.first : EFFORT.alternatives)) {
      if (candidate.cost < best) gaveUpAfter = tried.size;
      break;
    }
    const key = JSON.stringify(candidate.after);
    if (tried.has(key) || solutions.some((solution) => includes(candidate, solution))) continue;
    tried.add(key);

    const trial = tryPlacement(cluster, target, candidate.after, search.pool, (stalled) =>
      nextEdits(stalled, candidate, search),
    );
    effort += Math.min(EFFORT.mostPerTrial, Math.max(EFFORT.leastPerTrial, trial.effort));
    if (trial.outcome?.poolsAfter.every((name) => search.allowed?.includes(name) ?? true)) {
      const penalty = trial.outcome.orderDependent ? COST.lucky : isVerified(trial.outcome) ? 0 : 0.5;
      solutions.push({ ...candidate, cost: candidate.cost + penalty, outcome: trial.outcome });
      best = Math.min(best, candidate.cost + penalty);
    }
    needsRoom ??= trial.stalled?.needsRoom;
    if (candidate.edits.length === MOST_EDITS) continue;
    const useful = trial.stalled?.edits.filter(({ after }) => !isSameJson(after, candidate.after)) ?? [];
    queue.push(...useful.map((edit) => extended(candidate, edit, target)));
  }
  return { solutions: solutions.sort((a, b) => a.cost - b.cost), needsRoom, gaveUpAfter };
}
