import { listed } from "@/lib/base/english";
import { capitalise, flatten } from "@/lib/base/prose";
import { actorFor } from "@/lib/diagnose/actor";
import type { CauseOf, Imposed, Scope } from "@/lib/diagnose/cause";
import { platformCure, requestCure, serviceCure } from "@/lib/diagnose/cures";
import type { GateKeeper } from "@/lib/diagnose/gates";
import { isImposed } from "@/lib/diagnose/request-parts";
import type { SchedulerKeeper } from "@/lib/diagnose/schedulers";
import type { CordonKeeper } from "@/lib/k8s/cordons";
import { formatRequirement, formatSelector } from "@/lib/k8s/selectors";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { replacesDeletedPods, unscheduledPods } from "../plan/patch-target";
import { withoutSelector } from "../plan/spec-edits";
import { deletePods } from "../plan/steps";
import { nameOf, refTo } from "../plan/target";
import { COST } from "../search/costs";
import {
  type AdviceContext,
  type Adviser,
  advise,
  askPlatform,
  platformTask,
  type Ranked,
  setFields,
  task,
} from "./adviser";

// Another controller added the gate, cordon, selector or request. The fix goes to that controller, which would undo an edit.

function askKeeper({ gate, name, lifts, said }: GateKeeper, context: AdviceContext): Ranked[] {
  const notes = [
    `The gate is lifted by ${name}${lifts ? ` ${lifts}` : ""}. If it is no longer running, new pods go on being gated for as long as its webhook is installed.`,
  ];
  const why = `its pod still has the gate ${gate}`;
  const wish = said
    ? `settle what ${said.kind} ${said.name} reports (${flatten(said.message)}), so that ${name} releases the pod`
    : `find out why ${name} has not released the pod`;
  return platformTask(context, COST.mendOther, wish, why, { target: context.target.ref, notes });
}

function satisfyKeeper({ name, cure }: SchedulerKeeper, { target }: AdviceContext): Ranked[] {
  const notes = [`${name} then lets the pods be scheduled. Its log names what it waits for.`];
  return task(COST.mendOther, cure, { target: target.ref, notes });
}

function awaitKeeper({ name, mark }: CordonKeeper, { nodes }: Scope, context: AdviceContext): Ranked[] {
  const names = nodes.map((node) => node.name);
  const notes = [
    `The node has ${mark}. Uncordoning it by hand would put pods on a node that is about to be disrupted.`,
  ];
  const wish = `let ${name} finish with ${listed(names)}, or find out why it is stuck`;
  const target = { kind: "Node", name: names[0] ?? "" };
  return platformTask(context, COST.mendOther, wish, "the nodes that it needs are cordoned", { target, notes });
}

function enterPlatform(cause: CauseOf<"platform-node">, context: AdviceContext): Ranked[] {
  const { ref, subject } = context.target;
  const { platform, agent } = cause;
  const isOthers = actorFor(cause, ref.namespace, agent) === "platform-team";
  const notes = agent || cause.said ? [] : [`A toleration is no use here: ${platform.expects}.`];
  const hasEdit = agent && cause.scope?.nodes.every(({ labels }) => labels[platform.virtualLabel?.[0] ?? ""]);
  if (hasEdit) return [];
  const why = `the nodes that it may use belong to ${platform.name}, which has not taken it`;
  const cure = platformCure(cause, subject);
  const draft = { target: ref, notes };
  return isOthers ? platformTask(context, COST.mendOther, cure, why, draft) : task(COST.mendOther, cure, draft);
}

function freeNamespace(imposed: Imposed & { kind: "Namespace" }, cost: number, context: AdviceContext): Ranked[] {
  const { cluster, target } = context;
  const { name, annotation, requirement } = imposed;
  const old = cluster.get("Namespace", name)?.metadata.annotations?.[annotation] ?? "";
  // An empty value also turns off a cluster-wide default, which removing the annotation would not.
  const rest = old
    .split(",")
    .filter((pair) => pair.split("=")[0]?.trim() !== requirement.key)
    .join(",");
  const namespace = { kind: "Namespace", name };
  const edit = setFields(namespace, ["metadata", "annotations"], { [annotation]: old }, { [annotation]: rest });
  const isReplaced = replacesDeletedPods(target);
  const selector = formatRequirement(requirement);
  const wish = `remove ${selector} from the annotation ${annotation} of namespace ${name}`;
  return advise(cost, {
    title: capitalise(wish),
    ...edit,
    steps: [...edit.steps, ...(isReplaced ? deletePods(unscheduledPods(target)) : [])],
    weakens: [`Every new pod of namespace ${name} may then run on nodes without ${selector}.`],
    alsoNeeds: isReplaced ? [] : ["A pod keeps the selector that it was created with, so create it again afterwards."],
    notes: ["Not verified: podfit cannot run the admission plugin that reads this annotation."],
    ...askPlatform(context, wish, "that selector leaves its pod no node"),
  });
}

/** No node in the namespace's selector can take the pod. That may be deliberate, so adding nodes ranks first. */
function widenNamespace(imposed: Imposed, context: AdviceContext): Ranked[] {
  if (imposed.kind !== "Namespace") return [];
  const { pod } = context.target.subject;
  const freed = { ...pod, spec: withoutSelector(pod.spec, imposed.requirement.key) };
  const helps = withFilterResult(context.cluster, freed, ({ verdict }) => verdict === "fits");
  // A namespace that is sent to tainted nodes is meant to tolerate them.
  const isReserved = context.pool?.nodes.some(({ taints }) => taints.length > 0);
  const cost = isReserved ? COST.reservedPool + COST.mendOther : COST.otherTeam;
  return helps ? freeNamespace(imposed, cost, context) : [];
}

function liftSelector(imposed: Imposed, context: AdviceContext): Ranked[] {
  if (imposed.kind === "Namespace") return freeNamespace(imposed, COST.mendOther, context);
  const selector = formatRequirement(imposed.requirement);
  if (imposed.kind === "RuntimeClass") {
    const wish = `give RuntimeClass ${imposed.name} nodes that the pod can use, with its runtime and the label ${selector}, or correct its selector`;
    const notes = [
      "The label says that a node has the runtime. On a node that lacks it, the pod would be scheduled and then fail to start.",
    ];
    return platformTask(context, COST.mendOther, wish, `that class selects ${selector}`, {
      target: refTo(imposed),
      notes,
    });
  }
  const { ref } = context.target;
  const notes = [
    "Its template has no such selector. Look among the mutating webhooks and policies, and at the default of the PodNodeSelector plugin.",
    `On OpenShift, an empty openshift.io/node-selector annotation on namespace ${ref.namespace} turns the cluster's default selector off.`,
  ];
  const wish = `exempt ${nameOf(ref)} from the admission rule that adds the selector ${selector}`;
  return platformTask(context, COST.mendOther, wish, "that selector leaves its pod no node", { target: ref, notes });
}

/** A request that admission made is lowered where it was made. A LimitRange comes after the workload's own override. */
function lowerAtSource(cause: CauseOf<"full" | "too-big">, context: AdviceContext): Ranked[] {
  const { unchosen, resource } = cause;
  const { ref } = context.target;
  if (!unchosen) return [];
  const { source, name = "", defaulted, rewritten } = unchosen;
  const why = `no node has the ${resource} that this makes its pod request`;
  if (defaulted?.from === "limit-range") {
    const target = { kind: "LimitRange", namespace: ref.namespace, name: defaulted.name };
    const weakens = [`Every new container of namespace ${ref.namespace} that states no request gets less.`];
    const wish = `lower the default ${resource} request of LimitRange ${defaulted.name}`;
    return platformTask(context, COST.otherTeam, wish, why, { target, weakens });
  }
  if (!isImposed(unchosen)) return [];
  const notes = ["An edit of the workload does not help, because admission sets this again in every new pod."];
  if (rewritten?.autoscaler) {
    const target = { kind: "VerticalPodAutoscaler", namespace: ref.namespace, name: rewritten.autoscaler };
    return task(COST.override, requestCure(unchosen), { target, notes });
  }
  const draft = source === "overhead" ? { target: { kind: "RuntimeClass", name } } : { target: ref, notes };
  return platformTask(context, COST.override, requestCure(unchosen), why, draft);
}

/** k3s writes such a DaemonSet from its Service, and would write any edit back. */
function changeService({ service, holders }: CauseOf<"port-taken">): Ranked[] {
  if (!service) return [];
  const notes = [
    "k3s takes a host port on every node for each port of a LoadBalancer Service, so two such Services cannot share a port.",
    ...(holders.some(({ name }) => name.startsWith("svclb-traefik"))
      ? ["To keep these ports, start k3s with --disable=traefik."]
      : []),
  ];
  return task(COST.mendOther, serviceCure(service), { target: { kind: "Service", ...service }, notes });
}

function askNeighbour({ holders, term }: CauseOf<"repelled">, { target: { ref } }: AdviceContext): Ranked[] {
  const others = holders.filter(({ namespace }) => namespace !== ref.namespace);
  if (!others[0]) return [];
  const wish = `the anti-affinity of ${listed(others.map(nameOf))} against ${formatSelector(term.labelSelector)}`;
  const request = `Could you narrow ${wish}? It keeps ${nameOf(ref)} off every node that it may use.`;
  return advise(COST.dropRule, { title: `Narrow ${wish}`, target: others[0], actor: "other-team", request });
}

export const askOtherController: Adviser = (cause, context) => {
  switch (cause.code) {
    case "gated":
      return cause.keeper ? askKeeper(cause.keeper, context) : [];
    case "other-scheduler":
      return cause.keeper ? satisfyKeeper(cause.keeper, context) : [];
    case "selector-imposed":
      return widenNamespace(cause.imposed, context);
    case "platform-node":
      return enterPlatform(cause, context);
    case "label-nowhere":
    case "labels-conflict":
      return cause.imposed ? liftSelector(cause.imposed, context) : [];
    case "cordoned":
      return cause.keeper ? awaitKeeper(cause.keeper, cause.scope, context) : [];
    case "port-taken":
      return changeService(cause);
    case "repelled":
      return askNeighbour(cause, context);
    case "full":
    case "too-big":
      return lowerAtSource(cause, context);
    default:
      return [];
  }
};
