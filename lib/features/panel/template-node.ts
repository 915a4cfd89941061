import { describeScaleUp } from "@/lib/report/words/pools";
import { describeReason } from "@/lib/report/words/reasons";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { predictScaleUp } from "@/lib/simulate/scale-up/predict";
import type { ScalablePool } from "@/lib/simulate/scale-up/scalable-pools";
import type { ScaleUp } from "@/lib/simulate/scale-up/scale-up";

/** What would happen if the pool added a node. */
export interface TemplateNodeView {
  outcome: ScaleUp["outcome"];
  text: string;
}

export function templateNodeView({ cluster, pod }: FilterResult, pool: ScalablePool): TemplateNodeView {
  const scaleUp = predictScaleUp(cluster, pod, pool);
  const filterReasons = scaleUp.outcome === "would-not-fit" ? scaleUp.filterReasons : [];
  const reasons = filterReasons.map((filterReason) => describeReason(filterReason, cluster));
  return { outcome: scaleUp.outcome, text: [describeScaleUp(scaleUp), ...reasons].join(" ") };
}
