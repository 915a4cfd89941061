import { unique } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { Holder } from "@/lib/diagnose/cause";
import { holdersOf } from "@/lib/diagnose/holders";
import { type RowName, rowIdOf } from "@/lib/features/matrix/row-id";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import type { Reason } from "@/lib/scheduler/reasons";
import { type Capped, capped } from "./capped";

/** A workload that stands in the way, or simply runs somewhere. */
export interface HolderView extends RowName {
  row: string;
  /** It is the workload being explained. */
  own: boolean;
  detail: string;
}

export const MOST_HOLDERS = 5;

export function holderView({ kind, namespace, name, own, pods, workload }: Holder, detail: string): HolderView {
  return { row: rowIdOf({ pod: pods[0] as Pod, workload }), kind, namespace, name, own, detail };
}

function whereabouts({ pods }: Holder): string {
  const [node, ...others] = unique(pods.flatMap(({ spec }) => spec.nodeName ?? []));
  if (!node) return `${counted(pods.length, "pod")}, nominated`;
  return `${counted(pods.length, "pod")} on ${others.length > 0 ? counted(others.length + 1, "node") : code(node)}`;
}

function podsBehind(reason: Reason): Pod[] {
  if ("holders" in reason) return reason.holders;
  if (reason.code === "affinity-unmet") return reason.partners;
  return reason.code === "anti-affinity" || reason.code === "repelled" ? reason.pods : [];
}

/** Who has the port or the disk, or whose pods a rule is about. */
export function holdersBehind({ cluster, pod }: FilterResult, reason: Reason): Capped<HolderView> | undefined {
  const holders = holdersOf(cluster, podsBehind(reason), pod);
  if (holders.length === 0) return undefined;
  return capped(holders, MOST_HOLDERS, (holder) => holderView(holder, whereabouts(holder)));
}
