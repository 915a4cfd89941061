import { unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { isSameJson, nest } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import { isPending } from "@/lib/k8s/pods";
import { allContainers } from "@/lib/k8s/requests";
import { formatSelector } from "@/lib/k8s/selectors";
import { strategicPatch } from "@/lib/k8s/strategic-patch";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Rollout } from "@/lib/simulate/controllers/stage";
import { recreateJob } from "./direct";
import { type PatchTarget, selectorOf } from "./patch-target";
import type { Placement } from "./placement";
import { changesAntiAffinity } from "./spec-edits";
import { type Action, deletePods, describing, kubectl, type Step } from "./steps";
import { type FixTarget, nameOf, targetOf } from "./target";

/** The steps around an edit without which the pods would stay as they are. */
interface Surroundings {
  before?: Step[];
  after?: Step[];
}

/** How an edit reaches the workload. `direct`: it is made there. `tool`: Helm or kustomize makes it. `operator`: it arrives later. */
export type Delivery = "direct" | "tool" | "operator";

type Deletions = Pick<Rollout, "mustDelete" | "replicas">;

/** Without a `rollingUpdate` block, a StatefulSet makes a deleted pod again from the revision that it had. */
function forgetOldRevision({ ref }: PatchTarget, { strategy }: Placement): Step[] {
  if (ref.kind !== "StatefulSet" || strategy?.type !== "RollingUpdate" || strategy.rollingUpdate) return [];
  const path = ["spec", "updateStrategy", "rollingUpdate"];
  const setTo = (value: unknown): Action => ({
    type: "patch",
    object: ref,
    patchType: "merge",
    patch: nest(path, value),
  });
  const to = { partition: 0 };
  const notes = [
    "The command also sets `rollingUpdate.partition: 0`, without which a deleted pod comes back with the old template.",
  ];
  return [{ ...setTo(to), notes, sideEdit: { object: ref, path, from: undefined, to }, undo: [setTo(null)] }];
}

/** A paused Deployment may hold other changes that its owner was not ready to ship. podfit can see only the images. */
function resume({ ref, before, pods }: PatchTarget): Step {
  const running = pods.flatMap(({ spec }) => allContainers(spec));
  const staged = allContainers(before.template.spec).filter(({ name, image }) =>
    running.some((old) => old.name === name && old.image !== image),
  );
  const images = staged.length > 0 ? `, such as image ${listed(unique(staged.map(({ image = "" }) => image)))}` : "";
  const notes = [
    "The undo pauses the rollout again and restores the template. Pods that have rolled out by then stay as they are.",
  ];
  return {
    ...kubectl("rollout resume", ref),
    disrupts: [
      `Resumes the paused rollout of ${nameOf(ref)}, which also ships every other change made since the pause${images}.`,
    ],
    warnings: ["Resumes a paused rollout"],
    sideEdit: { object: ref, path: ["spec", "paused"], from: true, to: false },
    undo: [{ ...kubectl("rollout pause", ref), notes }],
  };
}

/** Pending pods go at once. Running ones go one at a time, each after the one before it is back. */
function deletions({ ref, subject }: PatchTarget, { mustDelete, replicas }: Deletions): Step[] {
  const ready = ref.kind === "DaemonSet" ? "numberReady" : "readyReplicas";
  const allReady = kubectl("wait", ref, "--timeout=300s", `--for=jsonpath={.status.${ready}}=${replicas}`);
  const inTurn = (pod: Pod): Step[] =>
    deletePods([pod], "--timeout=45s").flatMap((action) => [{ type: "try", action }, allReady]);
  const running = mustDelete.filter((pod) => !isPending(pod));
  const waiting = deletePods(mustDelete.filter(isPending));
  // A replica that repels the waiting ones must be gone before they are made again, or they may not be tried for minutes.
  if (ref.kind === "StatefulSet" && subject.state === "pending")
    return [...deletePods(running, "--timeout=120s").map((action): Step => ({ type: "try", action })), ...waiting];
  return [...waiting, ...running.slice(0, -1).flatMap(inTurn), ...deletePods(running.slice(-1))];
}

/** Steps that need the new template come after these. An operator writes it some time after the edit. */
function awaitOperator({ ref }: PatchTarget, after: Step[]): Surroundings {
  const seen: Action = { type: "await-generation", object: ref, generation: "next" };
  return { before: [{ type: "note-generation", object: ref }], after: [{ type: "try", action: seen }, ...after] };
}

/**
 * Once its Job is gone, a CronJob starts a run that it had missed. It also takes no notice of a Job that it did not
 * start. So where runs must not overlap, a Job is started only if the controller starts none.
 */
function runAfresh({ ref }: PatchTarget, jobs: FixTarget[], exclusive: boolean): Step[] {
  const runs = (exclusive ? jobs.slice(-1) : jobs).map(
    ({ name }): Action => ({ type: "run-cron-job", object: ref, job: name, exclusive }),
  );
  const removal = { ...kubectl("delete", jobs, "--ignore-not-found"), warnings: ["Recreates the Job"] };
  if (!exclusive) return [removal, ...runs];
  const notes = [
    "Runs of this CronJob must not overlap. If it has missed one, it starts that itself. Otherwise the command starts one and marks it as active, which takes the right to patch `cronjobs/status`: without that, the next run may start beside it.",
  ];
  return [{ ...removal, notes }, { type: "sleep", seconds: 5 }, ...runs];
}

/** A CronJob's new template reaches only later Jobs, and a stuck one may keep those from starting. */
function stuckJobs(cluster: Cluster, target: PatchTarget, { template }: Placement, delivery: Delivery): Surroundings {
  const { ref, pods, subject, before, workload } = target;
  const podless = subject.workload?.kind === "Job" ? [subject.workload.metadata.name] : [];
  const names = unique([...podless, ...pods.filter(isPending).flatMap((pod) => controllerRef(pod)?.name ?? [])]);
  const jobs = names.flatMap((name) => cluster.get("Job", name, ref.namespace) ?? []);
  const exclusive = workload?.kind !== "CronJob" || workload.spec.concurrencyPolicy !== "Allow";
  const canPatch = !exclusive && jobs.every(({ spec }) => isSameJson(spec.template.spec, before.template.spec));
  const patch = { spec: { template: strategicPatch(before.template, template) } };
  const [first, ...rest] = canPatch
    ? jobs.map((job) => recreateJob(targetOf(job), patch, job))
    : runAfresh(target, jobs.map(targetOf), exclusive);
  if (!first || jobs.length === 0) return {};
  const stuck = `${jobs.length === 1 ? "Job" : "Jobs"} ${listed(jobs.map(({ metadata }) => metadata.name))}`;
  const disrupts = [`Deletes the stuck ${stuck}, with any pods and completions so far, and starts over.`];
  const notes = isSameJson(before.template, template)
    ? []
    : ["The undo restores the CronJob. A Job that has started by then is left to finish."];
  const after = [describing(first, { disrupts, notes }), ...rest];
  return delivery === "operator" && !canPatch ? awaitOperator(target, after) : { after };
}

/** A new pod that an old one's anti-affinity turned away may not be tried again for minutes after that one has gone. */
function retryRepelled(target: PatchTarget, after: Placement): Step[] {
  const { ref, before, pods } = target;
  const selector = selectorOf(target);
  const rolls = ref.kind === "Deployment" || ref.kind === "StatefulSet";
  if (!rolls || !selector || !changesAntiAffinity(before, after) || pods.every(isPending)) return [];
  const unbound = ["-l", formatSelector(selector), "--field-selector=spec.nodeName=", "--wait=false"];
  const otherwise = kubectl("delete", { ...ref, kind: "Pod", name: "" }, ...unbound);
  const notes = [
    "If the rollout has not finished after 20 seconds, the command deletes its pods that have no node, to be created again.",
  ];
  return [{ type: "try", action: kubectl("rollout status", ref, "--timeout=20s"), otherwise, notes }];
}

export function takeEffect(
  cluster: Cluster,
  target: PatchTarget,
  after: Placement,
  rollout: Deletions | undefined,
  delivery: Delivery,
): Surroundings {
  const { ref, workload, pods } = target;
  if (ref.kind === "CronJob") return stuckJobs(cluster, target, after, delivery);
  if (ref.kind === "Pod" || ref.kind === "Job") {
    const removal =
      ref.kind === "Job"
        ? [{ ...kubectl("delete", ref, "--wait=false"), warnings: ["Recreates the Job"] }]
        : deletePods(pods.filter(isPending));
    return { direct: {}, tool: { before: removal }, operator: { after: removal } }[delivery];
  }
  if (workload?.kind === "Deployment" && workload.spec.paused) return { after: [resume(target)] };
  if (!rollout?.mustDelete.length) return { after: retryRepelled(target, after) };
  // A pod that is deleted before its controller has seen the new template comes back with the old one.
  const seen: Action = { type: "await-generation", object: ref, generation: "present" };
  const unstick = forgetOldRevision(target, after);
  const deletes = [...deletions(target, rollout), ...retryRepelled(target, after)];
  return delivery === "operator"
    ? awaitOperator(target, [...unstick, ...deletes])
    : { after: [...unstick, seen, ...deletes] };
}
