import type { Subject } from "@/lib/cluster/subject";
import { isFinished } from "@/lib/k8s/pods";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import type { Cause } from "../cause";
import { misplacement, unheldPools } from "../misplaced";
import { poolNames } from "../node-facts";
import { failingWhileRunning } from "./starting";

/** Where a pod runs, where else it could, and whether that is where it was meant to. */
export function running(subject: Subject, filterResult: FilterResult): [Cause, ...Cause[]] {
  if (isFinished(subject.pod)) {
    const { phase = "", reason, message } = subject.pod.status ?? {};
    return [{ code: "finished", phase, node: subject.pod.spec.nodeName, reason, message }];
  }
  const { cluster, feasible, verdict } = filterResult;
  const node = subject.pod.spec.nodeName ?? "";
  const state = cluster.node(node);
  const pool = state && cluster.poolOf(state).name;
  const misplaced = pool === undefined ? undefined : misplacement(subject, filterResult);
  const where: Cause = {
    code: "running",
    node,
    pool,
    pools: poolNames(cluster, feasible),
    unknown: verdict === "unknown",
    unheld: misplaced ? [] : unheldPools(cluster, subject),
  };
  const failing = failingWhileRunning(cluster, subject.pod);
  if (pool === undefined || !misplaced) return [failing ?? where];
  return [{ code: "misplaced", node, pool, misplacement: misplaced }, failing ?? where];
}
