import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { historyOf, twinKey } from "@/lib/diagnose/twins";
import { backlogWith } from "./backlog/backlog";
import { findFixes } from "./find";
import type { Fix } from "./fix";
import { lastingRef, patchTargetOf } from "./plan/patch-target";

/**
 * Finds fixes for many subjects while the cluster stays as it is. Workloads that differ only in their names share one
 * search if all of its fixes are for a whole backlog.
 */
export function fixFinder(cluster: Cluster): (subject: Subject) => Fix[] {
  const searched = new Map<string, Fix[]>();
  return (subject) => {
    const twins = twinKey(cluster, subject);
    const key = twins && twins + historyOf(cluster, subject);
    const known = key === undefined ? undefined : searched.get(key);
    if (known) {
      const target = patchTargetOf(cluster, subject);
      const workloads = [lastingRef(target)];
      const serves = ({ pool: name }: Fix): boolean =>
        cluster.pools.some((pool) => pool.name === name && backlogWith(cluster, pool, target));
      if (known.every(serves)) return known.map((fix) => ({ ...fix, workloads }));
    }
    const fixes = findFixes(cluster, subject);
    if (key !== undefined && fixes.every(({ backlog }) => backlog)) searched.set(key, fixes);
    return fixes;
  };
}
