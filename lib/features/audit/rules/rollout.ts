import { code } from "@/lib/base/prose";
import type { Cluster, Hypothesis, NotPromise } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { diagnose } from "@/lib/diagnose/diagnose";
import { usesDefaultScheduler } from "@/lib/k8s/pods";
import type { Workload } from "@/lib/k8s/types/workload";
import { summaryParts } from "@/lib/report/words/summary";
import { runFilters } from "@/lib/scheduler/run-filters";
import { isRestartable, nameWithKind } from "@/lib/simulate/changes/targets";
import { playRollout, type Rollout } from "@/lib/simulate/controllers/rollout";
import type { Harm, Ledger } from "../ledger";
import { isEasilyRolledOut } from "../leeway";
import { perWorkload, type Rule } from "../rule";
import { scaleUpFor } from "../scale-up";
import type { Audited } from "../workloads";

/** Rolls a workload out again, unchanged. If that stalls, `read` sees the cluster at that moment. */
export function ifRolloutStalls<Result extends NotPromise>(
  cluster: Cluster,
  workload: Workload,
  rough: boolean,
  read: (cluster: Hypothesis, stuck: Subject, rollout: Rollout) => Result,
): Result | undefined {
  return cluster.suppose((cluster) => {
    const rollout = playRollout(cluster, workload, { restart: true, rough });
    if (!rollout.stalled) return undefined;
    const { pod, refusals } = rollout.stalled;
    return read(cluster, { state: refusals.length > 0 ? "proposed" : "pending", pod, workload }, rollout);
  });
}

function rollOut(cluster: Cluster, audited: Audited, ledger: Ledger, rough: boolean): void {
  const workload = cluster.get(audited.kind, audited.name, audited.namespace);
  if (!workload || !isRestartable(workload) || (rough && isEasilyRolledOut(cluster, workload))) return;
  ifRolloutStalls(cluster, workload, rough, (cluster, stuck, { placed, replicas, unknown, orderDependent }) => {
    // The diagnosis has a next step too, but the fixes give one that was tried.
    const why = (): string => summaryParts(diagnose(stuck, runFilters(cluster, stuck.pod))).cause;
    if (unknown) return ledger.addUnknown(audited, why);
    const grows = scaleUpFor(cluster, audited, stuck, audited.pods[0]?.spec.nodeName);
    const changes = [`restart:${nameWithKind(workload)}`];
    if (grows) {
      const summary = `Its next rollout has no room for a new pod, and would go on after a scale-up of pool ${code(grows)}.`;
      return ledger.add(audited, { severity: "note", changes, recoversAfterScaleUp: true }, () => summary);
    }
    const stall = `Its next rollout ${orderDependent ? "may" : "would"} stall with ${placed.length} of ${replicas} pods replaced.`;
    const harm: Harm = { severity: "blocked", changes, orderDependent: orderDependent || undefined };
    ledger.add(audited, harm, () => `${stall} ${why()}`);
  });
}

export const rollout: Rule = {
  scenarios: perWorkload(
    ({ workload, pods: [pod] }) => workload && pod && isRestartable(workload) && usesDefaultScheduler(pod),
    rollOut,
  ),
};
