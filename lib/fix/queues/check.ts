import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { poolNames } from "@/lib/diagnose/node-facts";
import { refOf } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Pod, PodTemplate } from "@/lib/k8s/types/pod";
import type { KueueWorkload } from "@/lib/k8s/types/queue";
import { runFilters } from "@/lib/scheduler/run-filters";
import { Placer } from "@/lib/simulate/placer";
import { playAdmission } from "@/lib/simulate/queues/admission";
import { podsAfterAdmission } from "@/lib/simulate/queues/admitted-pods";
import { podSetOf } from "@/lib/simulate/queues/pod-sets";
import type { Standing } from "@/lib/simulate/queues/standing";
import { placeTogether } from "@/lib/simulate/queues/together";
import { podsOfWorkload } from "@/lib/simulate/queues/workloads";
import { NOT_ENOUGH } from "../advice/adviser";
import type { FixPlan } from "../plan/plan";

export interface QueueContext {
  cluster: Cluster;
  /** With its pod as the cluster has it, and not as it will be after admission. */
  subject: Subject;
  standing: Standing;
}

export type Checked = Pick<FixPlan, "verified" | "poolsAfter" | "nodesAfter" | "alsoNeeds">;

function unverified(need: string): Checked {
  return { verified: false, poolsAfter: [], nodesAfter: undefined, alsoNeeds: [need] };
}

export function checkOnNodes(cluster: Cluster, pods: Pod[]): Checked {
  const { placed, unknown } = placeTogether(cluster, pods, [], () => undefined);
  if (placed < pods.length)
    return unverified(
      unknown
        ? "Whether its pods then find nodes could not be judged."
        : `${placed === 0 ? "None" : `Only ${placed}`} of its pods would then find a node. Look again once it is applied.`,
    );
  const shapes = new Map(pods.map((pod) => [pod.spec, pod]));
  const nodes = [...shapes.values()].flatMap((pod) => runFilters(cluster, pod).feasible);
  return {
    verified: true,
    poolsAfter: poolNames(cluster, nodes),
    nodesAfter: nodes.map(({ name }) => name),
    alsoNeeds: [],
  };
}

function stillHeld({ holds, queue }: Standing): string {
  const waits = holds.every(({ code }) => code === "queue-full" || code === "queue-behind");
  return waits ? `It then waits its turn for quota in ClusterQueue ${queue?.metadata.name}.` : NOT_ENOUGH;
}

/** A Workload as Kueue sees it when it next tries it. Its conditions and admission are cleared. */
export function afresh(workload: KueueWorkload, spec?: Partial<KueueWorkload["spec"]>): KueueWorkload {
  const { resourceRequests, reclaimablePods } = workload.status ?? {};
  const status = spec?.podSets ? {} : { resourceRequests, reclaimablePods };
  return { ...workload, spec: { ...workload.spec, ...spec }, status };
}

/** The subject's Workload, queued afresh with a change to the template of the subject's pod set. */
export function withOwnTemplate(context: QueueContext, change: (template: PodTemplate) => PodTemplate): KueueWorkload {
  const { workload } = context.standing;
  const own = podSetOf(workload, context.subject.pod);
  const podSets = workload.spec.podSets.map((set) => (set === own ? { ...set, template: change(set.template) } : set));
  return afresh(workload, { podSets });
}

/** A fix is verified if Kueue would then admit the Workload, and all of its pods would find a node. */
export function checkInQueue(
  { cluster, standing: { workload: old } }: QueueContext,
  objects: readonly KubeObject[],
  workload = afresh(old),
): Checked {
  return cluster.suppose((cluster) => {
    for (const pod of podsOfWorkload(cluster, old)) cluster.assumeGone(refOf(pod));
    const trial = playAdmission(cluster, workload, objects);
    if (!trial) return unverified("It then waits its turn behind the others in its queue.");
    const { standing, isAdmitted, before } = trial;
    if (!isAdmitted) return unverified(stillHeld(standing));
    if (standing.queue?.spec.admissionChecksStrategy?.admissionChecks?.length)
      return unverified("The queue's admission checks must then pass, which podfit cannot try.");
    const pods = podsAfterAdmission(cluster, standing);
    const placer = new Placer(cluster, Infinity);
    for (const pod of before) placer.place(pod);
    return checkOnNodes(cluster, pods);
  });
}
