import type { Cluster, ObjectChange } from "@/lib/cluster/cluster";
import { isKind, kindKey } from "@/lib/k8s/kinds";
import { isFinished } from "@/lib/k8s/pods";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import { describeChange } from "./describe-change";
import type { RecordedChange } from "./records";
import { timeOf } from "./times";

/** A pod that took its place on a node, or gave it up. */
export interface Move {
  time: number;
  pod: Pod;
  isArrival: boolean;
}

export const MOST_CHANGES = 5000;
const MOST_MOVES = 5000;

function occupant(object: KubeObject | undefined): Pod | undefined {
  return object && isKind(object, "Pod") && object.spec.nodeName && !isFinished(object) ? object : undefined;
}

/** Drops the oldest in one go now and then, which is cheaper than one at a time. */
function pushBounded<Item>(items: Item[], item: Item, most: number): void {
  if (items.push(item) > 1.2 * most) items.splice(0, items.length - most);
}

/** The latest changes, oldest first, as suspects for the next episode. Pods' moves are too many to be stored. */
export class Journal {
  readonly moves: Move[] = [];
  private readonly unsaved: RecordedChange[] = [];
  private pools = new Map<string, RecordedChange["pool"]>();
  private poolsOf: Cluster["pools"] | undefined;

  constructor(
    private readonly cluster: Cluster,
    readonly changes: RecordedChange[],
  ) {
    this.notePools();
  }

  note(change: ObjectChange, time: number): void {
    const { before, after } = change;
    const object = (after ?? before) as KubeObject;
    if (object.kind === "Pod") {
      const [was, is] = [occupant(before), occupant(after)];
      const pod = is ?? was;
      if (pod && !(was && is)) pushBounded(this.moves, { time, pod, isArrival: is !== undefined }, MOST_MOVES);
      return;
    }
    const described = describeChange(change);
    if (!described) return;
    const { name, namespace } = object.metadata;
    const pool = object.kind === "Node" ? this.pools.get(name) : undefined;
    const identity = { kind: object.kind, kindKey: kindKey(object), namespace, name };
    const recorded = { at: timeOf(time), ...identity, ...described, pool, before, after };
    pushBounded(this.changes, recorded, MOST_CHANGES);
    pushBounded(this.unsaved, recorded, MOST_CHANGES);
  }

  takeUnsaved(): RecordedChange[] {
    return this.unsaved.splice(0);
  }

  /** A node that has left no longer has a pool to ask for, and one that has just come had none when it was noted. */
  notePools(): void {
    const { pools } = this.cluster;
    if (pools === this.poolsOf) return;
    this.poolsOf = pools;
    this.pools = new Map(
      pools.flatMap(({ name, nodes }) => nodes.map((node) => [node.name, { name, size: nodes.length }])),
    );
    for (const change of this.unsaved) if (change.kind === "Node") change.pool ??= this.pools.get(change.name);
  }
}
