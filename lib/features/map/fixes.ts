import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { findPlans } from "@/lib/fix/find";
import type { FixPlan } from "@/lib/fix/plan/plan";

/** Where a fix would let the workload run. */
export type MapFix = Pick<FixPlan, "title" | "verified" | "pool" | "poolsAfter" | "nodesAfter" | "newNodes">;

/** "Stopgap: tolerate spot" is a form of "Tolerate spot". */
function isFormOf(title: string, plain: string): boolean {
  return title.toLowerCase().endsWith(`: ${plain.toLowerCase()}`);
}

/** A fix has a form for each owner, and all its forms open the same nodes, so only the first is kept. */
export function mapFixes(cluster: Cluster, subject: Subject): MapFix[] {
  const fixes = findPlans(cluster, subject)
    // A plan which says only that the owner has no such field opens no node. Its workarounds are listed too.
    .filter(({ format, title }, _, all) => format !== "none" || !all.some((other) => isFormOf(title, other.title)))
    .map(({ title, verified, pool, poolsAfter, nodesAfter, newNodes }) => ({
      title,
      verified,
      pool,
      poolsAfter,
      nodesAfter,
      newNodes,
    }));
  return fixes.filter(
    (fix, index) => !fixes.slice(0, index).some(({ title }) => title === fix.title || isFormOf(fix.title, title)),
  );
}
