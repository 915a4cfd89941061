import type { Cluster } from "@/lib/cluster/cluster";
import { podsOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { isFinished } from "@/lib/k8s/pods";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload, replicasOf } from "@/lib/k8s/workloads";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { admit } from "@/lib/simulate/admission/admit";
import type { Cause, CauseOf } from "../cause";
import { latestEvent } from "../events";
import { nearMisses } from "../near-miss";

const REFUSERS: [by: CauseOf<"create-failed">["by"], pattern: RegExp][] = [
  ["service-account", /serviceaccount "([^"]+)" not found/],
  ["webhook-down", /failed calling webhook "([^"]+)"/],
  ["webhook", /admission webhook "([^"]+)" denied/],
  ["pod-security", /violates PodSecurity "([^"]+)"/],
  ["policy", /ValidatingAdmissionPolicy '([^']+)'/],
  ["node-selector", /node label selector (?:conflicts with|labels conflict with) its (namespace|project)/],
  ["priority-quota", /insufficient quota to match these scopes: .*(PriorityClass)/],
  ["quota", /(?:exceeded|failed|status unknown for) quota: ([^\s,:]+)/],
];

/** The controller's own report that the API server refuses its pods: a standing condition, or else an event. */
export function reportedFailure(
  cluster: Cluster,
  workload: Workload,
): { message: string; standing: boolean } | undefined {
  const controllers = [
    workload,
    ...(workload.kind === "Deployment" ? cluster.ownedBy(workload).filter(isWorkload) : []),
  ];
  const failure = controllers
    .flatMap(({ status }) => status?.conditions ?? [])
    .find(({ type, status, reason }) => type === "ReplicaFailure" && status === "True" && reason !== "FailedDelete");
  if (failure) return { message: failure.message ?? "", standing: true };
  const message = latestEvent(cluster, controllers, ["FailedCreate"])?.message;
  return message === undefined ? undefined : { message, standing: false };
}

function createFailed(report: string): CauseOf<"create-failed"> {
  const message = report.replace(
    /^.*?(?:is forbidden|Error creating|failed error): (?:pods "[^"]*" is forbidden: )?/s,
    "",
  );
  for (const [by, pattern] of REFUSERS) {
    const name = pattern.exec(report)?.[1];
    if (name !== undefined) return { code: "create-failed", by, name, message };
  }
  return { code: "create-failed", by: "other", message };
}

function hasAllReplicas(cluster: Cluster, workload: Workload | undefined): boolean {
  if (workload?.kind !== "Deployment") return false;
  const running = podsOf(cluster, workload).filter((pod) => !isFinished(pod)).length;
  return running > 0 && running >= (replicasOf(workload) ?? 0);
}

/** Why a workload's pods are refused: from podfit's model of admission, or from the controller's status. */
export function notCreated({ state, pod, workload }: Subject, filterResult: FilterResult): Cause[] {
  const { cluster } = filterResult;
  const meantBy = (name: string): string | undefined =>
    nearMisses(filterResult).flatMap((miss) => (miss.type === "name" && miss.written === name ? [miss.meant] : []))[0];
  const refused = admit(cluster, pod).refusals.map((refusal): Cause => {
    if (refusal.code === "class-missing")
      return { code: "refused", refusal, surge: false, meant: meantBy(refusal.name) };
    return { code: "refused", refusal, surge: refusal.code === "quota-exceeded" && hasAllReplicas(cluster, workload) };
  });
  if (state !== "not-created" || !workload) return refused;
  const report = reportedFailure(cluster, workload);
  if (!report) return refused;
  const failed = createFailed(report.message);
  const isDuplicate = refused.length > 0 && (failed.by === "quota" || failed.by === "other");
  return isDuplicate ? refused : [...refused, failed];
}
