import { groupBy } from "@/lib/base/collections";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Deployment, Workload } from "@/lib/k8s/types/workload";
import { rolloutBudget } from "@/lib/k8s/workloads";
import { controllerPod } from "./desired-pods";
import { type FailedStart, isAvailable, type Stage } from "./stage";

/** A controller first removes pods that are not ready, and then those that crowd a node. */
function inRemovalOrder(stage: Stage, pods: Pod[]): Pod[] {
  const byNode = groupBy(stage.existing, ({ spec }) => spec.nodeName);
  const crowding = ({ spec }: Pod): number => byNode.get(spec.nodeName)?.length ?? 0;
  return (stage.isContrary ? pods.toReversed() : pods).toSorted(
    (a, b) => Number(isAvailable(a)) - Number(isAvailable(b)) || crowding(b) - crowding(a),
  );
}

/** Keeps as many of these bound pods as are wanted, and gives the pods still to start. Each is made when asked for. */
function keepBound(stage: Stage, workload: Workload, bound: Pod[]): Generator<Pod, undefined> {
  const { replicas } = stage.rollout;
  const ordered = inRemovalOrder(stage, bound);
  for (const surplus of ordered.splice(0, Math.max(0, bound.length - replicas))) stage.retire(surplus);
  for (const pod of ordered) stage.keep(pod);
  const kept = new Set(ordered.map(({ metadata }) => metadata.name));
  return missingPods(workload, stage.revision.hash, kept, replicas - ordered.length);
}

function* missingPods(workload: Workload, hash: string, kept: Set<string>, count: number): Generator<Pod, undefined> {
  for (let index = 0, made = 0; made < count; index++) {
    const pod = controllerPod(workload, hash, index);
    if (kept.has(pod.metadata.name)) continue;
    made++;
    yield pod;
  }
}

/** New pods come while the total is under replicas + maxSurge. Old ones go while enough stay available. */
export function playDeployment(stage: Stage, deployment: Deployment): void {
  const { isCurrent } = stage.revision;
  const current = stage.existing.filter(isCurrent);
  for (const pod of current.filter(({ spec }) => !spec.nodeName)) stage.retire(pod);
  const bound = current.filter(({ spec }) => spec.nodeName);
  const waiting = keepBound(stage, deployment, bound);
  const outdated = stage.existing.filter((pod) => !isCurrent(pod));
  let old = inRemovalOrder(stage, outdated);
  if (deployment.spec.strategy?.type === "Recreate") for (const pod of old.splice(0)) stage.retire(pod);

  const { placed, evicted, replicas } = stage.rollout;
  const { maxSurge, maxUnavailable } = rolloutBudget(deployment, replicas);
  const unready = placed.filter(({ pod }) => !isAvailable(pod)).length;
  const available = (): number => old.length + placed.length - unready;
  const spare = (): number => Math.min(old.length, Math.max(0, available() - (replicas - maxUnavailable)));
  for (let next = waiting.next().value; ; ) {
    let failure: FailedStart | undefined;
    while (next && !failure && placed.length + old.length < replicas + maxSurge) {
      const victims = evicted.length;
      // An old pod that is about to go may leave the room that this one needs.
      failure = stage.start(next, old.length === 0 || spare() === 0);
      if (!failure) next = waiting.next().value;
      if (evicted.length > victims) old = old.filter((pod) => stage.cluster.hasPod(pod));
    }
    const removable = old.splice(0, spare());
    if (removable.length === 0) {
      stage.succeeds(failure ?? (next && { pod: next, refusals: [], unknown: true }));
      return;
    }
    for (const pod of removable) stage.retire(pod);
  }
}

/** A Job's template cannot change, so it is made anew. A bare ReplicaSet never replaces a pod. */
export function playWithoutUpdates(stage: Stage, workload: Workload): void {
  const isRecreated = workload.kind === "Job" || workload.kind === "CronJob";
  const staying = stage.existing.filter((pod) => {
    const isCurrent = stage.revision.isCurrent(pod);
    if (isCurrent ? pod.spec.nodeName : !isRecreated && isAvailable(pod)) return true;
    if (isCurrent || isRecreated) stage.retire(pod);
    else stage.deleteByHand(pod);
    return false;
  });
  for (const pod of keepBound(stage, workload, staying)) if (!stage.succeeds(stage.start(pod))) return;
}
