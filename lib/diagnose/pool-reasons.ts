import { ensure } from "@/lib/base/collections";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { CORDON_TAINT } from "@/lib/k8s/tolerations";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import { nodesSelectedBy } from "@/lib/scheduler/plugins/node-affinity/selected-nodes";
import { type Preemption, preempt } from "@/lib/scheduler/preemption";
import type { Reason, ReasonOf } from "@/lib/scheduler/reasons";

/** Computes once per filter result, so that the diagnosis, the report and the fixes share the work. */
export function once<Value>(filterResult: FilterResult, key: unknown, compute: () => Value): Value {
  return ensure(filterResult.derived, key, compute) as Value;
}

export type FilterReasonOf<Code extends Reason["code"]> = FilterReason & { reason: ReasonOf<Code> };

export function withCode<Code extends Reason["code"]>(
  filterReasons: readonly FilterReason[],
  code: Code,
): FilterReasonOf<Code>[] {
  return filterReasons.filter(
    (filterReason): filterReason is FilterReasonOf<Code> => filterReason.reason.code === code,
  );
}

/** What makes two reasons one problem. Several filters report the same missing claim or unread kind. */
function problemOf({ reason }: FilterReason): unknown {
  if (reason.code === "cordoned") return CORDON_TAINT.key;
  if (reason.code === "untolerated-taint" && reason.taint.key === CORDON_TAINT.key) return CORDON_TAINT.key;
  if (reason.code === "unread") return `unread ${reason.gap.kind}`;
  if (reason.code === "unmodelled") return `unmodelled ${reason.what}`;
  return "claim" in reason && !("request" in reason) && !("key" in reason) ? `${reason.code} ${reason.claim}` : reason;
}

export function distinct(filterReasons: readonly FilterReason[]): FilterReason[] {
  const seen = new Set<unknown>();
  return filterReasons.filter((filterReason) => seen.size < seen.add(problemOf(filterReason)).size);
}

/** Every reason why nodes of a pool do not take the pod, each once. */
export function reasonsOnPool(filterResult: FilterResult, pool: Pool): FilterReason[] {
  return once(filterResult, pool, () => distinct(filterResult.reasonsOn(pool.nodes)));
}

export function preemptionOf(filterResult: FilterResult): Preemption {
  return once(filterResult, preempt, () => preempt(filterResult));
}

/** `flatMap` would do, but is many times slower on long lists. */
export function nodesIn(filterReasons: readonly FilterReason[]): readonly NodeInfo[] {
  return ([] as NodeInfo[]).concat(...filterReasons.map(({ nodes }) => nodes));
}

export function selectsAnyOf(filterResult: FilterResult, nodes: readonly NodeInfo[]): boolean {
  const selected = once(filterResult, selectsAnyOf, () => nodesSelectedBy(filterResult.cluster, filterResult.pod.spec));
  return nodes.some(({ index }) => selected[index]);
}
