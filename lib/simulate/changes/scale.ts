import type { Hypothesis } from "@/lib/cluster/cluster";
import { compareByCreation } from "@/lib/cluster/object-store";
import { controllerRef } from "@/lib/cluster/ownership";
import { fullName } from "@/lib/k8s/kinds";
import { isPending } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { ChangeOf } from "./changes";
import { drop, enqueue } from "./evict";
import type { Effects } from "./outcome";
import { indexIn, livePods, moreReplicas } from "./replicas";
import { firstUnready, isOrdered, orderedSetOf } from "./stateful-order";
import { findScalable, type Scalable } from "./targets";

/** A StatefulSet sheds its highest ordinals. Others shed pods with no node, then those not started, then the newest. */
function surplus(workload: Scalable, pods: Pod[], count: number): Pod[] {
  if (workload.kind === "StatefulSet") return pods.filter((pod) => indexIn(workload, pod) >= count);
  const standing = (pod: Pod): number => Number(Boolean(pod.spec.nodeName)) + Number(!isPending(pod));
  return pods.toSorted((a, b) => standing(b) - standing(a) || compareByCreation(a, b)).slice(count);
}

export function scale(cluster: Hypothesis, effects: Effects, { target, count }: ChangeOf<"replicas">): void {
  const before = findScalable(cluster, target);
  const workload = { ...before, spec: { ...before.spec, replicas: count } } as Scalable;
  const held = [...effects.held].flatMap((name) => effects.moves.get(name)?.pod ?? []);
  const isOwn = (pod: Pod): boolean => orderedSetOf(cluster, pod) === before;
  const pods = [...livePods(cluster, before), ...held.filter(isOwn)];
  const replicas = moreReplicas(cluster, { workload });
  cluster.assume(workload);
  const shed = surplus(workload, pods, count);
  for (let have = pods.length - shed.length; have < count; ) {
    const pod = replicas.next().value;
    if (effects.held.has(fullName(pod))) continue;
    enqueue(cluster, effects, { role: "added", pod });
    have++;
  }
  const unready = workload.kind === "StatefulSet" && isOrdered(workload) && firstUnready(cluster, workload)?.pod;
  if (unready && shed.length > 0) {
    effects.notes.add(`\`${fullName(workload)}\` deletes no pod while \`${unready.metadata.name}\` is not ready.`);
  }
  for (const pod of shed) if (!unready || held.includes(pod)) drop(cluster, effects, pod);
  const owner = controllerRef(workload);
  if (owner)
    effects.notes.add(
      `${owner.kind} \`${owner.name}\` controls \`${fullName(workload)}\`, and may set its replicas back.`,
    );
}
