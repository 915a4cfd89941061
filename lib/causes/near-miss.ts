import { type Judgement, judge } from "@/lib/engine/judge";
import { growthOutlook, selectsNewNodes } from "./growth-outlook";
import { correct } from "./near-misses/correct";
import type { NearMiss } from "./near-misses/kinds";
import { nodeLabelMisses, topologyKeyMisses } from "./near-misses/labels";
import { nameMisses } from "./near-misses/names";
import { partnerMisses } from "./near-misses/partners";
import { resourceNameMisses, unitMisses } from "./near-misses/resources";
import { tolerationMisses } from "./near-misses/tolerations";
import { once, selectsAnyOf } from "./survey";

export type { NearMiss };

function selectorMisses(judgement: Judgement): NearMiss[] {
  const { cluster, pod } = judgement;
  if (selectsAnyOf(judgement, cluster.nodes)) return [];
  // A label that no node has may be that of a pool with no nodes yet.
  return growthOutlook(judgement).some(selectsNewNodes) ? [] : nodeLabelMisses(cluster, pod.spec);
}

function findNearMisses(judgement: Judgement): NearMiss[] {
  const { cluster, pod } = judgement;
  const labels = selectorMisses(judgement);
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
export function nearMisses(judgement: Judgement): NearMiss[] {
  return once(judgement, nearMisses, () => findNearMisses(judgement));
}

/** The judgement of the pod that its author meant to write. */
export function asMeant(judgement: Judgement): Judgement {
  const { cluster, pod } = judgement;
  const misses = nearMisses(judgement);
  if (misses.length === 0) return judgement;
  return once(judgement, asMeant, () => judge(cluster, { ...pod, spec: misses.reduce(correct, pod.spec) }));
}
