import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { isPending } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { admit } from "@/lib/simulate/admission/admit";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import { playRollout, type Rollout } from "@/lib/simulate/controllers/rollout";
import { deletePod } from "@/lib/simulate/lifecycle";
import type { Order } from "@/lib/simulate/order";
import type { AddNodeFor } from "@/lib/simulate/placer";
import { neverRolls } from "../plan/disruption";
import { type PatchTarget, withPlacement } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import { withSpec } from "../plan/spec-edits";
import { withInjected } from "./injected";
import { repellingReplica } from "./repelling-replica";
import { replacePods } from "./replace-pods";

export interface Play {
  scaleUp?: AddNodeFor;
  order?: Order;
}

/** Scores choose among the nodes that fit. Among many nodes that costs much, and seldom decides whether all replicas do. */
export const MOST_NODES_SCORED = 50;

function playController(
  cluster: Hypothesis,
  target: PatchTarget,
  workload: Workload,
  after: Placement,
  how: Play,
): Rollout {
  const { pod, state } = target.subject;
  const changed = withPlacement(workload, withSpec(after, withInjected(cluster, pod, workload, after.template)));
  const resumed = changed.kind === "Deployment" ? { ...changed, spec: { ...changed.spec, paused: false } } : changed;
  const play = (cluster: Hypothesis): Rollout => playRollout(cluster, resumed, how);
  const repelling = repellingReplica(target, after);
  const byHand = repelling && cluster.suppose((cluster) => play(cluster).stalled !== undefined) ? [repelling] : [];
  for (const old of byHand) deletePod(cluster, old);
  const rollout = play(cluster);
  rollout.mustDelete.push(...byHand);
  rollout.restarted.push(...byHand);
  // A DaemonSet that wants no pods has finished, but it is not fixed.
  if (workload.kind === "DaemonSet" && rollout.replicas === 0) {
    return { ...rollout, stalled: admit(cluster, samplePod(cluster, resumed)) };
  }
  // Pods that were admitted once show that no unread quota or LimitRange stands in the way.
  return { ...rollout, unknown: rollout.unknown || (state === "not-created" && rollout.gaps.length > 0) };
}

/** Rolls a placement out in one order, as its controller would. */
export function playPlacement(cluster: Hypothesis, target: PatchTarget, after: Placement, play: Play = {}): Rollout {
  const { workload, subject, ref } = target;
  const byHand = subject.state === "running" && neverRolls(target);
  const how = { ...play, order: { ...play.order, firstFit: cluster.nodes.length > MOST_NODES_SCORED } };
  if (workload && !byHand) return playController(cluster, target, workload, after, how);
  const rollout = replacePods(cluster, target, after, how);
  if (byHand) return { ...rollout, mustDelete: target.pods.filter((pod) => !isPresent(cluster, pod)) };
  const waiting = neverRolls(target) || ref.kind === "StatefulSet" ? target.pods.filter(isPending) : [];
  // A StatefulSet makes each pod only once the one before it runs, so its pods do not tell how many it wants.
  const mayWantMore = ref.kind === "StatefulSet" || subject.state === "not-created";
  return { ...rollout, mustDelete: waiting, unknown: rollout.unknown || mayWantMore };
}

export function isPresent(cluster: Cluster, pod: Pod): boolean {
  return pod.spec.nodeName !== undefined && cluster.hasPod(pod);
}
