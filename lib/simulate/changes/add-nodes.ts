import { groupBy, maxBy } from "@/lib/base/collections";
import { noSuch } from "@/lib/base/did-you-mean";
import { UserError } from "@/lib/base/errors";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { formatAmount } from "@/lib/k8s/quantity";
import { INSTANCE_TYPE_LABEL } from "@/lib/k8s/selectors";
import type { Node } from "@/lib/k8s/types/node";
import { capacityOf, zoneOf } from "../scale-up/likeness";
import { type NodePlan, plansOf } from "../scale-up/node-plans";
import type { ScalablePool } from "../scale-up/scalable-pools";
import { type TemplateNode, templateNode } from "../scale-up/template-node";
import type { ChangeOf } from "./changes";
import type { Effects } from "./outcome";
import { findPool, type NodeTarget, zoneNames } from "./targets";

/** A zone with no nodes is in no list, but its name differs from its neighbours' only at the end. */
function checkZone(cluster: Cluster, zone: string): void {
  const known = zoneNames(cluster);
  const stem = (name: string): string => name.replace(/.$/, "");
  if (known.length > 0 && !known.some((name) => stem(name) === stem(zone))) throw noSuch("zone", zone, known);
}

/** The pool's likeliest machine, once for each of its zones. */
function plansFor(
  cluster: Cluster,
  { nodes, scalable }: NodeTarget,
  { target, zone }: ChangeOf<"add-nodes">,
): NodePlan[] {
  const [group] = scalable?.groups ?? [];
  const all = plansOf(cluster, { ...group, nodes }, zone);
  const { machine } = all.find((plan) => !plan.machine.assured || plan.machine.assured.memory) ?? {};
  if (!machine) {
    throw new UserError(
      `Pool ${target} has no nodes, and the cluster does not say what a new one would be like. Add nodes to another pool.`,
    );
  }
  // Where no such node was seen, only the room that it is sure to have is counted.
  const sized = { ...machine, allocatable: { ...machine.allocatable, ...machine.assured } };
  const plans = all.filter((plan) => plan.machine === machine).map((plan) => ({ ...plan, machine: sized }));
  const zoned = plans.filter(({ labels }) => zoneOf(labels));
  return zoned.length > 0 ? zoned : plans;
}

function noteLimits({ notes }: Effects, scalable: ScalablePool | undefined, node: Node, count: number): void {
  const [group, ...others] = scalable?.groups ?? [];
  for (const { resource, limit, used, fixed } of others.length === 0 ? (group?.limits ?? []) : []) {
    if (fixed || used + count * capacityOf(node, resource) <= limit) continue;
    notes.add(
      `That takes \`${scalable?.name}\` past its limit of ${formatAmount(resource, limit)} ${resource}, which must be raised first.`,
    );
  }
}

/** The node that an upgrade puts in this one's place. */
export function nodeLike(cluster: Cluster, node: NodeInfo, name: string): TemplateNode {
  const [plan] = plansOf(cluster, { nodes: [node] }, zoneOf(node.labels));
  return templateNode(cluster, plan as NodePlan, name);
}

export function* freeNames(cluster: Cluster, pool: string): Generator<string, never> {
  for (let number = 1; ; number++) if (!cluster.node(`${pool}-new-${number}`)) yield `${pool}-new-${number}`;
}

export function joinNodes(cluster: Hypothesis, { opened }: Effects, templates: readonly TemplateNode[]): void {
  for (const { node, objects } of templates) {
    for (const object of objects) cluster.assume(object);
    opened.add(node.name);
  }
}

/** Each node goes to the zone where the pool has fewest, as autoscalers balance them. */
export function addNodes(cluster: Hypothesis, effects: Effects, change: ChangeOf<"add-nodes">): void {
  const removed = effects.removedPools.get(change.target);
  const pool = removed ?? findPool(cluster, change.target);
  if (change.zone) checkZone(cluster, change.zone);
  const residents = groupBy(removed ? [] : pool.nodes, ({ labels }) => zoneOf(labels));
  const tallies = plansFor(cluster, pool, change).map((plan) => ({
    plan,
    nodes: residents.get(zoneOf(plan.labels))?.length ?? 0,
  }));
  const names = freeNames(cluster, change.target);
  const added = Array.from({ length: change.count }, () => {
    const emptiest = maxBy(tallies, ({ nodes }) => -nodes) as (typeof tallies)[number];
    emptiest.nodes++;
    return { ...templateNode(cluster, emptiest.plan, names.next().value), plan: emptiest.plan };
  });
  joinNodes(cluster, effects, added);

  const { node, plan } = added[0] as (typeof added)[number];
  const size = `${formatAmount("cpu", node.allocatable("cpu"))} CPU and ${(node.allocatable("memory") / 2 ** 30).toFixed(1)} GiB`;
  const type = plan.labels[INSTANCE_TYPE_LABEL];
  const basis = plan.machine.assured ? ", going by the pool's description" : "";
  effects.notes.add(
    `A new node of \`${change.target}\` ${type ? `is of type \`${type}\` and ` : ""}has ${size} for pods${basis}. Its DaemonSet pods come first.`,
  );
  if (!removed) noteLimits(effects, pool.scalable, node.object, change.count);
}
