import type { Hypothesis } from "@/lib/cluster/cluster";
import { refOf } from "@/lib/k8s/kinds";
import { unbound } from "@/lib/k8s/pods";
import { applyStrategicPatch, strategicPatch } from "@/lib/k8s/strategic-patch";
import type { Pod, PodTemplate } from "@/lib/k8s/types/pod";
import { admit } from "@/lib/simulate/admission/admit";
import type { Rollout } from "@/lib/simulate/controllers/rollout";
import { emptyRollout } from "@/lib/simulate/controllers/stage";
import { Placer } from "@/lib/simulate/placer";
import { beforeAdmission } from "../plan/before-admission";
import type { PatchTarget } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import type { Play } from "./play";

function successor(pod: Pod, patch: unknown): Pod {
  const written: PodTemplate = { metadata: { labels: pod.metadata.labels }, spec: beforeAdmission(pod) };
  const { metadata, spec } = applyStrategicPatch(written, patch);
  return unbound({ ...pod, metadata: { ...pod.metadata, labels: metadata?.labels }, spec });
}

/**
 * A rollout for pods that have no built-in controller, or one that was not read. Those without a node are replaced
 * together, and then the others one by one.
 */
export function replacePods(
  cluster: Hypothesis,
  { pods, before, ref }: PatchTarget,
  after: Placement,
  { scaleUp, order }: Play,
): Rollout {
  const patch = strategicPatch(before.template, after.template);
  const rollout = emptyRollout(pods.length);
  const placer = new Placer(cluster, pods.length, order);
  const waiting = pods.filter(({ spec }) => !spec.nodeName);
  const bound = Object.keys(patch).length > 0 ? pods.filter(({ spec }) => spec.nodeName) : [];
  for (const pod of waiting) cluster.assumeGone(refOf(pod));
  for (const old of [...waiting, ...bound]) {
    // Of all strategies, starting the new pod beside the old one needs the most room.
    const beside = ref.kind === "Deployment" && old.spec.nodeName !== undefined;
    if (!beside) cluster.assumeGone(refOf(old));
    const next = successor(old, patch);
    const named = beside ? { ...next, metadata: { ...next.metadata, name: `${next.metadata.name}-next` } } : next;
    const { pod, refusals } = admit(cluster, named);
    if (refusals.length > 0) return { ...rollout, stalled: { pod, refusals } };
    const { pod: placed, node, evicted, unknown } = placer.place(pod, { preempt: true, scaleUp });
    if (!node) return { ...rollout, unknown, stalled: { pod: placed, refusals } };
    if (beside) cluster.assumeGone(refOf(old));
    if (old.spec.nodeName) rollout.restarted.push(old);
    rollout.placed.push({ pod: placed, node });
    rollout.evicted.push(...evicted);
  }
  return rollout;
}
