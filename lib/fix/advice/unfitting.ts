import { unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { plainText } from "@/lib/base/prose";
import type { Pool } from "@/lib/cluster/pools/pool";
import { blockageOf } from "@/lib/diagnose/blockage";
import { isNodeKey, tieOf } from "@/lib/diagnose/volume-ties";
import { obstacleName } from "@/lib/scheduler/reasons";
import { runFilters } from "@/lib/scheduler/run-filters";
import { lacksRoom, type StalledRollout } from "../search/remedy";

/** Why a pool cannot take a rollout that was sent there, and what it would need. */
export function whyPoolRefuses({ cluster, pod, missing, refusals }: StalledRollout, { name }: Pool): string {
  const refuses = `Pool ${name} cannot take ${missing} of the replicas as things are`;
  const pool = cluster.pools.find((each) => each.name === name);
  if (!pool || refusals.length > 0) return `${refuses}, because admission refuses the new pods.`;
  const blockage = blockageOf(runFilters(cluster, pod), pool);
  const reasons = blockage.filterReasons.map(({ reason }) => reason);
  const [tie] = reasons.flatMap((reason) => tieOf(reason) ?? []);
  if (tie) {
    const cure = isNodeKey(tie.key)
      ? "Its data must be copied to a new claim first"
      : "Add a node of the pool there first";
    return `${refuses}: claim ${tie.claim} is tied to ${tie.values.join(" or ")}, where the pool has no node. ${cure}, or they stay Pending.`;
  }
  const lasting = reasons.filter((reason) => !lacksRoom(reason));
  if (lasting.length > 0)
    return `${refuses}, because of ${plainText(listed(unique(lasting.map(obstacleName))))}. Settle that first, or they stay Pending.`;
  return `${refuses}. Make room ${blockage.tie ? `in ${blockage.tie.values.join(" or ")}` : "there"} first, or they stay Pending.`;
}
