import { listed } from "@/lib/base/english";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { taintKind } from "@/lib/cluster/taint-kinds";
import type { Cause, CauseOf } from "@/lib/diagnose/cause";
import { waitsForOldPod } from "@/lib/diagnose/cures";
import { gateKeeper } from "@/lib/diagnose/gates";
import { correct } from "@/lib/diagnose/near-misses/correct";
import type { NearMiss } from "@/lib/diagnose/near-misses/kinds";
import { liveSchedulers } from "@/lib/diagnose/schedulers";
import { DEFAULT_SCHEDULER } from "@/lib/k8s/pods";
import { formatRequirement, HOSTNAME_LABEL } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { rolloutBudget } from "@/lib/k8s/workloads";
import type { PatchTarget } from "../plan/patch-target";
import { requiring, selecting, withSpec } from "../plan/spec-edits";
import { confinedTo, selectsReserved } from "./confine";
import { COST } from "./costs";
import { leaveFirst } from "./remedies/strategy";
import type { WorkloadEdit } from "./remedy";

// Edits that a diagnosis calls for, and that no filter's reason would lead the search to.

type Step = Omit<WorkloadEdit, "after"> & { apply(spec: PodSpec): PodSpec };

interface Clues {
  cluster: Cluster;
  target: PatchTarget;
  causes: Cause[];
  misses: NearMiss[];
}

function titleOf(miss: NearMiss): string {
  switch (miss.type) {
    case "node-label":
      return `Select ${formatRequirement(miss.meant)} instead of ${formatRequirement(miss.written)}`;
    case "pod-label":
      return `Look for pods with ${formatRequirement(miss.meant)} instead of ${formatRequirement(miss.written)}`;
    case "toleration":
      return `Correct the toleration to ${formatTaint(miss.taint)}`;
    case "namespace":
      return `Look for its partner pods in namespace ${miss.meant}`;
    case "unit":
      return `Correct ${miss.resource} of ${miss.container} from ${miss.written.request ?? miss.written.limit} to ${miss.meant.request ?? miss.meant.limit}`;
    default:
      return `Write ${miss.meant} instead of ${miss.written}`;
  }
}

function correction(miss: NearMiss): Step {
  const title = titleOf(miss);
  return { id: title, title, cost: COST.correct, apply: (spec) => correct(spec, miss) };
}

/** A corrected toleration only permits its pool. Spot nodes are the exception: they are often meant as overflow. */
function selection(cluster: Cluster, miss: NearMiss): Step[] {
  if (miss.type !== "toleration" || taintKind(miss.taint) === "spot") return [];
  const isTainted = ({ taints }: NodeInfo): boolean => taints.some((taint) => isSameJson(taint, miss.taint));
  const [pool, ...others] = cluster.pools.filter(({ nodes }) => nodes.some(isTainted));
  if (!pool || others.length > 0) return [];
  const apply = (spec: PodSpec): PodSpec =>
    selectsReserved(cluster, spec, [miss.taint]) ? spec : confinedTo(cluster, spec, pool);
  return [{ id: `tolerate ${pool.name}`, title: `Select pool ${pool.name}`, cost: 0, pool: pool.name, apply }];
}

function platformStep({ key, has, wanted }: CauseOf<"wrong-platform">): Step {
  const apply = (spec: PodSpec): PodSpec =>
    wanted ? selecting(spec, { [key]: wanted }) : requiring(spec, [{ key, operator: "NotIn", values: [has] }]);
  const title = wanted ? `Select ${key}=${wanted}` : `Keep off nodes with ${key}=${has}`;
  return { id: "platform", title, cost: COST.correct, apply };
}

/** No agent runs on a virtual node, so the DaemonSet is told to make no pod for one. */
function avoidVirtualNodes({ platform, agent, scope }: CauseOf<"platform-node">): Step[] {
  const [key, value] = platform.virtualLabel ?? [];
  if (!agent || !key || !value || !scope?.nodes.every(({ labels }) => labels[key] === value)) return [];
  const apply = (spec: PodSpec): PodSpec => requiring(spec, [{ key, operator: "NotIn", values: [value] }]);
  return [
    { id: "virtual", title: `Keep off the nodes of ${platform.name} (${key}=${value})`, cost: COST.correct, apply },
  ];
}

function liveScheduler({ cluster, target, causes, misses }: Clues): Step[] {
  const written = target.before.template.spec.schedulerName ?? DEFAULT_SCHEDULER;
  if (written === DEFAULT_SCHEDULER || liveSchedulers(cluster).has(written)) return [];
  const isOnPurpose = (cause: Cause): boolean =>
    cause.code === "platform-node" || (cause.code === "other-scheduler" && Boolean(cause.alive || cause.keeper));
  if (causes.some(isOnPurpose)) return [];
  const [meant] = misses.flatMap((miss) => (miss.type === "name" && miss.field === "schedulerName" ? miss.meant : []));
  const schedulerName = meant ?? DEFAULT_SCHEDULER;
  return [
    {
      id: "scheduler",
      title: `Use scheduler ${schedulerName} instead of ${written}`,
      cost: COST.correct,
      weakens: meant ? undefined : `The rules of ${written} no longer apply to the pod.`,
      apply: (spec) => ({ ...spec, schedulerName }),
    },
  ];
}

/** Only the author's own gate is removed. One that a controller looks after is that controller's to lift. */
function ungate({ cluster, target: { before, subject } }: Clues): Step[] {
  const gates = before.template.spec.schedulingGates?.map(({ name }) => name) ?? [];
  if (gates.length === 0 || !subject.pod.spec.schedulingGates?.length || gateKeeper(cluster, subject)) return [];
  return [
    {
      id: "gates",
      title: `Remove the scheduling gate ${listed(gates)}`,
      cost: COST.correct,
      weakens: "The pod no longer waits for whatever was meant to lift the gate.",
      apply: (spec) => ({ ...spec, schedulingGates: undefined }),
    },
  ];
}

/** A template that names its node skips the scheduler, and so cannot go elsewhere. */
function dropNodeName({ cluster, target, causes }: Clues): Step[] {
  const { nodeName } = target.before.template.spec;
  const start = causes.find((cause) => cause.code === "not-starting");
  if (!nodeName || (start && start.problem?.type !== "claim-skipped")) return [];
  if (start) {
    const selector = { [HOSTNAME_LABEL]: cluster.node(nodeName)?.labels[HOSTNAME_LABEL] ?? nodeName };
    const apply = (spec: PodSpec): PodSpec => selecting({ ...spec, nodeName: undefined }, selector);
    return [{ id: "node name", title: `Select node ${nodeName} in place of nodeName`, cost: COST.correct, apply }];
  }
  const apply = (spec: PodSpec): PodSpec => ({ ...spec, nodeName: undefined });
  const weakens = `The pod is no longer tied to ${nodeName}. If it must be, select ${HOSTNAME_LABEL} instead.`;
  const title = "Remove nodeName, so that the scheduler picks a node";
  return [{ id: "node name", title, cost: COST.correct, weakens, apply }];
}

/** A StatefulSet makes pods below its partition from the old template, whatever the new one says. */
function unpartition({ before, subject }: PatchTarget): WorkloadEdit[] {
  const { strategy } = before;
  const ordinal = Number(/\d+$/.exec(subject.pod.metadata.name)?.[0]);
  if (!(ordinal < (strategy?.rollingUpdate?.partition ?? 0))) return [];
  const after = {
    ...before,
    strategy: { ...strategy, rollingUpdate: { ...strategy?.rollingUpdate, partition: ordinal } },
  };
  const weakens = `The new template reaches every pod from number ${ordinal} up.`;
  return [{ id: "partition", title: `Lower the update's partition to ${ordinal}`, cost: COST.correct, after, weakens }];
}

/** The new pod has a node, but its disk is still attached to that of an old pod, which waits for the new one. */
function releaseDisk({ target, causes }: Clues): WorkloadEdit[] {
  const { before, workload } = target;
  const isHeld = causes.some((cause) => cause.code === "not-starting" && waitsForOldPod(cause.problem, target.subject));
  if (!isHeld || !workload) return [];
  return rolloutBudget(workload, 1).maxUnavailable > 0 ? [] : [leaveFirst(before, 1, true)];
}

function applied(clues: Clues, steps: Step[]): WorkloadEdit[] {
  const { before } = clues.target;
  const edits = [...unpartition(clues.target), ...releaseDisk(clues)];
  for (const { apply, ...step } of steps) {
    const current = edits.at(-1)?.after ?? before;
    const after = withSpec(current, apply(current.template.spec));
    if (!isSameJson(after, current)) edits.push({ ...step, after });
  }
  return edits;
}

export function firstEdits(clues: Clues): WorkloadEdit[][] {
  const { cluster, target, causes, misses } = clues;
  const { ref } = target;
  // Without these, the pod stays as it is even where every filter passes.
  const necessary = [
    ...dropNodeName(clues),
    ...liveScheduler(clues),
    ...ungate(clues),
    ...causes.flatMap((cause) => (cause.code === "wrong-platform" ? platformStep(cause) : [])),
    ...causes.flatMap((cause) => (cause.code === "platform-node" ? avoidVirtualNodes(cause) : [])),
  ];
  const withSelection = (some: NearMiss[]): Step[] => [
    ...some.map(correction),
    ...(ref.kind === "DaemonSet" ? [] : some.flatMap((miss) => selection(cluster, miss))),
  ];
  // A near miss is a guess, so each is also tried alone, and left out.
  const choices = [misses, ...(misses.length > 1 ? misses.map((miss) => [miss]) : []), []];
  return choices.map((some) => applied(clues, [...necessary, ...withSelection(some)]));
}
