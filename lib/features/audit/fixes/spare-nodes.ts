import { ensure, groupBy, maxBy, sumBy, unique } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import type { Pool } from "@/lib/cluster/pools/pool";
import { shapeKey } from "@/lib/cluster/shape";
import { poolsOfPods } from "@/lib/features/pools-of-pods";
import type { Ranked } from "@/lib/fix/advice/adviser";
import { addPoolNodes, CLOUD_NOTE, type Places } from "@/lib/fix/plan/node-pool";
import { planOf } from "@/lib/fix/plan/plan";
import { nameOf } from "@/lib/fix/plan/target";
import { COST } from "@/lib/fix/search/costs";
import type { Pod } from "@/lib/k8s/types/pod";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { type Change, parseChange } from "@/lib/simulate/changes/changes";
import { zoneNames } from "@/lib/simulate/changes/targets";
import { Placer } from "@/lib/simulate/placer";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";
import { isZoneDown, type NodePlan, plansOf } from "@/lib/simulate/scale-up/node-plans";
import { templateNode } from "@/lib/simulate/scale-up/template-node";
import { tryAlone, tryInCluster } from "@/lib/simulate/scale-up/try-node";
import { isLarge } from "../rule";
import { tollsOf } from "../tolls";
import type { Case } from "./case";
import { zoneEstimate } from "./zone-estimate";

/** Nodes to add today, so that every pod that they could take has a place after each of some failures. */
interface Reserve {
  pool: Pool;
  nodes: NodePlan[];
  /** The rows that go short all the same. */
  harmed: Set<string>;
}

/** By the failures that they are for, and then by pool. Workloads that lack the same room share one plan. */
export type Reserves = Map<string, Map<string, Reserve>>;

const MOST_SPARE = 200;
/** An ordered StatefulSet creates its next pod only once the last has a node. */
const MOST_ROUNDS = 4;

function addNode(cluster: Hypothesis, plan: NodePlan, index: number): void {
  for (const object of templateNode(cluster, plan, `spare-node-${index + 1}`).objects) cluster.assume(object);
}

/** The pool's own zones come first, the emptiest before the others. */
function planFor(cluster: Cluster, pool: Pool, plans: NodePlan[], added: NodePlan[], pod: Pod): NodePlan | undefined {
  const rank = ({ labels }: NodePlan): number => {
    const size = [...pool.nodes, ...added].filter((node) => zoneOf(node.labels) === zoneOf(labels)).length;
    return size || Number.MAX_SAFE_INTEGER;
  };
  return plans
    .filter(({ labels }) => !isZoneDown(cluster, zoneOf(labels)))
    .sort((a, b) => rank(a) - rank(b))
    .find((plan) => {
      const alone = tryAlone(cluster, pod, plan);
      return alone.filterReasons.length === 0 && tryInCluster(cluster, pod, alone).filterReasons.length === 0;
    });
}

function findReserve(cluster: Cluster, pool: Pool, changes: Change[]): Reserve {
  const rough = isLarge(cluster);
  const ownZones = pool.nodes.map(({ labels }) => zoneOf(labels));
  const otherZones = zoneNames(cluster).filter((zone) => !ownZones.includes(zone));
  const plans = [undefined, ...otherZones].flatMap((zone) => plansOf(cluster, pool, zone));
  const nodes: NodePlan[] = [];

  /** Plays a failure with the nodes so far in place, adds more for the pods that find none, and gives the rows that went short. */
  const play = (change: Change): string[] =>
    cluster.suppose((cluster) => {
      for (const [index, plan] of nodes.entries()) addNode(cluster, plan, index);
      const result = applyChanges(cluster, [change], { rough });
      const short = [...tollsOf(cluster, result, [])].filter(([, toll]) => toll.lost + toll.unknown.length > 0);
      const scaleUp = (cluster: Hypothesis, pod: Pod): boolean => {
        const plan = nodes.length < MOST_SPARE ? planFor(cluster, pool, plans, nodes, pod) : undefined;
        if (plan) addNode(cluster, plan, nodes.push(plan) - 1);
        return plan !== undefined;
      };
      const placer = new Placer(cluster, Number.POSITIVE_INFINITY);
      const hopeless = new Set<string>();
      for (const { pod, isBare, isHeld, isRefused } of short.flatMap(([, { failed }]) => failed)) {
        if (isBare || isHeld || isRefused || hopeless.has(shapeKey(pod))) continue;
        if (!placer.place(pod, { scaleUp }).node) hopeless.add(shapeKey(pod));
      }
      return short.map(([row]) => row);
    });

  const harmed = changes.flatMap((change) => {
    for (let round = 1; ; round++) {
      const had = nodes.length;
      const short = play(change);
      if (nodes.length === had || round === MOST_ROUNDS) return short;
    }
  });
  return { pool, nodes, harmed: new Set(harmed) };
}

const TRIAL_NOTE = "In a trial with nodes like the pool's own, every replica came back.";

const ESTIMATE_NOTE =
  "The number is an estimate, from the cpu and memory that would be lacking without the largest zone. It was not tried.";

function planToAdd({ target }: Case, pool: Pool, places: Places, basis: string): Ranked {
  const wanted = sumBy(places, ([, nodes]) => nodes);
  const { steps = [], count = wanted } = addPoolNodes(pool, places) ?? {};
  const zones = places.flatMap(([zone, length]) => (zone ? `${places.length > 1 ? `${length} ` : ""}in ${zone}` : []));
  const wish = `${counted(count, "node")} to pool ${pool.name}${count === wanted && zones.length > 0 ? ` (${zones.sort().join(", ")})` : ""}`;
  const plan = planOf({
    title: `Add ${wish}`,
    target: { kind: "NodePool", name: pool.name },
    steps,
    pool: pool.name,
    poolsAfter: [pool.name],
    notes: steps.length > 0 ? [basis, CLOUD_NOTE] : [basis],
    actor: "platform-team",
    request: `Could you add ${wish}? ${nameOf(target.ref)} would have nowhere to go after a failure.`,
  });
  return { cost: COST.addNodes, plans: [plan] };
}

/** For a zone's loss that is too much work to play again. */
export function estimatedReserve(problem: Case): Ranked | undefined {
  const [pod] = problem.finding.rule === "zone-loss" ? problem.audited.pods : [];
  const found = pod && controllerRef(pod) && zoneEstimate(problem.cluster, pod.spec);
  return found && planToAdd(problem, found.pool, found.places, ESTIMATE_NOTE);
}

function failuresOf({ cluster, finding }: Case): string[] {
  if (finding.rule === "zone-loss") return zoneNames(cluster).map((zone) => `lose-zone:${zone}`);
  return finding.failures.flatMap(({ changes }) => changes).sort();
}

function cures({ finding }: Case, { nodes, harmed }: Reserve): boolean {
  return nodes.length > 0 && !harmed.has(finding.row);
}

/** A plan that was made for another workload, and serves this one too. */
export function knownReserve(problem: Case, reserves: Reserves): Ranked | undefined {
  const reserve = [...(reserves.get(failuresOf(problem).join())?.values() ?? [])].find((each) => cures(problem, each));
  if (!reserve) return undefined;
  const byZone = groupBy(reserve.nodes, ({ labels }) => zoneOf(labels));
  const places: Places = [...byZone].map(([zone, { length }]) => [zone, length]);
  return planToAdd(problem, reserve.pool, places, TRIAL_NOTE);
}

/** More nodes in the pool where most of the workload runs, if every replica then comes back. */
export function spareNodes(problem: Case, reserves: Reserves): Ranked | undefined {
  const { cluster, audited } = problem;
  const homes = poolsOfPods(cluster, audited.pods);
  const pool = maxBy(unique(homes), (pool) => homes.filter((each) => each === pool).length);
  const failures = failuresOf(problem);
  if (pool && !knownReserve(problem, reserves)) {
    const byPool = ensure(reserves, failures.join(), () => new Map<string, Reserve>());
    ensure(byPool, pool.name, () => findReserve(cluster, pool, failures.map(parseChange)));
  }
  return knownReserve(problem, reserves);
}
