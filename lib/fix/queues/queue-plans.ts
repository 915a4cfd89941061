import { sumBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import type { CauseOf } from "@/lib/diagnose/cause";
import type { HoldCause } from "@/lib/diagnose/queues/cause";
import { flavorsIn } from "@/lib/diagnose/queues/kueue";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { formatAmount } from "@/lib/k8s/quantity";
import { QUEUE_LABEL } from "@/lib/k8s/queues";
import { formatSelector } from "@/lib/k8s/selectors";
import { formatTaint, tolerationFor } from "@/lib/k8s/tolerations";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { ClusterQueue, LocalQueue } from "@/lib/k8s/types/queue";
import type { QueueFault } from "@/lib/simulate/queues/hold";
import { getKueue } from "@/lib/simulate/queues/objects";
import { quotaPerPod } from "@/lib/simulate/queues/pod-sets";
import { openQueues } from "@/lib/simulate/queues/route";
import type { FieldEdit } from "../plan/fields";
import { type FixPlan, needing, type PlanDraft } from "../plan/plan";
import { type Action, kubectl, withUndo } from "../plan/steps";
import { nameOf, targetOf } from "../plan/target";
import { afresh, checkInQueue, type QueueContext } from "./check";
import { editOf, forQueueOwner, objectName } from "./edits";
import { raiseQuota } from "./raise-quota";

// Fixes for whoever owns the queues.

function edited(
  context: QueueContext,
  object: KubeObject | undefined,
  fields: FieldEdit[],
  wish: string,
  why: string,
  more?: Partial<PlanDraft>,
): FixPlan[] {
  if (!object || fields.length === 0) return [];
  const { draft, after } = editOf(object, fields);
  // Kueue works out again whether a queue is active.
  const judged =
    after.kind === "ClusterQueue" ? { ...after, status: { ...(after as ClusterQueue).status, conditions: [] } } : after;
  return [forQueueOwner(context, wish, why, { ...draft, ...checkInQueue(context, [judged]), ...more })];
}

function localQueueOf({ cluster, standing: { workload } }: QueueContext): LocalQueue | undefined {
  return getKueue(cluster, "LocalQueue", workload.spec.queueName, namespaceOf(workload));
}

function createLocalQueue(context: QueueContext, name: string): FixPlan[] {
  const { workload } = context.standing;
  const namespace = namespaceOf(workload);
  const open = openQueues(context.cluster, namespace);
  const why = "that queue does not exist";
  if (open.length !== 1 || !open[0]) {
    const notes = open.length > 0 ? [`It could point at ${listed(namesOf(open), "or")}.`] : [];
    const target = { kind: "LocalQueue", namespace, name };
    return [forQueueOwner(context, `create ${nameOf(target)}`, why, { target, notes })];
  }
  const clusterQueue = open[0].metadata.name;
  const queue = {
    apiVersion: open[0].apiVersion,
    kind: "LocalQueue",
    metadata: { name, namespace },
    spec: { clusterQueue },
  };
  const target = objectName(queue);
  const steps = [withUndo({ type: "apply", manifests: [queue] }, kubectl("delete", target))];
  const wish = `create ${nameOf(target)} for ClusterQueue ${clusterQueue}`;
  const checked = checkInQueue(context, [queue], afresh(workload, { queueName: name }));
  const plan = forQueueOwner(context, wish, why, { target, steps, ...checked });
  const need = `Only new jobs and pods go to the LocalQueue ${name} by themselves. Give this one the label ${QUEUE_LABEL}=${name}.`;
  return [workload.spec.queueName === undefined ? needing(plan, need) : plan];
}

function mendRoute(context: QueueContext, { kind, name, meant, others }: CauseOf<"queue-missing">): FixPlan[] {
  if (kind === "LocalQueue")
    return meant || (name === undefined && others.length > 0) ? [] : createLocalQueue(context, name ?? "default");
  const local = localQueueOf(context);
  if (!local || !meant) return [];
  const after = { ...local, spec: { ...local.spec, clusterQueue: meant } };
  const target = objectName(local);
  const remove = kubectl("delete", target);
  const create = ({ apiVersion, kind, metadata: { name, namespace }, spec }: LocalQueue): Action => ({
    type: "apply",
    manifests: [{ apiVersion, kind, metadata: { name, namespace }, spec }],
  });
  return [
    forQueueOwner(context, `point ${nameOf(target)} at ClusterQueue ${meant}`, `ClusterQueue ${name} does not exist`, {
      target,
      paths: ["spec.clusterQueue"],
      steps: [remove, withUndo(create(after), remove, create(local))],
      notes: ["That field cannot be edited, so the command deletes the LocalQueue and creates it again."],
      ...checkInQueue(context, [after]),
    }),
  ];
}

function mendFault(context: QueueContext, fault: QueueFault): FixPlan[] {
  const { queue } = context.standing;
  if (!queue || fault.why !== "missing") return [];
  const { kind, name, meant } = fault;
  const why = `ClusterQueue ${queue.metadata.name} is inactive without ${kind} ${name}`;
  const notes =
    kind === "ResourceFlavor" ? ["Give it the nodeLabels and tolerations of the nodes that it stands for."] : [];
  const create = forQueueOwner(context, `create ${kind} ${name}`, why, { target: { kind, name }, notes });
  const fields = queue.spec.resourceGroups.flatMap(({ flavors }, group) =>
    flavors.flatMap((flavor, at) =>
      kind === "ResourceFlavor" && meant && flavor.name === name
        ? { path: ["spec", "resourceGroups", group, "flavors", at, "name"], value: meant }
        : [],
    ),
  );
  const wish = `use flavor ${meant} instead of ${name} in ClusterQueue ${queue.metadata.name}`;
  // Flavors are named after hardware, so a name that is one letter away may be another GPU and no typo.
  const isOtherModel = /\d/.test(name);
  const weakens = isOtherModel ? [`The queue's jobs then run on the nodes of flavor ${meant}.`] : [];
  const rename = edited(context, queue, fields, wish, why, { weakens });
  return isOtherModel ? [create, ...rename] : [...rename, create];
}

function admitNamespace(context: QueueContext, { selector }: CauseOf<"queue-namespace">): FixPlan[] {
  const { queue, workload } = context.standing;
  const name = namespaceOf(workload);
  const why = `ClusterQueue ${queue?.metadata.name} does not admit namespace ${name}`;
  if (!selector) {
    const value = { matchLabels: { "kubernetes.io/metadata.name": name } };
    const wish = `let ClusterQueue ${queue?.metadata.name} admit namespace ${name}`;
    return edited(context, queue, [{ path: ["spec", "namespaceSelector"], value }], wish, why);
  }
  const namespace = context.cluster.get("Namespace", name);
  const has = namespace?.metadata.labels ?? {};
  const wanted = [
    ...Object.entries(selector.matchLabels ?? {}),
    ...(selector.matchExpressions ?? []).flatMap(({ key, operator, values = [] }) =>
      operator === "In" && values[0] && !values.includes(has[key] ?? "") ? [[key, values[0]] as const] : [],
    ),
  ].filter(([key, value]) => has[key] !== value);
  // A label that the namespace has says whose it is, and is not for podfit to change.
  if (wanted.some(([key]) => key === "kubernetes.io/metadata.name" || Object.hasOwn(has, key))) return [];
  const wish = `label namespace ${name} with ${formatSelector({ matchLabels: Object.fromEntries(wanted) })}`;
  const fields = wanted.map(([key, value]) => ({ path: ["metadata", "labels", key], value }));
  return edited(context, namespace, fields, wish, why, {
    weakens: ["Whatever else selects that label then applies to the namespace too."],
  });
}

/** Every flavor of a group must list every resource that the group covers. */
function cover(context: QueueContext, resources: string[]): FixPlan[] {
  const { cluster, standing } = context;
  const { queue, workload, assignment } = standing;
  const [group] = queue?.spec.resourceGroups ?? [];
  if (!queue || !group) return [];
  const chosen = assignment?.searches[0]?.best?.flavor.metadata.name ?? group.flavors[0]?.name;
  const total = (resource: string): number =>
    sumBy(workload.spec.podSets, (set) => set.count * (quotaPerPod(cluster, workload, set).get(resource) ?? 0));
  const at = ["spec", "resourceGroups", 0];
  const fields = [
    { path: [...at, "coveredResources"], value: [...group.coveredResources, ...resources] },
    ...group.flavors.flatMap((flavor, index) =>
      resources.map((name, offset) => ({
        path: [...at, "flavors", index, "resources", flavor.resources.length + offset],
        value: { name, nominalQuota: formatAmount(name, flavor.name === chosen ? total(name) : 0) },
      })),
    ),
  ];
  const wish = `give ClusterQueue ${queue.metadata.name} a quota for ${listed(resources)}`;
  return edited(context, queue, fields, wish, "it has none", { notes: ["The figure is just enough for this job."] });
}

function reclaim(context: QueueContext, { shortfalls: [first] }: CauseOf<"queue-full">): FixPlan[] {
  const { queue } = context.standing;
  const isLent =
    first && first.used + first.asked <= first.nominal && first.cohortHolders.some(({ borrows }) => borrows);
  if (!queue || !isLent || (queue.spec.preemption?.reclaimWithinCohort ?? "Never") !== "Never") return [];
  const { draft } = editOf(queue, [{ path: ["spec", "preemption", "reclaimWithinCohort"], value: "Any" }]);
  const wish = `let ClusterQueue ${queue.metadata.name} take back the quota that it has lent`;
  const weakens = ["Kueue then evicts the jobs that borrow from this queue, whenever the queue needs its quota."];
  const plan = forQueueOwner(context, wish, "other queues have borrowed its quota", { ...draft, weakens });
  return [needing(plan, "Kueue chooses whom to evict, which podfit does not try out.")];
}

export function queuePlans(context: QueueContext, cause: HoldCause): FixPlan[] {
  switch (cause.code) {
    case "queue-missing":
      return mendRoute(context, cause);
    case "queue-stopped": {
      const queue = cause.kind === "LocalQueue" ? localQueueOf(context) : context.standing.queue;
      const notes = ["Someone stopped the queue on purpose. It then admits everything that waits in it."];
      const fields = [{ path: ["spec", "stopPolicy"], value: "None" }];
      return edited(context, queue, fields, `resume ${cause.kind} ${cause.name}`, "that queue is stopped", { notes });
    }
    case "queue-inactive":
      return cause.faults.flatMap((fault) => mendFault(context, fault));
    case "queue-namespace":
      return admitNamespace(context, cause);
    case "queue-uncovered":
      return cover(context, cause.resources);
    case "queue-full":
      return cause.preempting ? [] : [...reclaim(context, cause), ...raiseQuota(context)];
    case "queue-too-big":
      return raiseQuota(context);
    default:
      return [];
  }
}

const FLAVOR_NOTE = "Kueue applies a flavor when it admits a job. One that is admitted already must be created again.";

export function relabelFlavor(context: QueueContext, { flavor, labels, meant }: CauseOf<"flavor-no-nodes">): FixPlan[] {
  const why = `no node has the labels of ResourceFlavor ${flavor}`;
  const target = { kind: "ResourceFlavor", name: flavor };
  const wanted = formatSelector({ matchLabels: meant ?? labels });
  if (!meant)
    return [forQueueOwner(context, `add nodes with ${wanted}, or correct ${nameOf(target)}`, why, { target })];
  const object = getKueue(context.cluster, "ResourceFlavor", flavor);
  const wish = `set the nodeLabels of ${nameOf(target)} to ${wanted}`;
  const plans = edited(context, object, [{ path: ["spec", "nodeLabels"], value: meant }], wish, why, {
    notes: [FLAVOR_NOTE],
  });
  if (!context.standing.workload.status?.admission) return plans;
  return plans.map((plan) => needing(plan, "This job has the old labels, so create it again afterwards."));
}

/** A flavor that selects tainted nodes usually carries their toleration, so that no job has to. */
export function tolerateInFlavor(context: QueueContext, { taints, chosen }: CauseOf<"untolerated">): FixPlan[] {
  const flavor = flavorsIn(context.standing).find(({ spec }) => spec.nodeLabels);
  if (!flavor || !chosen || context.standing.workload.status?.admission) return [];
  const value = [...(flavor.spec.tolerations ?? []), ...taints.map(tolerationFor)];
  const fields = [{ path: ["spec", "tolerations"], value }];
  const wish = `have ${nameOf(targetOf(flavor))} tolerate ${listed(taints.map(formatTaint))}`;
  const weakens = ["Every job that gets this flavor may then run on nodes with that taint."];
  return edited(context, flavor, fields, wish, "the flavor's nodes are tainted", { weakens });
}
