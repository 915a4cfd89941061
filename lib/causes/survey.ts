import type { Finding, Judgement } from "@/lib/engine/judge";
import { type Preemption, preempt } from "@/lib/engine/preemption";
import type { Reason, ReasonOf } from "@/lib/engine/reasons";
import { nodesSelectedBy } from "@/lib/engine/selected-nodes";
import { ensure } from "@/lib/k8s/collections";
import { CORDON_TAINT } from "@/lib/k8s/tolerations";
import type { NodeState } from "@/lib/model/node-state";
import type { Pool } from "@/lib/model/pools/pool";

/** Computes once per judgement, so that the diagnosis, the report and the fixes share the work. */
export function once<Value>(judgement: Judgement, key: unknown, compute: () => Value): Value {
  return ensure(judgement.derived, key, compute) as Value;
}

export type FindingOf<Code extends Reason["code"]> = Finding & { reason: ReasonOf<Code> };

export function withCode<Code extends Reason["code"]>(findings: readonly Finding[], code: Code): FindingOf<Code>[] {
  return findings.filter((finding): finding is FindingOf<Code> => finding.reason.code === code);
}

/** What makes two findings one problem. Several filters report the same missing claim or unread kind. */
function problemOf({ reason }: Finding): unknown {
  if (reason.code === "cordoned") return CORDON_TAINT.key;
  if (reason.code === "untolerated-taint" && reason.taint.key === CORDON_TAINT.key) return CORDON_TAINT.key;
  if (reason.code === "unread") return `unread ${reason.gap.kind}`;
  if (reason.code === "unmodelled") return `unmodelled ${reason.what}`;
  return "claim" in reason && !("request" in reason) && !("key" in reason) ? `${reason.code} ${reason.claim}` : reason;
}

export function distinct(findings: readonly Finding[]): Finding[] {
  const seen = new Set<unknown>();
  return findings.filter((finding) => seen.size < seen.add(problemOf(finding)).size);
}

/** Every reason why nodes of a pool do not take the pod, each once. */
export function poolFindings(judgement: Judgement, pool: Pool): Finding[] {
  return once(judgement, pool, () => distinct(judgement.findings(pool.nodes)));
}

export function preemptionOf(judgement: Judgement): Preemption {
  return once(judgement, preempt, () => preempt(judgement));
}

/** `flatMap` would do, but is many times slower on long lists. */
export function nodesIn(findings: readonly Finding[]): readonly NodeState[] {
  return ([] as NodeState[]).concat(...findings.map(({ nodes }) => nodes));
}

export function selectsAnyOf(judgement: Judgement, nodes: readonly NodeState[]): boolean {
  const selected = once(judgement, selectsAnyOf, () => nodesSelectedBy(judgement.cluster, judgement.pod.spec));
  return nodes.some(({ index }) => selected[index]);
}
