import { listed } from "@/lib/base/english";
import type { Path } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { formatAmount } from "@/lib/k8s/quantity";
import type { ClusterQueue, Cohort } from "@/lib/k8s/types/queue";
import { playAdmission } from "@/lib/simulate/queues/admission";
import { lineOf } from "@/lib/simulate/queues/line";
import { getKueue } from "@/lib/simulate/queues/objects";
import type { QuotaLimit } from "@/lib/simulate/queues/quota";
import type { Shortfall } from "@/lib/simulate/queues/shortfalls";
import type { Standing } from "@/lib/simulate/queues/standing";
import type { FlavorResource } from "@/lib/simulate/queues/usage";
import type { FixPlan } from "../plan/plan";
import { nameOf } from "../plan/target";
import { afresh, checkInQueue, type QueueContext } from "./check";
import { editOf, forQueueOwner } from "./edits";

const MOST_ROUNDS = 8;
/** For a Workload further back in the queue, the figure would be out of date before anyone applied it, and it is costly to find. */
const MOST_AHEAD = 2;

type Field = QuotaLimit["field"] | "nominalQuota";
type Raise = FlavorResource & { from: number; to: number };

function pathTo({ spec }: ClusterQueue | Cohort, { flavor, resource }: FlavorResource, field: Field): Path {
  const group = spec.resourceGroups.findIndex(({ coveredResources }) => coveredResources.includes(resource));
  const flavors = spec.resourceGroups[group]?.flavors ?? [];
  const at = flavors.findIndex(({ name }) => name === flavor);
  const item = flavors[at]?.resources.findIndex(({ name }) => name === resource) ?? -1;
  return ["spec", "resourceGroups", group, "flavors", at, "resources", item, field];
}

function raised<Holder extends ClusterQueue | Cohort>(
  holder: Holder,
  field: Field,
  raises: Raise[],
): ReturnType<typeof editOf<Holder>> {
  return editOf(
    holder,
    raises.map((each) => ({ path: pathTo(holder, each, field), value: formatAmount(each.resource, each.to) })),
  );
}

/** The shortfalls of the flavor that comes closest to fitting. */
function shortfallsIn(standing: Standing | undefined): Shortfall[] {
  const all = standing?.holds.flatMap((hold) => ("shortfalls" in hold ? hold.shortfalls : [])) ?? [];
  return all.filter(({ flavor }) => flavor === all[0]?.flavor);
}

/** Workloads that are ahead in the queue take a raised quota first, so it is raised again until the Workload's own turn comes. */
function raisesNeeded(
  cluster: Cluster,
  standing: Standing,
  holder: ClusterQueue | Cohort,
  field: Field,
  present: (shortfall: Shortfall) => number | undefined,
): Raise[] {
  const raises = new Map<string, Raise>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { after } = raised(holder, field, [...raises.values()]);
    const trial = cluster.suppose((cluster) => playAdmission(cluster, afresh(standing.workload), [after]));
    if (trial?.isAdmitted) return [...raises.values()];
    const shortfalls = shortfallsIn(trial?.standing);
    if (shortfalls.length === 0) return [];
    for (const shortfall of shortfalls) {
      const { flavor, resource, asked, available } = shortfall;
      const [key, now] = [`${flavor} ${resource}`, present(shortfall)];
      if (now === undefined) return [];
      raises.set(key, { flavor, resource, from: raises.get(key)?.from ?? now, to: now + asked - available });
    }
  }
  return [];
}

function raisePlan(
  context: QueueContext,
  holder: ClusterQueue | Cohort | undefined,
  field: Field,
  present: (shortfall: Shortfall) => number | undefined,
): FixPlan[] {
  const raises = holder ? raisesNeeded(context.cluster, context.standing, holder, field, present) : [];
  if (!holder || !raises[0]) return [];
  const { draft, after } = raised(holder, field, raises);
  const figures = raises.map(
    ({ resource, from, to }) => `${resource} from ${formatAmount(resource, from)} to ${formatAmount(resource, to)}`,
  );
  const wish = `raise the ${field === "nominalQuota" ? "quota" : field} of ${nameOf(draft.target)} in flavor ${raises[0].flavor}: ${listed(figures)}`;
  const why = `its queue has too little ${listed(raises.map(({ resource }) => resource))} for it`;
  const notes = ["The figure covers what is in use, and those that stand ahead in the queue."];
  return [forQueueOwner(context, wish, why, { ...draft, notes, ...checkInQueue(context, [after]) })];
}

/** A limit on borrowing or lending comes before the quota itself, since the cohort has the room already. */
function raisesWithFigures(context: QueueContext, first: Shortfall): FixPlan[] {
  const { cluster, standing } = context;
  const byLimit = first.limits.slice(0, 2).flatMap(({ field, kind, name }) => {
    const present = ({ limits }: Shortfall): number | undefined =>
      limits.find((each) => each.field === field && each.name === name)?.amount;
    return raisePlan(context, getKueue(cluster, kind, name), field, present);
  });
  return [...byLimit, ...raisePlan(context, standing.queue, "nominalQuota", ({ nominal }) => nominal)];
}

export function raiseQuota(context: QueueContext): FixPlan[] {
  const { cluster, standing } = context;
  const [first] = shortfallsIn(standing);
  if (!first || !standing.queue) return [];
  const place = lineOf(cluster, standing.queue).places.get(standing.workload) ?? 0;
  const plans = place > MOST_AHEAD && !first.isLasting ? [] : raisesWithFigures(context, first);
  if (plans.length > 0) return plans;
  const target = { kind: "ClusterQueue", name: standing.queue.metadata.name };
  const notes = ["Others stand ahead of it, and would take the new quota first. So podfit names no figure."];
  const wish = `raise the ${first.resource} quota of ${nameOf(target)}`;
  return [forQueueOwner(context, wish, "that quota is used up", { target, notes })];
}
