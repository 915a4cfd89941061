import { setTimeout as sleep } from "node:timers/promises";
import type { Api, KubeObject } from "./api";
import type { Pod } from "./pod";
import { until } from "./until";

interface Workload extends KubeObject {
  status?: { observedGeneration?: number };
}

const WORKLOADS = ["deployments", "replicasets", "statefulsets", "daemonsets"].map(
  (plural) => `/apis/apps/v1/${plural}`,
);
const QUIET_MS = 1000;

export interface Actors {
  controllers: boolean;
  holdPods: boolean;
}

async function items<T>(api: Api, path: string): Promise<T[]> {
  return (await api<{ items: T[] }>("GET", path)).items;
}

/** Whether the scheduler or the kubelet has yet to see this pod. One with a missing device claim is never tried. */
function awaitsItsTurn({ metadata, spec, status }: Pod, { controllers, holdPods }: Actors): boolean {
  if (status?.phase !== "Pending" || metadata.deletionTimestamp) return false;
  if (spec.nodeName) return controllers && !status.containerStatuses;
  const served = !holdPods && spec.schedulerName === "default-scheduler" && !spec.resourceClaims;
  const waitsForVolumes = spec.volumes?.some((volume) => volume.persistentVolumeClaim ?? volume.ephemeral);
  return served && !waitsForVolumes && !status.conditions?.length;
}

/** The versions of all that moves, or nothing while some actor is known to be behind. */
async function restingState(api: Api, actors: Actors): Promise<string | undefined> {
  const workloads = (await Promise.all(WORKLOADS.map((path) => items<Workload>(api, path)))).flat();
  const unseen = workloads.some(({ metadata, status }) => status?.observedGeneration !== metadata.generation);
  const pods = await items<Pod>(api, "/api/v1/pods");
  if ((actors.controllers && unseen) || pods.some((pod) => awaitsItsTurn(pod, actors))) return undefined;
  const claims = await items<KubeObject>(api, "/api/v1/persistentvolumeclaims");
  return `at ${[...workloads, ...pods, ...claims].map(({ metadata }) => metadata.resourceVersion)}`;
}

/** Waits until controllers, scheduler and kubelets have each seen their work, and nothing has changed for a second. */
export async function settle(api: Api, actors: Actors): Promise<void> {
  await until("the cluster to settle", async () => {
    const before = await restingState(api, actors);
    if (!before) return false;
    await sleep(QUIET_MS);
    return before === (await restingState(api, actors));
  });
}
