import { groupBy, maxBy, sumBy } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { platformClosedTo } from "@/lib/diagnose/detectors/platform-nodes";
import { podRequests } from "@/lib/k8s/requests";
import { ZONE_LABEL } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import type { Reason } from "@/lib/scheduler/reasons";
import { isUnknown } from "@/lib/scheduler/unknowns";
import type { Obstacle } from "./remedy";

const MOST_PER_POOL = 4;

/** Groups the nodes that the same edits would usually make feasible. */
function alikeNodes(filterResult: FilterResult, nodes: NodeInfo[]): NodeInfo[][] {
  return [...groupBy(nodes, (node) => filterResult.failing(node))].flatMap(([failing, alike]) => {
    const [byTaints, byZone] = [failing.includes("TaintToleration"), failing.includes("NodeAffinity")];
    const zoneOf = ({ labels }: NodeInfo): string | undefined => (byZone ? labels[ZONE_LABEL] : undefined);
    const keyOf = (node: NodeInfo): string | undefined =>
      byTaints ? `${node.taints.map(formatTaint)} ${zoneOf(node)}` : zoneOf(node);
    return [...groupBy(alike, keyOf).values()];
  });
}

/** Of alternative affinity terms, only the one that the node comes closest to needs an edit. */
function closestTermOnly(reasons: Reason[]): Reason[] {
  const termOf = (reason: Reason): number | undefined =>
    reason.code === "requirement-unmet" ? reason.requirement.term?.index : undefined;
  const terms = groupBy(
    reasons.filter((reason) => termOf(reason) !== undefined),
    termOf,
  );
  const [closest] = maxBy(terms, ([, unmet]) => -unmet.length) ?? [];
  const isMoot = (reason: Reason): boolean =>
    reason.code === "empty-affinity-term" ? closest !== undefined : (termOf(reason) ?? closest) !== closest;
  return reasons.filter((reason) => !isMoot(reason));
}

/** Which nodes a pod selects decides what its other rules count, so that is settled first. */
function inOrder(reasons: Reason[]): Reason[] {
  const rank = ({ code }: Reason): number => ["untolerated-taint", "requirement-unmet"].indexOf(code);
  return closestTermOnly(reasons.filter((reason) => !isUnknown(reason))).sort((a, b) => rank(b) - rank(a));
}

export function obstaclesIn(scene: Omit<Obstacle, "nodes" | "node" | "reasons">): Obstacle[] {
  const { cluster, pod, filterResult, pool } = scene;
  // A DaemonSet's pod is for one node alone.
  const tied = isDaemonPod(pod) && filterResult.rejectedBy("NodeAffinity").length < cluster.nodes.length;
  const relevant = pool.nodes.filter(
    (node) => !(tied && filterResult.fails(node, "NodeAffinity")) && !platformClosedTo(pod, node),
  );
  const requests = [...podRequests(pod, cluster.features)].flatMap(([name, amount]) =>
    amount > 0 ? { slot: cluster.slotOf(name), amount } : [],
  );
  const room = (node: NodeInfo): number =>
    sumBy(requests, ({ slot, amount }) => Math.min(1, node.freeAt(slot) / amount));
  return alikeNodes(filterResult, relevant)
    .map((nodes) => ({ nodes, node: maxBy(nodes, room) as NodeInfo }))
    .sort((a, b) => filterResult.failing(a.node).length - filterResult.failing(b.node).length)
    .slice(0, MOST_PER_POOL)
    .map(({ nodes, node }) => {
      const reasons = inOrder(filterResult.reasonsOn([node]).map(({ reason }) => reason));
      return { ...scene, nodes, node, reasons };
    });
}
