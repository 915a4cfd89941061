import type { Judgement } from "@/lib/engine/judge";
import { type GrowablePool, growablePools } from "@/lib/growth/growable-pools";
import { type Growth, judgeGrowth } from "@/lib/growth/judge-growth";
import { controllerRef } from "@/lib/model/ownership";
import { once } from "./survey";

export interface Outlook {
  pool: GrowablePool;
  growth: Growth;
}

/** Whether a new node of each pool that can grow would take the pod. None takes a DaemonSet's, which has its node. */
export function growthOutlook(judgement: Judgement): Outlook[] {
  const { cluster, pod } = judgement;
  if (controllerRef(pod)?.kind === "DaemonSet") return [];
  return once(judgement, growthOutlook, () =>
    growablePools(cluster).map((pool) => ({ pool, growth: judgeGrowth(cluster, pod, pool) })),
  );
}

/** The pod's selectors accept the nodes that this pool would make, as far as is known. */
export function selectsNewNodes({ growth }: Outlook): boolean {
  if (growth.outcome === "would-not-fit") return growth.findings.every(({ filter }) => filter !== "NodeAffinity");
  return growth.outcome === "fits" || growth.unsaid !== "everything";
}
