import { groupBy, maxBy } from "@/lib/base/collections";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { amountOf } from "@/lib/k8s/quantity";
import { selectsNode } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";
import { isZoneDown, type NodePlan, plansOf } from "@/lib/simulate/scale-up/node-plans";
import { anotherNode, sharedTemplate, type TemplateNode } from "@/lib/simulate/scale-up/template-node";

/** The kind of node that a pool would get in one zone, and how many nodes it has there. */
export interface ZonePlan {
  plan: NodePlan;
  template: TemplateNode;
  zone: string | undefined;
  present: number;
}

export interface NodeWish {
  /** Zones to try besides the pool's own. */
  zones?: string[];
  /** The pod that is to select the nodes. */
  spec?: PodSpec;
  /** Labels that the nodes get in place of the pool's. */
  labels?: Labels;
}

/** For each zone, the largest kind of node that the pod selects, if it selects any. */
export function plansByZone(cluster: Cluster, pool: Pool, { zones = [], spec, labels: wanted }: NodeWish): ZonePlan[] {
  const plans = [undefined, ...zones.filter((zone) => !isZoneDown(cluster, zone))]
    .flatMap((zone) => plansOf(cluster, pool, zone))
    .map((plan) => ({ ...plan, labels: { ...plan.labels, ...wanted } }));
  const appeal = ({ labels, machine }: NodePlan): number =>
    !spec || selectsNode(spec, { labels }) ? amountOf("cpu", machine.allocatable.cpu) : -1;
  return [...groupBy(plans, ({ labels }) => zoneOf(labels))].map(([zone, alike]) => {
    const plan = maxBy(alike, appeal) as NodePlan;
    const present = pool.nodes.filter(({ labels }) => zoneOf(labels) === zone).length;
    return { plan, template: sharedTemplate(cluster, plan), zone, present };
  });
}

export const NEW_NODE_PREFIX = "new-node-";

/** The names sort in the order of adding, so a search for the first node that fits meets the next new one at once. */
function nameOfNew(index: number): string {
  return NEW_NODE_PREFIX + String(index + 1).padStart(6, "0");
}

export function addNode(cluster: Hypothesis, { plan, template }: ZonePlan, index: number): NodeInfo {
  for (const object of anotherNode(cluster, plan, template, nameOfNew(index))) cluster.assume(object);
  return cluster.node(nameOfNew(index)) as NodeInfo;
}
