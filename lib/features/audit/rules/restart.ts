import { groupBy } from "@/lib/base/collections";
import { code } from "@/lib/base/prose";
import type { Cluster, Hypothesis, NotPromise } from "@/lib/cluster/cluster";
import { workloadOf } from "@/lib/cluster/ownership";
import { shapeKey } from "@/lib/cluster/shape";
import type { Subject } from "@/lib/cluster/subject";
import { causeOf } from "@/lib/features/whatif/unplaced";
import { fullName } from "@/lib/k8s/kinds";
import { usesDefaultScheduler } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { runFilters } from "@/lib/scheduler/run-filters";
import { replacementOf } from "@/lib/simulate/changes/replicas";
import { createPod, deletePod } from "@/lib/simulate/lifecycle";
import { Placer } from "@/lib/simulate/placer";
import type { Ledger } from "../ledger";
import { isSureOfNode } from "../leeway";
import { perWorkload, type Rule } from "../rule";
import { scaleUpFor } from "../scale-up";
import { type Audited, stillRunning } from "../workloads";

/** Deletes a pod. If its replacement gets no node, `read` sees the cluster at that moment. */
export function ifStuckAfterRestart<Result extends NotPromise>(
  cluster: Cluster,
  pod: Pod,
  read: (cluster: Hypothesis, stuck: Subject, isUnknown: boolean) => Result,
): Result | undefined {
  return cluster.suppose((cluster) => {
    deletePod(cluster, pod);
    const { pod: next, refusals } = createPod(cluster, replacementOf(cluster, pod));
    const workload = workloadOf(cluster, pod);
    if (refusals.length > 0) return read(cluster, { state: "proposed", pod: next, workload }, false);
    const placer = new Placer(cluster, 1, { firstFit: true });
    const { node, pod: tried, unknown } = placer.place(next, { preempt: true, near: pod.spec.nodeName });
    return node ? undefined : read(cluster, { state: "pending", pod: tried, workload }, unknown);
  });
}

/** Equal for replicas that get the same result: the same spec, on the same kind of node, which is not overfull. */
function likenessOf(cluster: Cluster, pod: Pod): string {
  const { nodeName, affinity, topologySpreadConstraints } = pod.spec;
  const node = cluster.node(nodeName ?? "");
  const { labels, taints, unschedulable, object } = node ?? {};
  const isOverfull = Object.keys(object?.status?.allocatable ?? {}).some((resource) => (node?.free(resource) ?? 0) < 0);
  if (affinity || topologySpreadConstraints || isOverfull) return pod.metadata.name;
  const selected = Object.keys(pod.spec.nodeSelector ?? {}).map((key) => labels?.[key]);
  return JSON.stringify([shapeKey(replacementOf(cluster, pod)), selected, taints, unschedulable]);
}

function restartEach(cluster: Cluster, audited: Audited, ledger: Ledger, rough: boolean): void {
  const isInDoubt = (pod: Pod): boolean => usesDefaultScheduler(pod) && !(rough && isSureOfNode(cluster, pod, 0));
  const pods = stillRunning(cluster, audited.pods).filter(isInDoubt);
  const stuck: { alike: Pod[]; why: string; grows?: string }[] = [];
  for (const alike of groupBy(pods, (pod) => likenessOf(cluster, pod)).values()) {
    const pod = alike[0] as Pod;
    ifStuckAfterRestart(cluster, pod, (cluster, subject, isUnknown) => {
      const describe = (): string => causeOf(subject, runFilters(cluster, subject.pod));
      if (isUnknown) return ledger.addUnknown(audited, describe);
      const grows = scaleUpFor(cluster, audited, subject, pod.spec.nodeName);
      const isFirst = !grows && ledger.wantsWords && stuck.every((each) => each.grows);
      stuck.push({ alike, why: isFirst ? describe() : "", grows });
    });
  }
  const lasting = stuck.filter(({ grows }) => !grows);
  const told = lasting.length > 0 ? lasting : stuck;
  const [{ alike: [pod] = [], why, grows } = {}] = told;
  if (!pod) return;
  const count = told.flatMap(({ alike }) => alike).length;
  const before = audited.pods.length;
  const after = before - count;
  const which =
    before === 1
      ? "Its only pod could not be scheduled again."
      : `${after === 0 ? "None" : count} of its ${before} pods could${after === 0 ? "" : " not"} be scheduled again, such as ${code(pod.metadata.name)}.`;
  const severity = grows ? "note" : after === 0 ? "outage" : "degraded";
  const failure = { target: pod.spec.nodeName, changes: [`restart:${fullName(pod)}`] };
  const summary = `${which} ${grows ? `It would recover after a scale-up of pool ${code(grows)}.` : why}`;
  ledger.add(audited, { severity, after, ...failure, recoversAfterScaleUp: grows ? true : undefined }, () => summary);
}

/** Deletes each pod alone, as a crash of its node's runtime or an eviction would. */
export const restart: Rule = { scenarios: perWorkload(({ pods }) => pods.length > 0, restartEach) };
