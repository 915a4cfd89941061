import type { Node } from "@/lib/k8s/types/node";

/** A fact about a node, and the taint that a controller adds a moment later to stand for it. Both get the same words. */
export interface NodeState {
  taint: RegExp;
  holds(node: Node): boolean;
  field: string;
  began: string;
  ended: string;
}

export const NODE_STATES: NodeState[] = [
  {
    taint: /^node\.kubernetes\.io\/unschedulable$/,
    holds: ({ spec }) => spec?.unschedulable === true,
    field: "unschedulable",
    began: "was cordoned",
    ended: "was uncordoned",
  },
  {
    taint: /^node\.kubernetes\.io\/(?:not-ready|unreachable)$/,
    holds: ({ status }) =>
      status?.conditions?.some(({ type, status }) => type === "Ready" && status !== "True") === true,
    field: "conditions",
    began: "stopped being ready",
    ended: "became ready",
  },
];

export function isInState(node: Node, { holds, taint }: NodeState): boolean {
  return holds(node) || (node.spec?.taints ?? []).some(({ key }) => taint.test(key));
}
