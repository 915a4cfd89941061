import type { Hypothesis } from "@/lib/cluster/cluster";
import { podsOf } from "@/lib/cluster/ownership";
import { isFinished, isTerminating } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { replicasOf, templateOf } from "@/lib/k8s/workloads";
import { deletePod } from "../lifecycle";
import { type Order, otherOrders, playInOrders } from "../order";
import { type AddNodeFor, Placer } from "../placer";
import { playDaemonSet } from "./daemon-set";
import { desiredPods, directOwner } from "./desired-pods";
import { playDeployment, playWithoutUpdates } from "./replicated";
import { revisionOf } from "./revision";
import { type Rollout, Stage } from "./stage";
import { playStatefulSet } from "./stateful-set";

export type { Rollout } from "./stage";

export interface RolloutOptions {
  /** Replace every pod, as a change to a field that podfit does not keep would. */
  restart?: boolean;
  scaleUp?: AddNodeFor;
  /** Plays only this order. */
  order?: Order;
  /** Each pod takes the first node that fits, and no other order is tried. */
  rough?: boolean;
}

/** The ReplicaSet or Job between a workload and its new pods, so that they can be traced back to it. */
function ensureGoBetween(cluster: Hypothesis, workload: Workload, hash: string): void {
  const { apiVersion, kind, name } = directOwner(workload, hash);
  const { namespace } = workload.metadata;
  if (cluster.get(kind, name, namespace)) return;
  const template = templateOf(workload);
  const labels = { ...template.metadata?.labels, "pod-template-hash": hash };
  const owner = { apiVersion, kind: workload.kind, name: workload.metadata.name, controller: true };
  const annotations = { "deployment.kubernetes.io/revision": String(Number.MAX_SAFE_INTEGER) };
  const goBetween = {
    apiVersion,
    kind,
    metadata: { name, namespace, annotations, ownerReferences: [owner] },
    spec: { template: { ...template, metadata: { labels } } },
  };
  cluster.assume(goBetween);
}

function play(cluster: Hypothesis, workload: Workload, { restart, scaleUp }: RolloutOptions, order: Order): Rollout {
  const revision = revisionOf(cluster, workload, restart);
  const pods = podsOf(cluster, workload).filter((pod) => !isFinished(pod));
  for (const pod of pods.filter(isTerminating)) deletePod(cluster, pod);
  cluster.assume(workload);
  ensureGoBetween(cluster, workload, revision.hash);

  const desired = (): Pod[] => desiredPods(cluster, workload, revision.hash);
  const replicas = replicasOf(workload) ?? desired().length;
  const existing = pods.filter((pod) => !isTerminating(pod));
  const stage = new Stage(new Placer(cluster, replicas, order), revision, existing, scaleUp);
  stage.rollout.replicas = replicas;
  if (workload.kind === "Deployment") playDeployment(stage, workload);
  else if (workload.kind === "StatefulSet") playStatefulSet(stage, workload, desired());
  else if (workload.kind === "DaemonSet") playDaemonSet(stage, workload, desired());
  else playWithoutUpdates(stage, workload);
  return stage.rollout;
}

/** The orders, besides the usual one, in which a rollout could end differently. */
export function otherOrdersOf(workload: Workload): Order[] {
  return workload.kind === "DaemonSet" ? [] : otherOrders([templateOf(workload).spec]);
}

/** Applies a new or changed workload, and plays its controller and the scheduler to the end. */
export function playRollout(cluster: Hypothesis, workload: Workload, options: RolloutOptions = {}): Rollout {
  const only = options.rough ? { firstFit: true } : options.order;
  if (only) return play(cluster, workload, options, only);
  const { played, orderDependent } = playInOrders(
    cluster,
    otherOrdersOf(workload),
    (copy, order) => play(copy, workload, options, order),
    ({ placed }) => [[workload, placed.length]],
  );
  return { ...played, orderDependent: orderDependent.size > 0 };
}
