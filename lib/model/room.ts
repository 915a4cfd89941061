import type { NodeState } from "./node-state";

/** One resource on every node, by node index. Columns are far quicker to sweep than the nodes themselves. */
export interface Room {
  allocatable: Float64Array;
  free: Float64Array;
}

interface Kept {
  room: Room;
  /** Nodes that have changed since. */
  outdated: Set<NodeState>;
}

/** Keeps the columns current by reading only the nodes that change. One that has been handed out is never altered. */
export class RoomColumns {
  private readonly bySlot = new Map<number, Kept>();

  touch(node: NodeState): void {
    if (node.index >= 0) for (const { outdated } of this.bySlot.values()) outdated.add(node);
  }

  /** For when indexes have moved, or requests are counted by other rules. */
  clear(): void {
    this.bySlot.clear();
  }

  read(slot: number, nodes: readonly NodeState[]): Room {
    const kept = this.bySlot.get(slot);
    if (kept?.outdated.size === 0) return kept.room;
    const allocatable = kept?.room.allocatable.slice() ?? new Float64Array(nodes.length);
    const free = kept?.room.free.slice() ?? new Float64Array(nodes.length);
    for (const node of kept?.outdated ?? nodes) {
      allocatable[node.index] = node.allocatableAt(slot);
      free[node.index] = node.freeAt(slot);
    }
    const room = { allocatable, free };
    this.bySlot.set(slot, { room, outdated: new Set() });
    return room;
  }
}
