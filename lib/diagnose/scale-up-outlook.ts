import { isDaemonPod } from "@/lib/cluster/ownership";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { type ScaleUp, scaleUpPredictor } from "@/lib/simulate/scale-up/predict";
import { type ScalablePool, scalablePools } from "@/lib/simulate/scale-up/scalable-pools";
import { once } from "./pool-reasons";

export interface Outlook {
  pool: ScalablePool;
  scaleUp: ScaleUp;
}

/** Whether a new node of each pool that can grow would take the pod. None takes a DaemonSet's, which has its node. */
export function scaleUpOutlook(filterResult: FilterResult): Outlook[] {
  const { cluster, pod } = filterResult;
  if (isDaemonPod(pod)) return [];
  return once(filterResult, scaleUpOutlook, () => {
    const pools = scalablePools(cluster);
    if (pools.length === 0) return [];
    const predict = scaleUpPredictor(cluster, pod);
    return pools.map((pool) => ({ pool, scaleUp: predict(pool) }));
  });
}

/** The pod's selectors accept the nodes that this pool would make, as far as is known. */
export function selectsNewNodes({ scaleUp }: Outlook): boolean {
  if (scaleUp.outcome === "would-not-fit")
    return !scaleUp.isUnselected && scaleUp.filterReasons.every(({ filter }) => filter !== "NodeAffinity");
  return scaleUp.outcome === "fits" || scaleUp.unknown !== "everything";
}

export function scaleUpIn(filterResult: FilterResult, pool: string): ScaleUp | undefined {
  const byName = (): Map<string, ScaleUp> =>
    new Map(scaleUpOutlook(filterResult).map(({ pool, scaleUp }) => [pool.name, scaleUp]));
  return once(filterResult, scaleUpIn, byName).get(pool);
}
