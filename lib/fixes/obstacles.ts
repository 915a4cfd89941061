import type { Judgement } from "@/lib/engine/judge";
import { isUnknown, type Reason } from "@/lib/engine/reasons";
import { groupBy, maxBy, sumBy } from "@/lib/k8s/collections";
import { podRequests } from "@/lib/k8s/requests";
import { ZONE_LABEL } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { NodeState } from "@/lib/model/node-state";
import { controllerRef } from "@/lib/model/ownership";
import type { Obstacle } from "./remedy";

const MOST_PER_POOL = 4;

/** Nodes with equal signatures are cured by the same edits, as a rule. */
function signature(judgement: Judgement, node: NodeState): string {
  const failing = judgement.failing(node);
  const taints = failing.includes("TaintToleration") ? node.taints.map(formatTaint) : "";
  return `${failing} ${taints} ${failing.includes("NodeAffinity") ? node.labels[ZONE_LABEL] : ""}`;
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
  const { cluster, pod, judgement, pool } = scene;
  // A DaemonSet's pod is for one node alone.
  const tied =
    controllerRef(pod)?.kind === "DaemonSet" && judgement.rejectedBy("NodeAffinity").length < cluster.nodes.length;
  const relevant = pool.nodes.filter((node) => !(tied && judgement.fails(node, "NodeAffinity")));
  const requests = [...podRequests(pod, cluster.version)].filter(([, amount]) => amount > 0);
  const room = (node: NodeState): number => sumBy(requests, ([name, amount]) => Math.min(1, node.free(name) / amount));
  return [...groupBy(relevant, (node) => signature(judgement, node)).values()]
    .map((nodes) => ({ nodes, node: maxBy(nodes, room) as NodeState }))
    .sort((a, b) => judgement.failing(a.node).length - judgement.failing(b.node).length)
    .slice(0, MOST_PER_POOL)
    .map(({ nodes, node }) => {
      const reasons = inOrder(judgement.findings([node]).map(({ reason }) => reason));
      return { ...scene, nodes, node, reasons };
    });
}
