import { unique } from "@/lib/base/collections";
import { codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { policyBreach } from "@/lib/diagnose/policy";
import { poolsOfPods } from "@/lib/features/pools-of-pods";
import type { Ledger } from "../ledger";
import { perWorkload, type Rule } from "../rule";
import { type Audited, sampleOf, stillRunning } from "../workloads";

function noteBreach(cluster: Cluster, audited: Audited, ledger: Ledger): void {
  const pods = stillRunning(cluster, audited.pods);
  if (pods.length === 0 && !audited.workload) return;
  const judged = pods.length > 0 ? pods : [sampleOf(cluster, { ...audited, pods }).pod];
  const breaches = judged.flatMap((pod) => policyBreach(cluster, pod, audited.workload) ?? []);
  const allowed = breaches[0]?.allowed;
  if (!allowed) return;
  const strayed = poolsOfPods(cluster, pods).flatMap(({ name }) => (allowed.includes(name) ? [] : name));
  const outside = unique([...strayed, ...breaches.flatMap((breach) => breach.outside)]);
  const where =
    strayed.length > 0
      ? `${strayed.length} of its ${pods.length} pods ${strayed.length === 1 ? "runs" : "run"} on ${codes(unique(strayed).sort())}`
      : `Its next pod could land on ${codes(outside, "or")}`;
  const summary = `${where}, but the policy allows only ${codes(allowed)}.`;
  for (const target of outside) ledger.add(audited, { severity: "degraded", target, changes: [] }, () => summary);
}

export const policy: Rule = {
  scenarios: perWorkload((_, cluster) => cluster.options.policy?.placement.length, noteBreach),
};
