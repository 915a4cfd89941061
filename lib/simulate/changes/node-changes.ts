import { noSuch } from "@/lib/base/did-you-mean";
import type { Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { refOf } from "@/lib/k8s/kinds";
import { labelValue } from "@/lib/k8s/selectors";
import { CORDON_TAINT, matchesTaint } from "@/lib/k8s/tolerations";
import type { Node, Taint } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import { targetNodeName } from "../controllers/daemon-pods";
import { amendGroup } from "../scale-up/amendments";
import { isMirrorPod } from "../scale-up/daemons";
import { UNREACHABLE } from "../scale-up/node-plans";
import type { ChangeOf } from "./changes";
import { drop, evict } from "./evict";
import { budgetsOver } from "./eviction-api";
import type { Effects, Eviction } from "./outcome";
import { findNodes, findPool, findZone, type Marks, marksOf, type NodeTarget } from "./targets";

type Edit = (marks: Marks) => Partial<Marks>;

function editNodes(cluster: Hypothesis, effects: Effects, nodes: readonly NodeInfo[], edit: Edit): void {
  for (const node of nodes) {
    const { object } = node;
    const { labels = object.metadata.labels, taints = node.taints, unschedulable = node.unschedulable } = edit(node);
    if (!effects.formerNodes.has(node.name)) effects.formerNodes.set(node.name, object);
    const spec = { ...object.spec, taints: [...taints], unschedulable };
    const edited: Node = { ...object, metadata: { ...object.metadata, labels }, spec };
    cluster.assume(edited);
    effects.opened.add(node.name);
  }
}

function editTarget(cluster: Hypothesis, effects: Effects, { nodes, scalable }: NodeTarget, edit: Edit): void {
  editNodes(cluster, effects, nodes, edit);
  for (const group of scalable?.groups ?? []) {
    const { blueprint } = group;
    if (blueprint) amendGroup(cluster, group, { blueprint: { ...blueprint, ...edit(blueprint) } });
  }
}

/** A node has one taint per key and effect. */
function withTaint(taints: readonly Taint[], taint: Taint): Taint[] {
  return [...taints.filter(({ key, effect }) => key !== taint.key || effect !== taint.effect), taint];
}

const cordoned: Edit = ({ taints }) => ({ unschedulable: true, taints: withTaint(taints, CORDON_TAINT) });

/** A drain leaves the pods that belong to the node itself. */
export function drainablePods(node: NodeInfo): Pod[] {
  return [...node.pods].filter((pod) => !isDaemonPod(pod) && !isMirrorPod(pod));
}

function empty(cluster: Hypothesis, effects: Effects, node: NodeInfo, why: Eviction["why"], asks: boolean): void {
  // An earlier eviction may have taken a pod with it, by failing its Job.
  for (const pod of drainablePods(node)) {
    if (asks && budgetsOver(cluster, pod).length > 0) effects.guarded.push({ pod, why, node: node.name });
    else if (cluster.hasPod(pod)) evict(cluster, effects, pod, { why, node: node.name });
  }
}

export function drainNodes(
  cluster: Hypothesis,
  effects: Effects,
  nodes: readonly NodeInfo[],
  why: "drain" | "upgrade",
): void {
  editNodes(cluster, effects, nodes, cordoned);
  for (const node of nodes) empty(cluster, effects, node, why, why === "upgrade" || effects.honoursBudgets);
}

/** Deleting a node asks no budget. */
export function deleteNodes(
  cluster: Hypothesis,
  effects: Effects,
  nodes: readonly NodeInfo[],
  why: Eviction["why"],
): void {
  for (const node of nodes) {
    empty(cluster, effects, node, why, false);
    for (const pod of [...node.pods]) cluster.assumeGone(refOf(pod));
    if (!effects.formerNodes.has(node.name)) effects.formerNodes.set(node.name, node.object);
  }
  const names = new Set<string | undefined>(nodes.map(({ name }) => name));
  for (const pod of cluster.pendingPods()) {
    if (isDaemonPod(pod) && names.has(targetNodeName(pod))) drop(cluster, effects, pod);
  }
  // From the end, since each removal renumbers the nodes after it.
  for (const { object } of nodes.toReversed()) cluster.assumeGone(refOf(object));
}

/** How long a pod may stay under a NoExecute taint. The first toleration that matches decides. */
function secondsTolerated({ spec }: Pod, taint: Taint): number {
  const toleration = spec.tolerations?.find((each) => matchesTaint(each, taint));
  return toleration ? Math.max(0, toleration.tolerationSeconds ?? Number.POSITIVE_INFINITY) : 0;
}

function evictByTaint(
  cluster: Hypothesis,
  effects: Effects,
  nodes: readonly NodeInfo[],
  taint: Taint,
  why: Eviction["why"],
): void {
  for (const node of nodes) {
    for (const pod of [...node.pods]) {
      const seconds = secondsTolerated(pod, taint);
      if (seconds === Number.POSITIVE_INFINITY || isMirrorPod(pod) || !cluster.hasPod(pod)) continue;
      evict(cluster, effects, pod, { why, node: node.name, afterSeconds: seconds || undefined });
    }
  }
}

export function cordon(cluster: Hypothesis, effects: Effects, { kind, target }: ChangeOf<"cordon" | "drain">): void {
  const { nodes } = findNodes(cluster, target, "node");
  if (kind === "drain") drainNodes(cluster, effects, nodes, "drain");
  else editNodes(cluster, effects, nodes, cordoned);
}

export function uncordon(cluster: Hypothesis, effects: Effects, { target }: ChangeOf<"uncordon">): void {
  const { nodes } = findNodes(cluster, target, "node");
  if (!nodes.some(({ unschedulable }) => unschedulable)) effects.notes.add(`\`${target}\` is not cordoned.`);
  editNodes(cluster, effects, nodes, ({ taints }) => ({
    unschedulable: false,
    taints: taints.filter(({ key }) => key !== CORDON_TAINT.key),
  }));
}

export function addTaint(cluster: Hypothesis, effects: Effects, { target, taint }: ChangeOf<"taint">): void {
  const found = findNodes(cluster, target, "pool");
  editTarget(cluster, effects, found, ({ taints }) => ({ taints: withTaint(taints, taint) }));
  if (taint.effect === "NoExecute") evictByTaint(cluster, effects, found.nodes, taint, "taint");
  else effects.notes.add(`A ${taint.effect} taint evicts nobody.`);
}

export function removeTaint(cluster: Hypothesis, effects: Effects, { target, key, effect }: ChangeOf<"untaint">): void {
  const found = findNodes(cluster, target, "pool");
  const isMeant = (taint: Taint): boolean => taint.key === key && (!effect || taint.effect === effect);
  const present = marksOf(found).flatMap(({ taints }) => taints);
  if (!present.some(isMeant)) {
    const names = present.map((taint) => (effect ? `${taint.key}:${taint.effect}` : taint.key));
    throw noSuch(`taint on ${target} named`, effect ? `${key}:${effect}` : key, names);
  }
  editTarget(cluster, effects, found, ({ taints }) => ({ taints: taints.filter((taint) => !isMeant(taint)) }));
}

export function addLabel(cluster: Hypothesis, effects: Effects, { target, key, value }: ChangeOf<"label">): void {
  editTarget(cluster, effects, findNodes(cluster, target, "pool"), ({ labels }) => ({
    labels: { ...labels, [key]: value },
  }));
}

export function removeLabel(cluster: Hypothesis, effects: Effects, { target, key }: ChangeOf<"unlabel">): void {
  const found = findNodes(cluster, target, "pool");
  const present = marksOf(found).map(({ labels }) => labels);
  if (present.every((labels) => labelValue(labels, key) === undefined)) {
    throw noSuch(`label on ${target} named`, key, present.flatMap(Object.keys));
  }
  editTarget(cluster, effects, found, ({ labels: { [key]: _, ...labels } }) => ({ labels }));
}

const EVICTING: Taint = { key: UNREACHABLE, effect: "NoExecute" };

export function staysOnLostNode(pod: Pod): boolean {
  return secondsTolerated(pod, EVICTING) === Number.POSITIVE_INFINITY;
}

/** Lost nodes stay in the cluster, unreachable, and so still count as domains to spread over. */
export function lose(
  cluster: Hypothesis,
  effects: Effects,
  { kind, target }: ChangeOf<"lose-node" | "lose-zone">,
): void {
  const nodes = kind === "lose-zone" ? findZone(cluster, target) : findNodes(cluster, target, "node").nodes;
  editNodes(cluster, effects, nodes, ({ taints }) => ({
    taints: withTaint(withTaint(taints, { key: UNREACHABLE, effect: "NoSchedule" }), EVICTING),
  }));
  evictByTaint(cluster, effects, nodes, EVICTING, kind === "lose-zone" ? "zone-lost" : "node-lost");
  effects.notes.add(
    "A lost node stays listed as unreachable. A StatefulSet replaces a pod there only once the pod or the node is deleted.",
  );
  const staying = nodes.flatMap(drainablePods);
  if (staying.length === 0) return;
  effects.notes.add(
    `Pods that tolerate an unreachable node for ever stay down in \`${target}\`: ${staying.length} of them, such as \`${staying[0]?.metadata.name}\`.`,
  );
}

export function removePool(cluster: Hypothesis, effects: Effects, { target }: ChangeOf<"remove-pool">): void {
  const { nodes, scalable } = findPool(cluster, target);
  effects.removedPools.set(target, { nodes: nodes.map((node) => node.trial([])), scalable });
  deleteNodes(cluster, effects, nodes, "pool-removed");
  for (const group of scalable?.groups ?? []) amendGroup(cluster, group, { removed: true });
}
