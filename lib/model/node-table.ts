import { ensure } from "@/lib/k8s/collections";
import type { Node } from "@/lib/k8s/types/node";
import { type Accounting, NodeState } from "./node-state";
import { RoomColumns } from "./room";

/** The cluster's nodes in name order. A node keeps its state object across updates. */
export class NodeTable {
  readonly room = new RoomColumns();
  private ordered: NodeState[] = [];
  private readonly byName = new Map<string, NodeState>();

  constructor(private readonly accounting: Accounting) {}

  /** A new array whenever a node comes or goes, so a caller may change nodes while it loops. */
  get all(): readonly NodeState[] {
    return this.ordered;
  }

  get(name: string): NodeState | undefined {
    const node = this.byName.get(name);
    return node && node.index >= 0 ? node : undefined;
  }

  /** Pods may arrive before their node, or outlast it. */
  stateFor(name: string): NodeState {
    return ensure(this.byName, name, () => new NodeState(name, this.accounting));
  }

  set(name: string, object: Node | undefined): void {
    const node = this.stateFor(name);
    if (object) node.setObject(object);
    this.room.touch(node);
    if (Boolean(object) === node.index >= 0) return;
    this.room.clear();
    const position = object ? this.ordered.findLastIndex((other) => other.name < name) + 1 : node.index;
    this.ordered = object ? this.ordered.toSpliced(position, 0, node) : this.ordered.toSpliced(position, 1);
    node.index = -1;
    for (let index = position; index < this.ordered.length; index++) (this.ordered[index] as NodeState).index = index;
  }

  forgetIfUnused(name: string): void {
    const node = this.byName.get(name);
    if (node && node.index < 0 && node.pods.size === 0) this.byName.delete(name);
  }
}
