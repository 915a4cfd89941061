import { unique } from "@/lib/base/collections";
import { nearNames } from "@/lib/base/did-you-mean";
import type { Cluster } from "@/lib/cluster/cluster";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import type { ClusterQueue, KueueWorkload, LocalQueue } from "@/lib/k8s/types/queue";
import { quotaNodeOf, withAncestors } from "./cohorts";
import { flavorNames } from "./flavors";
import type { QueueFault, QueueKindName, RouteHold } from "./hold";
import { admitsNamespace } from "./line";
import { conditionThatIs, getKueue, isStopped, type KueueKind, kueueGap, listKueue, refusalOf } from "./objects";

/** The way from a Workload through its LocalQueue to a ClusterQueue, as far as it goes. */
export interface Route {
  queue?: ClusterQueue;
  holds: RouteHold[];
}

export function meantBy(written: string | undefined, names: string[]): string | undefined {
  return written === undefined ? undefined : nearNames(written, names)[0]?.name;
}

/** An object of a kind that was not read counts as missing only if Kueue itself says so. */
function isMissing(cluster: Cluster, kind: KueueKind, name: string, said = "", namespace?: string): boolean {
  if (getKueue(cluster, kind, name, namespace)) return false;
  const confirms =
    said.includes(kind) && said.includes(name) && /doesn't exist|not found|missing|there is no/.test(said);
  return !kueueGap(cluster, kind, namespace) || confirms;
}

function faultsOf(cluster: Cluster, queue: ClusterQueue): QueueFault[] {
  const inactive = conditionThatIs("False", "Active", queue);
  const flavors = flavorNames(queue);
  const checks = queue.spec.admissionChecksStrategy?.admissionChecks?.map(({ name }) => name) ?? [];
  const topologies = flavors.flatMap((name) => getKueue(cluster, "ResourceFlavor", name)?.spec.topologyName ?? []);
  const missing = (kind: "ResourceFlavor" | "AdmissionCheck" | "Topology", names: string[]): QueueFault[] => {
    const unused = namesOf(listKueue(cluster, kind)).filter((name) => !names.includes(name));
    return unique(names)
      .filter((name) => isMissing(cluster, kind, name, inactive?.message))
      .map((name) => ({ why: "missing", kind, name, meant: meantBy(name, unused) }));
  };
  const cycle = withAncestors(quotaNodeOf(cluster, queue)).find(({ isInCycle }) => isInCycle);
  const faults: QueueFault[] = [
    ...(queue.metadata.deletionTimestamp ? [{ why: "deleting" as const }] : []),
    ...missing("ResourceFlavor", flavors),
    ...missing("AdmissionCheck", checks),
    ...missing("Topology", topologies),
    ...checks.flatMap((name): QueueFault[] => {
      const check = getKueue(cluster, "AdmissionCheck", name);
      if (!check || conditionThatIs("True", "Active", check)) return [];
      const message = conditionThatIs("False", "Active", check)?.message;
      return [{ why: "check-inactive", name, controller: check.spec.controllerName, message }];
    }),
    ...(cycle ? [{ why: "cohort-cycle" as const, name: cycle.name }] : []),
  ];
  const isUnexplained = inactive && faults.length === 0 && !isStopped(queue);
  return isUnexplained ? [{ why: "other", message: inactive.message }] : faults;
}

function stopped(queue: LocalQueue | ClusterQueue): RouteHold[] {
  const { kind, metadata, spec } = queue;
  return isStopped(queue) ? [{ code: "queue-stopped", kind, name: metadata.name, policy: spec.stopPolicy ?? "" }] : [];
}

/** The ClusterQueues that a LocalQueue in this namespace could point at. */
export function openQueues(cluster: Cluster, namespace: string): ClusterQueue[] {
  return listKueue(cluster, "ClusterQueue").filter((queue) => admitsNamespace(cluster, queue, namespace) !== false);
}

export function routeOf(cluster: Cluster, workload: KueueWorkload): Route {
  const namespace = namespaceOf(workload);
  const said = refusalOf(workload)?.message;
  const deadEnd = (kind: QueueKindName, name: string | undefined, others: string[], within?: string): RouteHold => {
    const gap = name !== undefined && !isMissing(cluster, kind, name, said, within) && kueueGap(cluster, kind, within);
    return gap
      ? { code: "queue-unread", gap }
      : { code: "queue-missing", kind, name, meant: meantBy(name, others), others };
  };

  const { queueName } = workload.spec;
  const local = getKueue(cluster, "LocalQueue", queueName, namespace);
  if (!local) {
    const others = namesOf(listKueue(cluster, "LocalQueue", namespace));
    return { holds: [deadEnd("LocalQueue", queueName, others, namespace)] };
  }
  const queue = getKueue(cluster, "ClusterQueue", local.spec.clusterQueue);
  if (!queue) {
    const others = namesOf(openQueues(cluster, namespace));
    return { holds: [...stopped(local), deadEnd("ClusterQueue", local.spec.clusterQueue, others)] };
  }

  const holds = [...stopped(local), ...stopped(queue)];
  const faults = cluster.memo(`faults of ${queue.metadata.name}`, () => faultsOf(cluster, queue));
  if (faults.length > 0) holds.push({ code: "queue-inactive", faults });
  const isAdmitted = admitsNamespace(cluster, queue, namespace) ?? !said?.includes("namespace doesn't match");
  if (!isAdmitted) holds.push({ code: "queue-namespace", selector: queue.spec.namespaceSelector });
  // Files seldom hold a Cohort, since few clusters have one. A refusal or a fault is another matter.
  const cohortGap = queue.spec.cohortName === undefined ? undefined : kueueGap(cluster, "Cohort");
  const gap = kueueGap(cluster, "ResourceFlavor") ?? (cohortGap?.cause === "absent" ? undefined : cohortGap);
  return { queue, holds: gap && holds.length === 0 ? [{ code: "queue-unread", gap }] : holds };
}
