import { unique } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { HOSTNAME_LABEL } from "@/lib/k8s/selectors";
import type { FilterReason } from "@/lib/scheduler/filter-result";
import type { Reason } from "@/lib/scheduler/reasons";
import type { VolumeTie } from "./cause";
import { nodesIn } from "./pool-reasons";

/** Where a reason says that a claim's volume must be used, if it says so. */
export function tieOf(reason: Reason): VolumeTie | undefined {
  if (reason.code === "volume-zone") return { claim: reason.claim, key: reason.key, values: reason.values };
  if (reason.code === "claim-selected-node") return { claim: reason.claim, key: HOSTNAME_LABEL, values: [reason.node] };
  if (reason.code !== "volume-affinity") return undefined;
  const requirements = reason.required.nodeSelectorTerms.flatMap(({ matchExpressions = [] }) => matchExpressions);
  // A zone says more than the region that is often listed beside it.
  const key = (requirements.find((each) => !each.key.endsWith("region")) ?? requirements[0])?.key ?? "";
  const values = requirements.flatMap((each) => (each.key === key ? (each.values ?? []) : []));
  return { claim: reason.claim, key, values: unique(values) };
}

export function isNodeKey(key: string): boolean {
  return /(^|[./])(host(name)?|machine|node-?(name|id)?)$/i.test(key);
}

/** Those of `nodes` from which all the pod's volumes can be reached, given the reasons against them. */
export function withinReach(nodes: readonly NodeInfo[], filterReasons: readonly FilterReason[]): readonly NodeInfo[] {
  const ties = filterReasons.filter(({ reason }) => tieOf(reason));
  if (ties.length === 0) return nodes;
  const cutOff = new Set(nodesIn(ties));
  return nodes.filter((node) => !cutOff.has(node));
}
