import type { Cluster } from "./cluster";

const NODES = ["Node"];
const NODES_AND_PODS = ["Node", "Pod"];

/** One resource on every node, by node index. Columns are far quicker to sweep than the nodes themselves. */
export interface Room {
  allocatable: Float64Array;
  free: Float64Array;
}

export function roomOf(cluster: Cluster, resource: string): Room {
  const { nodes } = cluster;
  const slot = cluster.slotOf(resource);
  const readAllocatable = (): Float64Array => {
    const column = new Float64Array(nodes.length);
    for (const node of nodes) column[node.index] = node.allocatableAt(slot);
    return column;
  };
  const read = (): Room => {
    const allocatable = cluster.memo(`allocatable ${resource}`, readAllocatable, NODES);
    const free = new Float64Array(nodes.length);
    for (const node of nodes) free[node.index] = node.freeAt(slot);
    return { allocatable, free };
  };
  return cluster.memo(`room ${resource}`, read, NODES_AND_PODS);
}
