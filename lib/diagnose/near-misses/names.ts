import type { Cluster } from "@/lib/cluster/cluster";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { DEFAULT_SCHEDULER } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { liveSchedulers } from "../schedulers";
import type { NamedField, NearMiss } from "./kinds";
import { closest } from "./likeness";

function nameMiss(field: NamedField, written: string, names: readonly string[]): NearMiss[] {
  const near = names.includes(written) ? undefined : closest(written, names);
  return near ? [{ type: "name", field, typo: near.typo, written, meant: near.text }] : [];
}

function schedulerMiss(cluster: Cluster, written: string | undefined): NearMiss[] {
  if (!written || written === DEFAULT_SCHEDULER) return [];
  const names = [...liveSchedulers(cluster)];
  if (!names.includes(written) && ["default", "kube-scheduler", "scheduler"].includes(written)) {
    return [{ type: "name", field: "schedulerName", typo: "value", written, meant: DEFAULT_SCHEDULER }];
  }
  return nameMiss("schedulerName", written, names);
}

/** References to a scheduler, class or claim that does not exist, though one of almost that name does. */
export function nameMisses(cluster: Cluster, pod: Pod): NearMiss[] {
  const { schedulerName, priorityClassName, runtimeClassName, volumes = [] } = pod.spec;
  const among = (field: NamedField, written: string | undefined, kind: string, namespace?: string): NearMiss[] => {
    if (!written || cluster.get(kind, written, namespace) || cluster.gap(kind, namespace)) return [];
    return nameMiss(field, written, namesOf(cluster.list(kind, namespace)));
  };
  return [
    ...schedulerMiss(cluster, schedulerName),
    ...among("priorityClassName", priorityClassName, "PriorityClass"),
    ...among("runtimeClassName", runtimeClassName, "RuntimeClass"),
    ...volumes.flatMap(({ persistentVolumeClaim }) =>
      among("claimName", persistentVolumeClaim?.claimName, "PersistentVolumeClaim", namespaceOf(pod)),
    ),
  ];
}
