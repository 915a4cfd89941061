import { boundedCache } from "@/lib/base/bounded-cache";
import { forbidsScheduling } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";

/** A `symptom` marks a node that is unwell, starting or leaving. The rest reserve a node on purpose. */
export type TaintKind = "symptom" | "system" | "control-plane" | "spot" | "hardware" | "dedicated";

const SYMPTOM_KEYS = new Set([
  ...[
    "not-ready",
    "unreachable",
    "memory-pressure",
    "disk-pressure",
    "pid-pressure",
    "network-unavailable",
    "unschedulable",
    "out-of-service",
  ].map((condition) => `node.kubernetes.io/${condition}`),
  "ToBeDeletedByClusterAutoscaler",
  "DeletionCandidateOfClusterAutoscaler",
  "NodeWithImpairedVolumes",
  "cloud.google.com/impending-node-termination",
  "cloud.google.com/gke-quick-remove",
  "karpenter.sh/disrupted",
  "karpenter.sh/disruption",
  "karpenter.sh/unregistered",
  "node.cluster.x-k8s.io/uninitialized",
  "node.cluster.x-k8s.io/outdated-revision",
  "deployment.machine.sapcloud.io/prefer-no-schedule",
  "kops.k8s.io/scheduled-for-update",
  "remediator.aks.microsoft.com/unschedulable",
]);

const SYMPTOM_PREFIXES = [
  "node.cloudprovider.kubernetes.io/",
  "startup-taint.cluster-autoscaler.kubernetes.io/",
  "ignore-taint.cluster-autoscaler.kubernetes.io/",
  "status-taint.cluster-autoscaler.kubernetes.io/",
  "readiness.k8s.io/",
  "aws-node-termination-handler/",
  "autoscaling.gke.io/defrag-",
];

const DELIBERATE: [kind: TaintKind, keyAndValue: RegExp][] = [
  ["system", /^(CriticalAddonsOnly|components\.gke\.io\/gke-managed-components)=/],
  ["control-plane", /^node-role\.kubernetes\.io\/(control-?plane|master|etcd)=/],
  ["spot", /spot|preemptible/i],
  ["hardware", /gpu|\btpu\b|neuron|^kubernetes\.io\/arch=|[/.]os=windows|^os=windows|^sandbox\.gke\.io\//i],
];

function isSymptom(key: string): boolean {
  // Network and storage agents, such as Cilium's and the EBS driver's, end their startup taints alike.
  return SYMPTOM_KEYS.has(key) || key.endsWith("-not-ready") || SYMPTOM_PREFIXES.some((start) => key.startsWith(start));
}

export const taintKind = boundedCache(({ key, value = "" }: Taint): TaintKind => {
  if (isSymptom(key)) return "symptom";
  return DELIBERATE.find(([, pattern]) => pattern.test(`${key}=${value}`))?.[0] ?? "dedicated";
});

/** The taint keeps pods out on purpose, and not because the node is unwell, starting or leaving. */
export function isDeliberate(taint: Taint): boolean {
  return forbidsScheduling(taint) && taintKind(taint) !== "symptom";
}
