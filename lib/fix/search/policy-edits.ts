import { unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import { admits } from "@/lib/diagnose/policy";
import type { PatchTarget } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import { withSpec } from "../plan/spec-edits";
import { pinnedTo, selectorCaveat } from "./confine";
import { COST } from "./costs";
import type { WorkloadEdit } from "./remedy";

function moveTo(cluster: Cluster, placement: Placement, pool: Pool, rank: number): WorkloadEdit[] {
  const { spec, dropped } = pinnedTo(cluster, placement.template.spec, pool);
  const after = withSpec(placement, spec);
  if (isSameJson(after, placement)) return [];
  return [
    {
      id: `tolerate ${pool.name}`,
      title: `Run on pool ${pool.name}, where the policy puts it`,
      cost: COST.complete + rank / 10,
      after,
      pool: pool.name,
      weakens: dropped.length > 0 ? `The pod no longer requires ${listed(unique(dropped))}.` : undefined,
      alsoNeeds: selectorCaveat(pool),
    },
  ];
}

/** Each line of search, continued so that the workload can land only in the policy's pools. */
export function withinPolicy(
  cluster: Cluster,
  target: PatchTarget,
  lines: WorkloadEdit[][],
  allowed: Pool[],
): WorkloadEdit[][] {
  return lines.flatMap((edits) => {
    const placement = edits.at(-1)?.after ?? target.before;
    const open = cluster.pools.filter(({ nodes }) => nodes.some((node) => admits(placement.template.spec, node)));
    if (open.length > 0 && open.every((pool) => allowed.includes(pool))) return [edits];
    return allowed.map((pool, rank) => [...edits, ...moveTo(cluster, placement, pool, rank)]);
  });
}
