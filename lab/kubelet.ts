import type { Api, Client } from "./api";
import { type Pod, podPath } from "./pod";

function runningStatus({ spec }: Pod): object {
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const conditions = ["PodScheduled", "Initialized", "ContainersReady", "Ready"];
  const running = { imageID: "", ready: true, started: true, restartCount: 0, state: { running: { startedAt: now } } };
  return {
    phase: "Running",
    startTime: now,
    conditions: conditions.map((type) => ({ type, status: "True", lastTransitionTime: now })),
    containerStatuses: spec.containers.map(({ name, image }) => ({ name, image, ...running })),
  };
}

async function tend(api: Api, pod: Pod): Promise<void> {
  const { uid, resourceVersion, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
  if (deletionTimestamp) {
    if (deletionGracePeriodSeconds)
      await api("DELETE", podPath(pod), { gracePeriodSeconds: 0, preconditions: { uid } });
  } else if (pod.status?.phase === "Pending" && !pod.status.containerStatuses) {
    await api("PATCH", `${podPath(pod)}/status`, { metadata: { resourceVersion }, status: runningStatus(pod) });
  }
}

/**
 * Stands in for every node's kubelet: a bound pod becomes Running and Ready, and a deleted one goes away.
 * A pod whose container statuses someone else has written is left as it is.
 */
export function actAsKubelets({ api, watch }: Client): void {
  watch<Pod>("/api/v1/pods?fieldSelector=spec.nodeName!%3D", (pod, deleted) => {
    // A call fails if the pod has changed or the server is down, and either way the watch reports the pod again.
    if (!deleted) tend(api, pod).catch(() => {});
  });
}
