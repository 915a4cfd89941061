import { kindKey } from "./kinds";
import type { KubeObject } from "./types/meta";
import type { PodTemplate } from "./types/pod";
import type { Job, JobSpec, UpdateStrategy, Workload } from "./types/workload";

export const WORKLOAD_KINDS = [
  "Deployment",
  "StatefulSet",
  "DaemonSet",
  "ReplicaSet",
  "ReplicationController",
  "Job",
  "CronJob",
] as const satisfies Workload["kind"][];

export function isWorkload(object: KubeObject): object is Workload {
  const key = kindKey(object);
  return WORKLOAD_KINDS.some((kind) => kind === key);
}

export function templateOf(workload: Workload): PodTemplate {
  return workload.kind === "CronJob" ? workload.spec.jobTemplate.spec.template : workload.spec.template;
}

export function templatePath(kind: string): string[] {
  return kind === "CronJob" ? ["spec", "jobTemplate", "spec", "template"] : ["spec", "template"];
}

export function withTemplate<Kind extends Workload>(workload: Kind, template: PodTemplate): Kind {
  if (workload.kind !== "CronJob") return { ...workload, spec: { ...workload.spec, template } };
  const jobTemplate = { spec: { ...workload.spec.jobTemplate.spec, template } };
  return { ...workload, spec: { ...workload.spec, jobTemplate } };
}

export function strategyOf(workload: Workload): UpdateStrategy | undefined {
  if (workload.kind === "Deployment") return workload.spec.strategy;
  return workload.kind === "StatefulSet" || workload.kind === "DaemonSet" ? workload.spec.updateStrategy : undefined;
}

export function hasEnded({ status }: Job): boolean {
  return status?.conditions?.some(({ type, status }) => type !== "Suspended" && status === "True") ?? false;
}

function jobWidth({ parallelism = 1, completions = parallelism }: JobSpec, succeeded = 0): number {
  return Math.max(0, Math.min(parallelism, completions - succeeded));
}

/** How many pods should run at once. A DaemonSet has no such number: its nodes decide. */
export function replicasOf(workload: Workload): number | undefined {
  switch (workload.kind) {
    case "DaemonSet":
      return undefined;
    case "Job":
      return jobWidth(workload.spec, workload.status?.succeeded);
    case "CronJob":
      return jobWidth(workload.spec.jobTemplate.spec);
    default:
      return workload.spec.replicas ?? 1;
  }
}

export interface RolloutBudget {
  maxSurge: number;
  maxUnavailable: number;
}

function scaled(value: number | string, replicas: number, round: (share: number) => number): number {
  return typeof value === "number" ? value : round((Number.parseInt(value, 10) * replicas) / 100);
}

/** A rolling update's limits in pods, with the defaults and rounding of the workload's controller. */
export function rolloutBudget(workload: Workload, replicas: number): RolloutBudget {
  const strategy = strategyOf(workload);
  if (strategy?.type === "Recreate") return { maxSurge: 0, maxUnavailable: replicas };
  const isDeployment = workload.kind === "Deployment";
  const { maxSurge = isDeployment ? "25%" : 0, maxUnavailable = isDeployment ? "25%" : 1 } =
    strategy?.rollingUpdate ?? {};
  const surge = scaled(maxSurge, replicas, Math.ceil);
  const unavailable = scaled(maxUnavailable, replicas, isDeployment ? Math.floor : Math.ceil);
  return { maxSurge: surge, maxUnavailable: surge === 0 ? Math.max(1, unavailable) : unavailable };
}
