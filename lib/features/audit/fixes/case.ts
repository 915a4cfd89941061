import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { PatchTarget } from "@/lib/fix/plan/patch-target";
import type { Finding } from "../finding";
import { recheck } from "../rules/all";
import { type Audited, auditedWorkload } from "../workloads";

/** A finding to be fixed. The cluster is as it is today: the failure has not happened. */
export interface Case {
  cluster: Cluster;
  finding: Finding;
  audited: Audited;
  target: PatchTarget;
}

/** Whether the finding is gone once `change` is made. `change` says whether it could be. */
export function isCuredBy({ cluster, finding }: Case, change: (cluster: Hypothesis) => boolean): boolean {
  const { rule, row, severity, failures } = finding;
  return cluster.suppose((cluster) => {
    const audited = change(cluster) && auditedWorkload(cluster, row);
    if (!audited) return false;
    const targets = failures.map(({ target }) => target);
    const left = recheck(cluster, rule, audited, targets);
    return left === undefined || (left !== "unknown" && left.severity === "note" && severity !== "note");
  });
}
