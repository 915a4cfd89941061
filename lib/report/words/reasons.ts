import { unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { capitalise } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { holdersOf } from "@/lib/diagnose/holders";
import { taintList } from "@/lib/k8s/words";
import type { FilterReason } from "@/lib/scheduler/filter-result";
import { obstacleName, type Reason, reasonClause } from "@/lib/scheduler/reasons";
import { holderList } from "./phrases";

/** One reason, with both sides' values, as a clause whose subject is the pod. */
export function clauseOn({ reason, nodes }: FilterReason, cluster: Cluster): string {
  return reasonClause(reason, { many: nodes.length !== 1, name: (pods) => holderList(holdersOf(cluster, pods)) });
}

export function describeReason(filterReason: FilterReason, cluster: Cluster): string {
  return `${capitalise(clauseOn(filterReason, cluster))}.`;
}

/** What closes some nodes, as one phrase. */
export function obstacleList(reasons: readonly Reason[]): string {
  const taints = reasons.flatMap((reason) => (reason.code === "untolerated-taint" ? [reason.taint] : []));
  const others = reasons.filter((reason) => reason.code !== "untolerated-taint").map(obstacleName);
  return listed(unique([...others, ...(taints.length > 0 ? [`the ${taintList(taints, 2)}`] : [])]));
}
