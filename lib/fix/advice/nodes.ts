import { listed } from "@/lib/base/english";
import { isSameJson } from "@/lib/base/json-tree";
import { capitalise } from "@/lib/base/prose";
import type { LocalCluster } from "@/lib/cluster/local-cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { platformOf, virtualPlatformOf } from "@/lib/cluster/platform-taints";
import { taintKind } from "@/lib/cluster/taint-kinds";
import type { CauseOf, Shortage } from "@/lib/diagnose/cause";
import { statesFact } from "@/lib/diagnose/node-facts";
import { NOT_READY, type Symptom, symptomOf } from "@/lib/diagnose/symptoms";
import { formatRequirement } from "@/lib/k8s/selectors";
import { CORDON_TAINT, formatTaint } from "@/lib/k8s/tolerations";
import type { Node, Taint } from "@/lib/k8s/types/node";
import { figuresLike } from "@/lib/k8s/units";
import { quantityOf } from "../phrases";
import { CLOUD_NOTE, changePool } from "../plan/node-pool";
import type { PlanDraft } from "../plan/plan";
import { type Action, kubectl, withUndo } from "../plan/steps";
import type { FixTarget } from "../plan/target";
import { COST } from "../search/costs";
import {
  type AdviceContext,
  type Adviser,
  advise,
  adviseChecked,
  askPlatform,
  ifItWorks,
  platformTask,
  type Ranked,
} from "./adviser";

const MOST_DESCRIBED = 3;

function nodeRefs(nodes: readonly { name: string }[]): FixTarget[] {
  return nodes.map(({ name }) => ({ kind: "Node", name }));
}

function uncordoned({ object, taints }: NodeInfo): Node {
  return {
    ...object,
    spec: { ...object.spec, unschedulable: false, taints: taints.filter(({ key }) => key !== CORDON_TAINT.key) },
  };
}

function uncordon({ scope: { nodes, pool } }: CauseOf<"cordoned">, context: AdviceContext): Ranked[] {
  const names = listed(nodes.map(({ name }) => name));
  const draft = {
    title: `Uncordon ${names}`,
    target: { kind: "Node", name: nodes[0]?.name ?? "" },
    steps: [withUndo(kubectl("uncordon", nodeRefs(nodes)), kubectl("cordon", nodeRefs(nodes)))],
    pool,
    alsoNeeds: ["Find out first why they were cordoned: an upgrade or a repair may be under way."],
    ...askPlatform(context, `uncordon ${names}, or say when that will be`, "the nodes that it needs are cordoned"),
  };
  return adviseChecked(COST.mendOther, draft, context, nodes.map(uncordoned));
}

function repair(nodes: readonly { name: string }[], { state, cure, note }: Symptom, context: AdviceContext): Ranked[] {
  const target = { kind: "Node", name: nodes[0]?.name ?? "" };
  const steps = [kubectl("describe", nodeRefs(nodes.slice(0, MOST_DESCRIBED)))];
  const about =
    "The command shows the nodes' conditions and events. A toleration would only put the pod on a node that cannot run it.";
  const notes = note ? [note, about] : [about];
  const wish = `${cure} ${listed(nodes.map(({ name }) => name))}`;
  const why = `the nodes that it needs are ${state}`;
  return platformTask(context, COST.mendOther + 1, wish, why, { target, steps, notes });
}

/** A local cluster grows by getting a larger share of its machine. */
function enlargeLocal(
  { resource, asked, free, scope, node }: Shortage,
  { name, sizedBy }: LocalCluster,
  cost: number,
): Ranked[] {
  const more = figuresLike(resource, asked).needed(asked - free);
  const notes = [`Set that ${sizedBy}. Where that means creating the cluster anew, its volumes are lost.`];
  const title = `Give ${name} at least ${more} more ${resource}`;
  return advise(cost, { title, target: { kind: "Node", name: node.name }, pool: scope.pool, notes });
}

function enlarge({ resource, asked, allocatable, scope }: CauseOf<"too-big">, context: AdviceContext): Ranked[] {
  const { needed, offered } = figuresLike(resource, asked);
  const has = offered(allocatable);
  const wish = `nodes with at least ${quantityOf(needed(asked), resource)}`;
  const why = `its largest node offers ${has}`;
  return advise(COST.reshapePool, {
    title: `Add ${wish}`,
    target: { kind: "NodePool", name: scope.pool },
    pool: scope.pool,
    notes: [`More nodes of the present size will not help: the largest offers ${has}.`],
    ...askPlatform(context, `add ${wish}, with the labels and taints of pool ${scope.pool}`, why),
  });
}

function label({ requirements, isOwnNode }: CauseOf<"label-nowhere">, context: AdviceContext): Ranked[] {
  const { pool } = context;
  const isFree = (key: string): boolean =>
    !statesFact(key) && !pool?.nodes.some(({ labels }) => Object.hasOwn(labels, key));
  if (!pool || !requirements.every(({ key, operator }) => isFree(key) && ["In", "Exists"].includes(operator)))
    return [];
  const labels = Object.fromEntries(requirements.map(({ key, values }) => [key, values?.[0] ?? ""]));
  const wanted = listed(requirements.map(formatRequirement));
  const onNodes = (words: string[]): Action => kubectl("label", nodeRefs(pool.nodes), ...words);
  const add = onNodes(Object.entries(labels).map(([key, value]) => `${key}=${value}`));
  const labelled = pool.nodes.map(({ object }) => ({
    ...object,
    metadata: { ...object.metadata, labels: { ...object.metadata.labels, ...labels } },
  }));
  const cloud = changePool(pool, { verb: "add-labels", labels });
  const draft: PlanDraft = {
    title: `Label the nodes of pool ${pool.name} with ${wanted}`,
    target: { kind: "NodePool", name: pool.name },
    steps: [withUndo(add, onNodes(Object.keys(labels).map((key) => `${key}-`)))],
    alternatives: cloud ? [{ label: "For the pool's future nodes too", language: "bash", action: cloud }] : undefined,
    pool: pool.name,
    alsoNeeds: ["The label must be true of these nodes, and nodes that join later need it too."],
    ...askPlatform(context, `label pool ${pool.name} with ${wanted}`, "no node has that label"),
  };
  return ifItWorks(isOwnNode ? COST.loosen : COST.otherTeam, draft, context, labelled);
}

/** A provider puts its own taints back, and those that guard add-ons, hardware or the control plane are there on purpose. */
function isRemovable(taint: Taint): boolean {
  const isProviders =
    /(azure|google|amazonaws|alibabacloud|aliyun|tencent|oraclecloud|volcengine)\.com\/|gke\.io\/|kubernetes\.io\/os/.test(
      taint.key,
    );
  const isVirtual = /virtual|serverless/i.test(formatTaint(taint));
  return taintKind(taint) === "dedicated" && !isProviders && !isVirtual && !platformOf(taint);
}

function untaint({ scope, taints, noWorkers, basis }: CauseOf<"untolerated">, context: AdviceContext): Ranked[] {
  const { pool } = context;
  const mayRemove = noWorkers || (basis === "evidence" && taints.every(isRemovable));
  if (!pool || !mayRemove || scope.nodes.some(virtualPlatformOf)) return [];
  const named = listed(taints.map(formatTaint));
  const onNodes = (suffix: string): Action =>
    kubectl("taint", nodeRefs(scope.nodes), ...taints.map((taint) => formatTaint(taint) + suffix));
  const cloud = changePool(pool, { verb: "remove-taints", taints });
  const untainted = scope.nodes.map(({ object, taints: all }) => ({
    ...object,
    spec: { ...object.spec, taints: all.filter((each) => !taints.some((taint) => isSameJson(taint, each))) },
  }));
  const wish = `remove the ${taints.length > 1 ? "taints" : "taint"} ${named} from pool ${pool.name}`;
  const draft = {
    title: capitalise(wish),
    target: { kind: "NodePool", name: pool.name },
    steps: [cloud ?? withUndo(onNodes("-"), onNodes(""))],
    pool: pool.name,
    notes: cloud ? [CLOUD_NOTE] : [],
    weakens: [`Any pod may then run on pool ${pool.name}${noWorkers ? ", beside the control plane" : ""}.`],
    ...(noWorkers
      ? askPlatform(context, `${wish}, or join a worker`, "every node is reserved for the control plane")
      : askPlatform(context, `${wish}, if it is there by mistake`, "it does not tolerate that taint")),
  };
  return adviseChecked(noWorkers ? COST.reservedPool : COST.reservedPool + 9, draft, context, untainted);
}

function addOpenPool({ scope }: CauseOf<"untolerated">, context: AdviceContext): Ranked[] {
  const notes = [`Pool ${scope.pool} is tainted so that applications cannot starve DNS and the other add-ons.`];
  const wish = "add a pool for workloads, with no taint";
  const why = "every node is reserved for the cluster's add-ons";
  return platformTask(context, COST.reservedPool, wish, why, { target: context.target.ref, notes });
}

export const changeNodes: Adviser = (cause, context) => {
  switch (cause.code) {
    case "cordoned":
      return cause.keeper ? [] : uncordon(cause, context);
    case "nodes-unwell":
      return cause.agent?.isOwn ? [] : repair(cause.scope.nodes, cause.symptom, context);
    case "node-down":
      return repair([{ name: cause.node }], symptomOf(NOT_READY, cause.detail), context);
    case "too-big":
      return cause.scope.local ? enlargeLocal(cause, cause.scope.local, COST.reshapePool) : enlarge(cause, context);
    case "full":
      return cause.scope.local && cause.leaving.length === 0
        ? enlargeLocal(cause, cause.scope.local, COST.addNodes)
        : [];
    case "label-nowhere":
      return label(cause, context);
    case "untolerated":
      return cause.onlyForAddOns ? addOpenPool(cause, context) : untaint(cause, context);
    default:
      return [];
  }
};
