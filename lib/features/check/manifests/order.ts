import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { priorityOf } from "@/lib/k8s/pods";
import { playInOrders } from "@/lib/simulate/order";
import { admitSample, applyRunnable } from "./apply";
import type { Item, Runnable } from "./input";

export interface ApplyOrder {
  items: Item<Runnable>[];
  /** Those that would end otherwise if the scheduler took the input in another order. */
  dependent: Set<Item<Runnable>>;
}

/** The scheduler retries, so one that waits for a later one, by affinity say, gets its turn after it. */
function playInTurn(cluster: Hypothesis, items: Item<Runnable>[]): { done: Item<Runnable>[]; stuck: Item<Runnable>[] } {
  const done: Item<Runnable>[] = [];
  let stuck = items;
  for (let before = Number.POSITIVE_INFINITY; stuck.length < before; ) {
    before = stuck.length;
    stuck = stuck.filter((item) => {
      if (cluster.suppose((copy) => applyRunnable(copy, item.object).stalled)) return true;
      applyRunnable(cluster, item.object);
      done.push(item);
      return false;
    });
  }
  return { done, stuck };
}

/** Higher priorities first, then as written, with those that cannot finish last. */
export function placementOrder(cluster: Cluster, items: Item<Runnable>[]): ApplyOrder {
  if (items.length < 2) return { items, dependent: new Set() };
  const priorities = new Map(items.map((item) => [item, priorityOf(admitSample(cluster, item.object).pod)]));
  const byPriority = (a: Item<Runnable>, b: Item<Runnable>): number =>
    (priorities.get(b) ?? 0) - (priorities.get(a) ?? 0);
  const { played, orderDependent } = cluster.suppose((cluster) =>
    playInOrders(
      cluster,
      [{ reversed: true }],
      (copy, { reversed }) => playInTurn(copy, (reversed ? items.toReversed() : items).toSorted(byPriority)),
      ({ stuck }) => stuck.map((item) => [item, "stuck"]),
    ),
  );
  return { items: [...played.done, ...played.stuck], dependent: orderDependent };
}
