import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import { imposedAmong } from "./admitted";
import { correct } from "./near-misses/correct";
import type { NearMiss } from "./near-misses/kinds";
import { nodeLabelMisses, topologyKeyMisses } from "./near-misses/labels";
import { nameMisses } from "./near-misses/names";
import { partnerMisses } from "./near-misses/partners";
import { resourceNameMisses, unitMisses } from "./near-misses/resources";
import { tolerationMisses } from "./near-misses/tolerations";
import { once, selectsAnyOf } from "./pool-reasons";
import { scaleUpOutlook, selectsNewNodes } from "./scale-up-outlook";

export type { NearMiss };

function selectorMisses(filterResult: FilterResult): NearMiss[] {
  const { cluster, pod } = filterResult;
  if (selectsAnyOf(filterResult, cluster.nodes)) return [];
  // A label that no node has may be that of a pool with no nodes yet.
  if (scaleUpOutlook(filterResult).some(selectsNewNodes)) return [];
  // The author cannot correct what admission adds.
  return nodeLabelMisses(cluster, pod.spec).filter(
    (miss) => miss.type !== "node-label" || !imposedAmong(cluster, pod, [miss.written]),
  );
}

function findNearMisses(filterResult: FilterResult): NearMiss[] {
  const { cluster, pod } = filterResult;
  const labels = selectorMisses(filterResult);
  return [
    ...labels,
    ...tolerationMisses(cluster, labels.reduce(correct, pod.spec)),
    ...unitMisses(cluster, pod.spec),
    ...resourceNameMisses(cluster, pod.spec),
    ...topologyKeyMisses(cluster, pod.spec),
    ...(cluster.gap("Pod") ? [] : partnerMisses(cluster, pod)),
    ...nameMisses(cluster, pod),
  ];
}

/** What in the pod is almost right, each with what was meant. */
export function nearMisses(filterResult: FilterResult): NearMiss[] {
  return once(filterResult, nearMisses, () => findNearMisses(filterResult));
}

/** The filter result for the pod that its author meant to write. */
export function asMeant(filterResult: FilterResult): FilterResult {
  const { cluster, pod } = filterResult;
  const misses = nearMisses(filterResult);
  if (misses.length === 0) return filterResult;
  return once(filterResult, asMeant, () => runFilters(cluster, { ...pod, spec: misses.reduce(correct, pod.spec) }));
}
