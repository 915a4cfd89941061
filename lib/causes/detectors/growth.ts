import type { Judgement } from "@/lib/engine/judge";
import type { CauseOf, GrowthCause } from "../cause";
import { growthOutlook, type Outlook, selectsNewNodes } from "../growth-outlook";

const CODES = { fits: "scale-up", backoff: "scale-up-failing", "at-limit": "pool-at-limit" } as const;

/** A pool that would add a node for the pod, or would but for a limit or a failure. */
export function growth(judgement: Judgement, intended: string | undefined): GrowthCause | undefined {
  const outlooks = growthOutlook(judgement).filter(selectsNewNodes);
  const isIntended = ({ pool }: Outlook): boolean => pool.name === intended;
  for (const outcome of ["fits", "backoff", "at-limit"] as const) {
    const alike = outlooks.filter((outlook) => outlook.growth.outcome === outcome);
    const best = alike.find(isIntended) ?? alike[0];
    if (best) return { code: CODES[outcome], ...best };
  }
  return undefined;
}

/** The pod selects no node that exists, but does select a pool that has none now, or none like that. */
export function emptyPool(judgement: Judgement): CauseOf<"pool-empty"> | undefined {
  const { cluster, pod } = judgement;
  const named = Object.values(pod.spec.nodeSelector ?? {});
  const outlooks = growthOutlook(judgement);
  const isEmpty = ({ pool }: Outlook): boolean => !cluster.pools.some(({ name }) => name === pool.name);
  const best =
    outlooks.find(selectsNewNodes) ?? outlooks.find((each) => isEmpty(each) && named.includes(each.pool.name));
  return best && { code: "pool-empty", ...best };
}
