import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, podsOf } from "@/lib/cluster/ownership";
import { troubledSubjects } from "@/lib/diagnose/troubled";
import { poolsOfPods } from "@/lib/features/pools-of-pods";
import { beforeAdmission } from "@/lib/fix/plan/before-admission";
import { isLive, lastingRef, namedController, patchTargetOf } from "@/lib/fix/plan/patch-target";
import { type FixTarget, nameOf } from "@/lib/fix/plan/target";
import { isPending, podCondition } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { isWorkload, strategyOf, templateOf } from "@/lib/k8s/workloads";

/** What a fix can change about a workload, and how its pods stand. */
export interface WorkloadState {
  exists: boolean;
  /** Its pod spec and strategy as text, to compare with a later state. */
  settings: string;
  /** Pods with no node, and one for pods that its controller could not create. */
  blocked: number;
  /** Pods that have a node and are not ready. */
  starting: number;
  /** The pool of each ready pod. */
  readyOn: string[];
}

/** For a bare pod, an operator's resource, or a workload that was not read. */
function podsNamed(cluster: Cluster, { kind, namespace, name }: FixTarget): Pod[] {
  const isIt = (owner?: { kind: string; name: string }): boolean => owner?.kind === kind && owner.name === name;
  return cluster
    .list("Pod", namespace)
    .filter((pod) => (kind === "Pod" ? pod.metadata.name === name : isIt(namedController(pod) ?? controllerRef(pod))));
}

/** A new image is an ordinary release, and no sign that a fix was run. */
function withoutImages(value: unknown): string {
  return JSON.stringify(value, (key, inner) => (key === "image" ? undefined : inner));
}

function uncreated(cluster: Cluster): Set<string> {
  return cluster.memo(uncreated, () => {
    const subjects = troubledSubjects(cluster).filter(({ state }) => state === "not-created");
    return new Set(subjects.map((subject) => nameOf(lastingRef(patchTargetOf(cluster, subject)))));
  });
}

export function workloadState(cluster: Cluster, ref: FixTarget): WorkloadState {
  const found = cluster.get(ref.kind, ref.name, ref.namespace);
  const workload = found && isWorkload(found) ? found : undefined;
  const all = workload ? podsOf(cluster, workload) : podsNamed(cluster, ref);
  const pods = all.filter(isLive);
  const bound = pods.filter(({ spec }) => spec.nodeName);
  const ready = bound.filter((pod) => !isPending(pod) && podCondition(pod, "Ready")?.status !== "False");
  const specs = unique(all.map((pod) => withoutImages(beforeAdmission(pod)))).sort();
  return {
    exists: workload !== undefined || all.length > 0,
    settings: workload ? withoutImages([templateOf(workload).spec, strategyOf(workload)]) : specs.join(),
    blocked: pods.length - bound.length + Number(uncreated(cluster).has(nameOf(ref))),
    starting: bound.length - ready.length,
    readyOn: poolsOfPods(cluster, ready).map(({ name }) => name),
  };
}
