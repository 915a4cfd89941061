import { isSameJson, recordOf } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { applyPriorityClass, applyRuntimeClass } from "./classes";
import { addDefaultTolerations, copyLimitsToRequests, mergeLabelKeys, useHostNetworkPorts } from "./defaults";
import { applyLimitRanges } from "./limit-range";
import { checkPodQuotas } from "./quota";
import type { Admission, AdmissionStep } from "./step";

export type { Addition, Admission, AdmissionError } from "./step";

const STEPS: readonly AdmissionStep[] = [
  copyLimitsToRequests,
  useHostNetworkPorts,
  applyLimitRanges,
  applyPriorityClass,
  addDefaultTolerations,
  applyRuntimeClass,
  mergeLabelKeys,
  checkPodQuotas,
];

/** The kinds from which admission fills in a pod. */
export const POD_DEFAULT_KINDS = ["LimitRange", "RuntimeClass", "PriorityClass"];

/** For plain JSON this is several times faster than `structuredClone`. */
function copyOf<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  const copy = { ...value };
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

/** What the API server's defaults and built-in admission make of a new pod. Admitting it again changes nothing. */
export function admit(cluster: Cluster, pod: Pod): Admission {
  const draft: Pod = {
    ...pod,
    metadata: { ...pod.metadata, namespace: namespaceOf(pod) },
    spec: copyOf(pod.spec),
    status: { ...pod.status, phase: "Pending" },
  };
  const admission: Admission = { pod: draft, additions: [], refusals: [], gaps: [] };
  for (const step of STEPS) step(admission, cluster);
  // Replicas share the parts of their specs, and what is worked out from a part is remembered by its identity.
  const [before, after] = [recordOf(pod.spec), recordOf(draft.spec)];
  for (const key in after) if (isSameJson(after[key], before[key])) after[key] = before[key];
  return admission;
}
