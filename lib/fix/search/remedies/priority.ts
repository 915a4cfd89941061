import type { Cluster } from "@/lib/cluster/cluster";
import { priorityOf } from "@/lib/k8s/pods";
import type { PriorityClass } from "@/lib/k8s/types/policy";
import type { PatchTarget } from "../../plan/patch-target";
import { withPriorityClass, withSpec } from "../../plan/spec-edits";
import { COST } from "../costs";
import { lacksRoom, type Obstacle, type Remedy } from "../remedy";

const NODE_CRITICAL = "system-node-critical";
const MOST_CLASSES = 2;
export const EVICTS = "Pods of lower priority are evicted whenever this one needs their room.";

/** A class that is meant for anyone is named after its rank. Any other word in its name is a product's or a team's. */
const RANK_WORDS =
  /^(very|ultra|super|extra|top|high(er|est)?|medium|med|mid|normal|standard|default|low(er)?|critical|important|urgent|essential|prio|priority|class|pc|tier|level|p?\d+|prod|production|gold|silver|bronze|platinum|business|user|apps?|applications?|services?|workloads?|daemon|daemonsets?|ds|node|agents?|cluster|k8s|preempting|priorities|platform|base|bootstrap|common|config|infra)$/;

function wordsIn(...names: (string | undefined)[]): string[] {
  return names.flatMap((name) => name?.toLowerCase().split(/[^a-z0-9]+/) ?? []).filter(Boolean);
}

/** Another product's class can change or vanish with that product, and lets the pod evict what the product protects. */
function isOpenToWorkload({ metadata }: PriorityClass, { ref }: PatchTarget): boolean {
  if (metadata.name === "openshift-user-critical") return true;
  const own = wordsIn(ref.namespace, ref.name);
  const { labels, annotations } = metadata;
  const words = wordsIn(
    metadata.name,
    labels?.["app.kubernetes.io/part-of"],
    labels?.["app.kubernetes.io/name"],
    annotations?.["meta.helm.sh/release-name"],
  );
  const foreign = words.filter((word) => !RANK_WORDS.test(word) && !/^(priority)?class(es)?$/.test(word));
  return foreign.length > 0 ? foreign.every((word) => own.includes(word)) : !metadata.ownerReferences;
}

/** GKE admits the system's classes only in a namespace that has a quota for them. */
function mayBeNodeCritical(cluster: Cluster, namespace: string | undefined): boolean {
  const isLimited = cluster.nodes.some(({ labels }) => "cloud.google.com/gke-nodepool" in labels);
  if (!isLimited || namespace === "kube-system") return true;
  return cluster
    .list("ResourceQuota", namespace)
    .some(({ spec }) => spec?.scopeSelector?.matchExpressions?.some(({ values }) => values?.includes(NODE_CRITICAL)));
}

/** The lowest classes that outrank a pod on the node. The system's own are for node agents only. */
function classesAbove({ cluster, target, pod, node }: Obstacle): string[] {
  const floor = Math.max(priorityOf(pod), node.lowestPriority);
  const usable = ({ metadata, value, preemptionPolicy }: PriorityClass): boolean =>
    value > floor && preemptionPolicy !== "Never" && !metadata.name.startsWith("system-");
  const own = cluster
    .list("PriorityClass")
    .filter((each) => usable(each) && isOpenToWorkload(each, target))
    .sort((a, b) => a.value - b.value)
    .slice(0, MOST_CLASSES)
    .map(({ metadata }) => metadata.name);
  if (target.ref.kind !== "DaemonSet" || !mayBeNodeCritical(cluster, target.ref.namespace)) return own;
  return target.ref.namespace === "kube-system" ? [NODE_CRITICAL, ...own] : [...own, NODE_CRITICAL];
}

/** A DaemonSet's pod has only one node to go to, so it costs less to preempt other pods for it. */
export const raisePriority: Remedy = (reason, obstacle) => {
  if (!lacksRoom(reason)) return [];
  const { placement, target } = obstacle;
  return classesAbove(obstacle).map((name, rank) => ({
    id: "priority",
    title: `Give it priority class ${name}`,
    cost: (target.ref.kind === "DaemonSet" ? COST.agentPriority : COST.evictOthers) + rank / 10,
    after: withSpec(placement, withPriorityClass(placement.template.spec, name)),
    weakens: EVICTS,
  }));
};
