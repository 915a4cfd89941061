import type { Judgement } from "@/lib/engine/judge";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload } from "@/lib/k8s/workloads";
import type { Cluster } from "@/lib/model/cluster";
import type { Subject } from "@/lib/model/subject";
import { admit } from "@/lib/simulate/admission";
import type { Cause, CauseOf } from "../cause";
import { latestEvent } from "../events";

const REFUSERS: [by: CauseOf<"create-failed">["by"], pattern: RegExp][] = [
  ["service-account", /serviceaccount "([^"]+)" not found/],
  ["webhook-down", /failed calling webhook "([^"]+)"/],
  ["webhook", /admission webhook "([^"]+)" denied/],
  ["pod-security", /violates PodSecurity "([^"]+)"/],
  ["policy", /ValidatingAdmissionPolicy '([^']+)'/],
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

/** Why the API server refuses a workload's pods: by podfit's own reckoning, and by the controller's report. */
export function notCreated({ state, pod, workload }: Subject, { cluster }: Judgement): Cause[] {
  const refused = admit(cluster, pod).refusals.map((refusal): Cause => ({ code: "refused", refusal }));
  const report = state === "not-created" && workload ? reportedFailure(cluster, workload) : undefined;
  if (!report) return refused;
  const failed = createFailed(report.message);
  const isToldAlready = refused.length > 0 && (failed.by === "quota" || failed.by === "other");
  return isToldAlready ? refused : [...refused, failed];
}
