import { isDaemonPod } from "@/lib/cluster/ownership";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import type { Cause, CauseOf, ScaleUpCause } from "../cause";
import { latestEvent } from "../events";
import { type Outlook, scaleUpOutlook, selectsNewNodes } from "../scale-up-outlook";

const CODES = { fits: "scale-up", backoff: "scale-up-failing", "at-limit": "pool-at-limit" } as const;

/** A pool that would add a node for the pod, or would but for a limit or a failure. */
export function scaleUp(filterResult: FilterResult, intended: string | undefined): ScaleUpCause | undefined {
  const outlooks = scaleUpOutlook(filterResult).filter(selectsNewNodes);
  const isIntended = ({ pool }: Outlook): boolean => pool.name === intended;
  for (const outcome of ["fits", "backoff", "at-limit"] as const) {
    const alike = outlooks.filter((outlook) => outlook.scaleUp.outcome === outcome);
    const best = alike.find(isIntended) ?? alike[0];
    if (best) return { code: CODES[outcome], ...best };
  }
  return undefined;
}

/** The pod selects no node that exists, but does select a pool that has none now, or none like that. */
export function emptyPool(filterResult: FilterResult): CauseOf<"pool-empty"> | undefined {
  const { cluster, pod } = filterResult;
  const named = Object.values(pod.spec.nodeSelector ?? {});
  const outlooks = scaleUpOutlook(filterResult);
  const isEmpty = ({ pool }: Outlook): boolean => !cluster.pools.some(({ name }) => name === pool.name);
  const best =
    outlooks.find(selectsNewNodes) ?? outlooks.find((each) => isEmpty(each) && named.includes(each.pool.name));
  return best && { code: "pool-empty", ...best };
}

const CURED_BY_A_NODE: Cause["code"][] = [
  "full",
  "pod-slots",
  "label-nowhere",
  "no-nodes",
  "not-advertised",
  "too-big",
];

/** The autoscaler's latest event, where a new node is the obvious cure and podfit cannot tell why none comes. */
export function autoscalerEvent({ cluster, pod }: FilterResult, [cause]: Cause[]): Cause[] {
  const event = latestEvent(cluster, [pod], ["TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp", "Nominated"]);
  if (!event?.message || !cause || isDaemonPod(pod)) return [];
  const triggered = event.reason === "TriggeredScaleUp" || event.reason === "Nominated";
  const isRelevant = triggered || event.reason === "FailedScaleUp" || /max |backoff/.test(event.message);
  return isRelevant && CURED_BY_A_NODE.includes(cause.code)
    ? [{ code: "autoscaler-event", triggered, message: event.message }]
    : [];
}
