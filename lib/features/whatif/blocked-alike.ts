import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, workloadOf } from "@/lib/cluster/ownership";
import { placementRuleFor } from "@/lib/cluster/policy";
import type { Pod } from "@/lib/k8s/types/pod";
import type { ReportEntry } from "@/lib/report/entry";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import { podClaims } from "@/lib/scheduler/volumes/pod-claims";
import type { Move } from "@/lib/simulate/changes/outcome";
import { Demands, isJudgedByDemand } from "@/lib/simulate/demand";
import { gangId } from "@/lib/simulate/queues/gangs";

/**
 * Equal for blocked pods of different workloads that every node refuses for the same reasons. Undefined for a pod whose
 * name, labels or neighbours could matter.
 */
export function blockedAlikeKey(
  cluster: Cluster,
  { pod, verdict, isBare, isHeld, isRefused }: Move,
): string | undefined {
  const kind = controllerRef(pod)?.kind;
  if (verdict !== "blocked" || isBare || isHeld || isRefused || kind === "DaemonSet" || gangId(pod)) return undefined;
  if (!isJudgedByDemand(new SchedulingCycle(cluster, pod))) return undefined;
  const drivers = podClaims(cluster, pod).map(({ volume }) => volume?.spec.csi?.driver);
  const pools = placementRuleFor(cluster, pod, workloadOf(cluster, pod))?.pools;
  return JSON.stringify([kind, pod.spec.preemptionPolicy, drivers, pools]) + new Demands(cluster).keyOf(pod);
}

function storageNames(cluster: Cluster, pod: Pod): string[] {
  return podClaims(cluster, pod).flatMap(({ name, volume }) => [code(name), code(volume?.metadata.name ?? "")]);
}

/** Whether an entry speaks of its workload, and so cannot serve another. */
export function mentionsWorkload({ summary, preemption, workload, queue }: ReportEntry): boolean {
  const text = `${summary} ${preemption?.text}`;
  return queue !== undefined || /\bits own\b|\breplicas?\b/i.test(text) || text.includes(code(workload?.name ?? ""));
}

/** The entry of `model`, for a `pod` with the same key: with that pod's name, workload, claims and volumes. */
export function copyEntryFor(cluster: Cluster, entry: ReportEntry, model: Pod, pod: Pod): ReportEntry {
  const own = storageNames(cluster, pod);
  const names = new Map(storageNames(cluster, model).map((name, index) => [name, own[index]]));
  const renamed = (text: string): string => text.replace(/`[^`]*`/g, (name) => names.get(name) ?? name);
  const workload = workloadOf(cluster, pod);
  return {
    ...entry,
    namespace: pod.metadata.namespace ?? entry.namespace,
    name: pod.metadata.name,
    workload: workload && { kind: workload.kind, name: workload.metadata.name },
    ...(names.size > 0 && {
      summary: renamed(entry.summary),
      pools: entry.pools.map((pool) => ({ ...pool, reasons: pool.reasons.map(renamed) })),
    }),
  };
}
