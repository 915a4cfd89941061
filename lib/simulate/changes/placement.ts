import type { Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { shapeKey } from "@/lib/cluster/shape";
import { fullName } from "@/lib/k8s/kinds";
import { priorityOf } from "@/lib/k8s/pods";
import type { StatefulSet } from "@/lib/k8s/types/workload";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { Demands } from "../demand";
import { followsOthers, inOrder, type Order } from "../order";
import { Placer } from "../placer";
import { allOrNothing } from "../queues/gang-moves";
import { create, evict } from "./evict";
import { mayEvict } from "./eviction-api";
import type { Effects, Move } from "./outcome";
import { moreReplicas } from "./replicas";
import { firstUnready, orderedSetOf } from "./stateful-order";
import { mayHaveOpening } from "./waiting";

type Result = Pick<Move, "verdict" | "node">;
const BLOCKED: Result = { verdict: "blocked" };

/** Pods do not arrive at one moment, so by chance one of low priority may come first. */
function inQueueOrder(moves: Move[], order: Order): Move[] {
  const isFirst = ({ pod }: Move): number => Number(isDaemonPod(pod));
  const arrived = inOrder(moves, order);
  if (order.seed !== undefined) return arrived;
  return arrived.sort((a, b) => priorityOf(b.pod) - priorityOf(a.pod) || isFirst(b) - isFirst(a));
}

/** Plays the scheduler and the controllers over every pod that needs a node, so that they compete for the same room. */
export class Placement {
  private readonly placer: Placer;
  /** Pods that found no node. They are tried again only after something that may have opened one. */
  private readonly tried = new Set<string>();
  /** By shape, so that equal pods fail once in a round. */
  private readonly failures = new Map<string, Result>();
  /** The demands that no node meets. Only an eviction or a new node changes that. */
  private readonly refused = new Set<string>();
  private readonly demands: Demands;
  /** For each ordered StatefulSet, the number of its first pods that are known to be ready. */
  private readonly readyUpTo = new Map<StatefulSet, number>();

  constructor(
    readonly cluster: Hypothesis,
    readonly effects: Effects,
    private readonly order: Order,
    podCount: number,
  ) {
    this.placer = new Placer(cluster, podCount, order);
    this.demands = new Demands(cluster);
  }

  /** Goes on until no budget lets another pod go and no pod finds a node. Those that find none stay Pending. */
  settle(): void {
    this.evictAllowed();
    do {
      this.startOver();
      while (this.round());
    } while (this.evictAllowed());
  }

  /** Every move, once nothing more happens. */
  finish(): Move[] {
    const { cluster, effects } = this;
    const bare = [...effects.moves.values()].filter(({ isBare }) => isBare);
    // A bare pod does not come back, so it takes only what is left, and is then taken out again.
    cluster.suppose(() => {
      for (const move of inQueueOrder(bare, this.order)) this.note(move, this.placeOne(move, false));
    });
    return allOrNothing(cluster, [...effects.moves.values()]).map((move): Move => {
      if (move.isHeld) return this.withAwaitedPod(move);
      const isSure = move.verdict !== "fits" || hasKnownScheduler(cluster, move.pod);
      return isSure ? move : { ...move, verdict: "unknown", node: undefined };
    });
  }

  /** A held pod waits for the first pod of its StatefulSet that is not ready. */
  private withAwaitedPod(move: Move): Move {
    const set = orderedSetOf(this.cluster, move.pod) as StatefulSet;
    const unready = firstUnready(this.cluster, set, this.readyUpTo.get(set));
    const its = this.effects.moves.get(`${set.metadata.namespace}/${unready?.name}`);
    return { ...move, verdict: its?.verdict === "unknown" ? "unknown" : "blocked", waitsFor: unready?.pod ?? its?.pod };
  }

  private evictAllowed(): boolean {
    const { cluster, effects } = this;
    const asking = inOrder(effects.guarded, this.order);
    effects.guarded = asking.filter(({ pod, ...eviction }) => {
      if (!cluster.hasPod(pod)) return false;
      if (!mayEvict(cluster, pod)) return true;
      evict(cluster, effects, pod, eviction);
      return false;
    });
    return effects.guarded.length < asking.length;
  }

  /** An eviction may leave room for any pod, and may take a pod from any StatefulSet. */
  private startOver(): void {
    this.tried.clear();
    this.failures.clear();
    this.refused.clear();
    this.readyUpTo.clear();
    for (const name of this.effects.held) this.createNextOf(this.effects.moves.get(name) as Move);
  }

  /** Creates the next pod of this pod's StatefulSet, if that keeps an order and all before it are ready. */
  private createNextOf({ pod }: Move): Move | undefined {
    const { cluster, effects } = this;
    const set = orderedSetOf(cluster, pod);
    const next = set && firstUnready(cluster, set, this.readyUpTo.get(set));
    if (!next) return undefined;
    this.readyUpTo.set(set, next.index);
    const name = `${set.metadata.namespace}/${next.name}`;
    const known = effects.moves.get(name);
    if (next.pod || (known && !known.isHeld)) return undefined;
    create(cluster, effects, known ?? { role: "queued", pod: moreReplicas(cluster, { workload: set }).next().value });
    return effects.moves.get(name);
  }

  /** Tries each waiting pod once, and says whether any got a node. */
  private round(): boolean {
    const { cluster, effects, tried, failures } = this;
    const waiting = [...effects.waiting].map((name) => effects.moves.get(name) as Move);
    const queue = inQueueOrder(
      waiting.filter(({ pod }) => !tried.has(fullName(pod)) || followsOthers(pod.spec)),
      this.order,
    );
    failures.clear();
    const changed = [...effects.opened].flatMap((name) => cluster.node(name) ?? []);
    let anyPlaced = false;
    for (const move of queue) {
      if (!effects.waiting.has(fullName(move.pod))) continue;
      const result = this.placeUnlessHopeless(move, changed);
      this.note(move, result);
      anyPlaced ||= result.node !== undefined;
      const next = result.node && this.createNextOf(move);
      if (next) queue.push(next);
    }
    return anyPlaced;
  }

  private placeUnlessHopeless(move: Move, changed: readonly NodeInfo[]): Result {
    const { cluster, failures, refused, placer } = this;
    if (refused.size > 0 && refused.has(this.demands.keyOf(move.pod))) return BLOCKED;
    const known = failures.size > 0 && failures.get(shapeKey(move.pod));
    if (known) return known;
    const result = !placer.isScoring || mayHaveOpening(cluster, move, changed) ? this.placeOne(move, true) : BLOCKED;
    if (!result.node) failures.set(shapeKey(move.pod), result);
    return result;
  }

  private note(move: Move, { verdict, node }: Result): void {
    const name = fullName(move.pod);
    if (!move.isBare && !this.effects.waiting.has(name)) return;
    if (verdict !== move.verdict || node !== move.node) this.effects.moves.set(name, { ...move, verdict, node });
    if (node) this.effects.waiting.delete(name);
    else this.tried.add(name);
  }

  private placeOne({ pod }: Move, preempt: boolean): Result {
    const { node, evicted, unknown, refusesDemand } = this.placer.place(pod, { preempt });
    if (refusesDemand) this.refused.add(this.demands.keyOf(pod));
    if (!node) return { verdict: unknown ? "unknown" : "blocked" };
    for (const victim of evicted) evict(this.cluster, this.effects, victim, { why: "preempted", node: node.name });
    if (evicted.length > 0) this.startOver();
    return { verdict: "fits", node: node.name };
  }
}
