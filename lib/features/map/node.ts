import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { distinct } from "@/lib/diagnose/pool-reasons";
import { rowOfPod } from "@/lib/features/matrix/row-id";
import type { Row } from "@/lib/features/matrix/rows";
import { fullName } from "@/lib/k8s/kinds";
import { podRequests } from "@/lib/k8s/requests";
import { formatTaint } from "@/lib/k8s/tolerations";
import { type ReasonKind, reasonKind } from "@/lib/report/reason-kind";
import { describeReason } from "@/lib/report/words/reasons";
import { type NodeDevice, nodeDevices } from "@/lib/scheduler/plugins/dynamic-resources/node-devices";
import { withMapResult } from "./workload-map";

export interface NodePod {
  /** `namespace/name`. */
  name: string;
  row: string;
  requests: Record<string, number>;
}

/** One node, close up. */
export interface NodeDetail {
  taints: string[];
  pods: NodePod[];
  devices: NodeDevice[];
  /** Every reason why it refuses the chosen workload. */
  reasons: { kind: ReasonKind; sentence: string }[];
}

function reasonsAgainst(cluster: Cluster, node: NodeInfo, row: Row): NodeDetail["reasons"] {
  return withMapResult(cluster, row, (filterResult) =>
    distinct(filterResult.reasonsOn([node])).map((filterReason) => ({
      kind: reasonKind(filterReason.reason),
      sentence: describeReason(filterReason, cluster),
    })),
  );
}

export function nodeDetail(cluster: Cluster, node: NodeInfo, row: Row | undefined): NodeDetail {
  return {
    taints: node.taints.map(formatTaint),
    pods: [...node.pods].map((pod) => ({
      name: fullName(pod),
      row: rowOfPod(cluster, pod),
      requests: { ...Object.fromEntries(podRequests(pod, cluster.features)), pods: 1 },
    })),
    devices: nodeDevices(cluster, node),
    reasons: row ? reasonsAgainst(cluster, node, row) : [],
  };
}
