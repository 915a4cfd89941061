import type { Path } from "@/lib/base/json-tree";
import { pathInFault } from "@/lib/features/check/manifests/locate";
import { refusalsOf, type Surroundings } from "@/lib/features/check/validation/validate";
import { DEFAULT_SCHEDULER } from "@/lib/k8s/pods";
import { slim } from "@/lib/k8s/readers/slim";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload, replicasOf, templateOf } from "@/lib/k8s/workloads";
import { POD } from "./controls";

export type Refuse = (path: Path, why: string) => never;

const MOST_REPLICAS = 24;

function checkPlayable(workload: Workload, refuse: Refuse): void {
  const replicas = replicasOf(workload) ?? 0;
  if (replicas > MOST_REPLICAS) {
    const count = workload.kind === "Job" ? "parallelism" : "replicas";
    refuse(["spec", count], `A lesson plays from 0 to ${MOST_REPLICAS} replicas, and this asks for ${replicas}.`);
  }
  if ((templateOf(workload).spec.schedulerName || DEFAULT_SCHEDULER) !== DEFAULT_SCHEDULER) {
    refuse([...POD, "schedulerName"], "This cluster has only `default-scheduler`, so nothing would place the pod.");
  }
}

/** Reduces an object, and refuses what the API server would, or what a lesson cannot play. */
export function validated(raw: unknown, surroundings: Surroundings, refuse: Refuse): KubeObject {
  const [refusal] = refusalsOf(raw, surroundings);
  if (refusal) refuse(refusal.path, refusal.message);
  const object = slim(raw, (fault) => refuse(pathInFault(fault), `${fault}.`));
  if (!object) return refuse([], "This is not a Kubernetes object: it needs `apiVersion`, `kind` and `metadata`.");
  if (isWorkload(object)) checkPlayable(object, refuse);
  return object;
}
