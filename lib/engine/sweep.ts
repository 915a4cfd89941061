import type { NodeState } from "@/lib/model/node-state";
import type { Check, Status } from "./filter";

/** The nodes that do not pass one check, by index, each with its status. */
export interface Sweep {
  indexes: number[];
  statuses: Status[];
}

export function sweep(check: Check, nodes: readonly NodeState[]): Sweep {
  const indexes: number[] = [];
  const statuses: Status[] = [];
  for (const node of nodes) {
    const status = check.test(node);
    if (status === "pass") continue;
    indexes.push(node.index);
    statuses.push(status);
  }
  return { indexes, statuses };
}
