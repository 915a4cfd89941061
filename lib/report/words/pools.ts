import type { Finding } from "@/lib/engine/judge";
import type { Growth, Unsaid } from "@/lib/growth/growth";
import type { Cluster } from "@/lib/model/cluster";
import type { PoolFit } from "../pool-fit";
import { limitName } from "./causes/growth";
import { code, quote } from "./phrases";
import { describeFinding, findingClause } from "./reasons";

const UNSAID: Record<Unsaid, string> = {
  everything: "the labels, taints and size of its nodes are kept at the cloud provider",
  size: "no machine of it that is large enough has been seen",
  details: "only a running node would show the labels, devices or storage that the pod asks for",
  unread: "something that the pod needs could not be read",
};

/** What a pool that can grow would do for the pod. */
export function describeGrowth(growth: Growth): string {
  switch (growth.outcome) {
    case "fits":
      return `A new node${growth.machine ? ` (${code(growth.machine)})` : ""} would take it, and the pool can add one.`;
    case "at-limit":
      return `The pool can add no node: it is at ${limitName(growth.limit)}.`;
    case "backoff":
      return `The pool is failing to add nodes: ${quote(growth.backoff.message ?? growth.backoff.code ?? "no reason given")}.`;
    case "would-not-fit":
      return "A new node would not take it either.";
    case "unknown":
      return `Whether a new node would take it is unknown: ${UNSAID[growth.unsaid]}.`;
  }
}

/** Every reason against a pool, as sentences. One that holds for only some nodes says how many. */
export function poolReasons({ findings, total, growth }: PoolFit, cluster: Cluster): string[] {
  const describe = (finding: Finding): string => {
    const { nodes } = finding;
    if (total > 0 && nodes.length === total) return describeFinding(finding, cluster);
    const where =
      total === 0
        ? "a new node"
        : nodes.length === 1
          ? code(nodes[0]?.name ?? "")
          : `${nodes.length} of ${total} nodes`;
    return `On ${where}: ${findingClause(finding, cluster)}.`;
  };
  const reasons = findings.map(describe);
  if (growth && growth.outcome !== "would-not-fit") return [...reasons, describeGrowth(growth)];
  return total === 0 && !growth ? ["The pool has no nodes, and none is added for a DaemonSet's pod."] : reasons;
}
