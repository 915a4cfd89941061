import { listed } from "@/lib/base/english";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { controllerRef, workloadOf } from "@/lib/cluster/ownership";
import { lacksOnlyRoom } from "@/lib/diagnose/actor";
import type { Cause } from "@/lib/diagnose/cause";
import { isNodeKey } from "@/lib/diagnose/volume-ties";
import { fullName } from "@/lib/k8s/kinds";
import { podRequests } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { COST } from "../search/costs";
import { type AdviceContext, type Adviser, platformTask } from "./adviser";

const MOST_TRIED = 8;
const MOST_NAMED = 3;

/** The full node to which a volume, a selector or an affinity restricts the pod, and the pods there that it needs. */
function onlyNode(cause: Cause): { node: NodeInfo | undefined; needed: Pod[] } | undefined {
  if (cause.code === "partner-out-of-reach" && lacksOnlyRoom(cause.closed) && isNodeKey(cause.term.topologyKey))
    return { node: cause.closed.nodes[0], needed: cause.partners.flatMap(({ pods }) => pods) };
  const isFull = cause.code === "pod-slots" || (cause.code === "full" && cause.leaving.length === 0);
  return isFull && cause.scope.isFixed ? { node: cause.scope.nodes[0], needed: [] } : undefined;
}

/** The largest pods of the node that their controllers would make again, and that fit another node. */
function movable(node: NodeInfo, needed: Pod[], resource: string, { cluster, target }: AdviceContext): Pod[] {
  const size = (pod: Pod): number => podRequests(pod, cluster.features).get(resource) ?? 0;
  return [...node.pods]
    .filter((pod) => ["ReplicaSet", "StatefulSet"].includes(controllerRef(pod)?.kind ?? ""))
    .filter((pod) => !needed.includes(pod) && workloadOf(cluster, pod) !== target.workload)
    .sort((a, b) => size(b) - size(a))
    .slice(0, MOST_TRIED)
    .filter((pod) => withFilterResult(cluster, pod, ({ feasible }) => feasible.some(({ name }) => name !== node.name)));
}

export const makeRoom: Adviser = (cause, context) => {
  const { node, needed = [] } = onlyNode(cause) ?? {};
  if (!node || context.cluster.nodes.length === 1 || context.target.ref.kind === "DaemonSet") return [];
  const pods = movable(node, needed, "resource" in cause ? cause.resource : "cpu", context);
  const notes = [
    "A new node does not help by itself, because the pod can run only on this one.",
    pods.length > 0
      ? `These would fit on another node: ${listed(pods.slice(0, MOST_NAMED).map(fullName))}. Cordon the node while you evict one, or it may come straight back.`
      : "No pod of that node that podfit tried fits on another node now, so those need room too.",
  ];
  const target = { kind: "Node", name: node.name };
  const wish = `make room on ${node.name} by moving other pods off it`;
  return platformTask(context, COST.addNodes, wish, "the only node that it can use is full", { target, notes });
};
