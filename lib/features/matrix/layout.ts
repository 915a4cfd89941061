import { compareText, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { type Column, columnsOf } from "./columns";
import { gpusOf } from "./usage";

export interface ColumnView {
  id: string;
  name: string;
  nodes: number;
  canGrow: boolean;
}

/** What the cluster offers, apart from any workload. */
export interface Layout {
  columns: ColumnView[];
  pools: string[];
  /** Node labels that the columns can be grouped by. */
  labels: string[];
  hasGpus: boolean;
  /** Without all pods and nodes, an empty list proves nothing. */
  sawEverything: boolean;
  /** Without them, one that has no pods at all goes unseen. */
  sawWorkloads: boolean;
}

function columnView({ id, name, nodes, scalable }: Column): ColumnView {
  return { id, name, nodes: nodes.length, canGrow: scalable !== undefined };
}

export function layoutOf(cluster: Cluster, groupBy: string | undefined): Layout {
  const labels = (): string[] => unique(cluster.nodes.flatMap((node) => Object.keys(node.labels))).sort(compareText);
  const hasGpus = (): boolean => cluster.nodes.some((node) => gpusOf(cluster, node).allocatable > 0);
  return {
    columns: columnsOf(cluster, groupBy).map(columnView),
    pools: columnsOf(cluster).map(({ name }) => name),
    labels: cluster.memo(layoutOf, labels, ["Node"]),
    hasGpus: cluster.memo(gpusOf, hasGpus, ["Node", "ResourceSlice"]),
    sawEverything: !cluster.gap("Pod") && !cluster.gap("Node"),
    sawWorkloads: ["Deployment", "StatefulSet", "DaemonSet", "Job"].every((kind) => !cluster.gap(kind)),
  };
}
