import { groupBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { capitalise, code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { controllerRef } from "@/lib/cluster/ownership";
import { parseRowId, rowOfPod } from "@/lib/features/matrix/row-id";
import { withAssessment } from "@/lib/features/whatif/assessment";
import { whyUnplaced } from "@/lib/features/whatif/unplaced";
import { whyNotEvicted } from "@/lib/features/whatif/upgrades";
import { describeJobFailure } from "@/lib/features/whatif/words";
import type { WorkloadOutcome } from "@/lib/features/whatif/workloads";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { nameOf } from "@/lib/report/markdown";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { budgetsOver } from "@/lib/simulate/changes/eviction-api";
import { drainablePods } from "@/lib/simulate/changes/node-changes";
import type { Move } from "@/lib/simulate/changes/outcome";
import { findNodes } from "@/lib/simulate/changes/targets";
import { scalablePools } from "@/lib/simulate/scale-up/scalable-pools";
import {
  isKarpenterNode,
  isSaidSafeToEvict,
  karpenterMark,
  localVolumes,
  SAFE_TO_EVICT,
  SCALE_DOWN_DISABLED,
} from "./marks";

export type HoldKind =
  "nowhere-to-go" | "unknown" | "budget" | "not-recreated" | "local-storage" | "do-not-evict" | "system-pod" | "in-use";

/** Something that keeps a node from being emptied or removed. */
export interface Hold {
  kind: HoldKind;
  /** The workload's row in the matrix. Absent for what is about the node itself. */
  row?: string;
  /** The names of its pods on the node. */
  pods: string[];
  text: string;
}

export interface NodeHolds {
  name: string;
  pool: string;
  summary: string;
  holds: Hold[];
  /** What the node's sudden loss would cost. */
  loss: { summary: string; changes: string[]; workloads: WorkloadOutcome[] };
}

/** The default of the cluster autoscaler's `--scale-down-utilization-threshold`. */
const USUAL_THRESHOLD = 0.5;

/** One hold for each workload among the pods. `why` is asked of its first pod. */
function holdsOf(cluster: Cluster, kind: HoldKind, pods: Pod[], why: (first: Pod) => string): Hold[] {
  return [...groupBy(pods, (pod) => rowOfPod(cluster, pod))].map(([row, alike]) => {
    const text = `${nameOf(parseRowId(row))}: ${why(alike[0] as Pod)}`;
    return { kind, row, pods: alike.map(({ metadata }) => metadata.name), text };
  });
}

function whyNotRecreated({ jobFailure }: Move): string {
  return jobFailure
    ? `${capitalise(describeJobFailure(jobFailure))}.`
    : "It has no controller, so nothing would make it again.";
}

function drainHolds(cluster: Cluster, node: NodeInfo): Hold[] {
  const changes = [{ kind: "drain", target: `node/${node.name}` }] as const;
  const stranded = cluster.suppose((cluster) => {
    const moves = applyChanges(cluster, changes).moves.filter(({ left }) => left?.why === "drain");
    const holdsWhere = (kind: HoldKind, isHeld: (move: Move) => unknown, why: (move: Move) => string): Hold[] => {
      const held = new Map(moves.filter(isHeld).map((move) => [move.pod, move]));
      return holdsOf(cluster, kind, [...held.keys()], (pod) => why(held.get(pod) as Move));
    };
    const why = (move: Move): string => whyUnplaced(cluster, move);
    const whyBlocked = (move: Move): string => `It has nowhere else to go. ${why(move)}`;
    return [
      ...holdsWhere("nowhere-to-go", ({ isBare, verdict }) => !isBare && verdict === "blocked", whyBlocked),
      ...holdsWhere("unknown", ({ isBare, verdict }) => !isBare && verdict === "unknown", why),
      ...holdsWhere("not-recreated", ({ isBare }) => isBare, whyNotRecreated),
    ];
  });
  const guarded = cluster.suppose((cluster) => {
    const result = applyChanges(cluster, changes, { honourBudgets: true });
    const pods = result.guarded.map(({ pod }) => pod);
    return holdsOf(cluster, "budget", pods, (pod) => whyNotEvicted(cluster, pod, result));
  });
  return [...guarded, ...stranded];
}

/** Empty if the pod has no annotation against eviction. */
function describeMark(pod: Pod): string {
  const karpenter = karpenterMark(pod);
  if (karpenter) return `It is marked ${code(karpenter)}, so Karpenter leaves the node alone.`;
  if (pod.metadata.annotations?.[SAFE_TO_EVICT] !== "false") return "";
  return `It is marked ${code(`${SAFE_TO_EVICT}: "false"`)}, so the cluster autoscaler keeps the node.`;
}

function markHolds(cluster: Cluster, { object, pods }: NodeInfo): Hold[] {
  const isDisabled = object.metadata.annotations?.[SCALE_DOWN_DISABLED] === "true";
  const own = [karpenterMark(object), isDisabled && SCALE_DOWN_DISABLED].flatMap((key): Hold | [] =>
    key ? { kind: "do-not-evict", pods: [], text: `The node is marked ${code(key)}, so its autoscaler keeps it.` } : [],
  );
  return [...own, ...holdsOf(cluster, "do-not-evict", [...pods].filter(describeMark), describeMark)];
}

/** What only the cluster autoscaler minds, by its default flags. */
function autoscalerHolds(cluster: Cluster, node: NodeInfo): Hold[] {
  const pods = drainablePods(node).filter((pod) => !isSaidSafeToEvict(pod));
  const local = pods.filter((pod) => localVolumes(pod).length > 0);
  const whyLocal = (pod: Pod): string =>
    `It keeps data on the node, in ${codes(localVolumes(pod))}. By default the cluster autoscaler does not evict such a pod.`;
  const system = pods.filter(
    (pod) => namespaceOf(pod) === "kube-system" && controllerRef(pod) && budgetsOver(cluster, pod).length === 0,
  );
  const whySystem =
    "It is in `kube-system` and has no disruption budget, so by default the cluster autoscaler is slow to evict it, or never does.";
  const holds = [
    ...holdsOf(cluster, "local-storage", local, whyLocal),
    ...holdsOf(cluster, "system-pod", system, () => whySystem),
  ];
  const { name } = cluster.poolOf(node);
  if (!scalablePools(cluster).some((pool) => pool.name === name)) return holds;
  const [busiest] = ["cpu", "memory"]
    .map((resource) => ({ resource, share: node.requested(resource) / node.allocatable(resource) }))
    .sort((a, b) => b.share - a.share);
  if (!busiest || !(busiest.share >= USUAL_THRESHOLD)) return holds;
  const text = `Its pods ask for ${Math.round(100 * busiest.share)}% of its ${busiest.resource}. By default the cluster autoscaler removes only nodes below ${100 * USUAL_THRESHOLD}%.`;
  return [...holds, { kind: "in-use", pods: [], text }];
}

function summaryOf(cluster: Cluster, node: NodeInfo, holds: Hold[]): string {
  const { length } = drainablePods(node);
  const certain = holds.filter(({ kind }) => kind !== "unknown").length;
  const unread = (["Pod", "PodDisruptionBudget"] as const).some((kind) => cluster.gap(kind));
  if (certain > 0) return `${counted(certain, "thing")} ${certain === 1 ? "holds" : "hold"} node ${code(node.name)}.`;
  if (holds.length > 0 || unread) return `Nothing that could be read and judged holds node ${code(node.name)}.`;
  const moving = length === 1 ? "its one pod can move" : `its ${length} pods can all move`;
  return `Nothing holds node ${code(node.name)}: ${length === 0 ? "it runs only its own agents" : moving}.`;
}

/** Why a node cannot be drained or scaled away, and what its loss would cost. */
export function nodeHolds(cluster: Cluster, name: string): NodeHolds {
  const node = findNodes(cluster, `node/${name}`, "node").nodes[0] as NodeInfo;
  const holds = [
    ...drainHolds(cluster, node),
    ...markHolds(cluster, node),
    ...(isKarpenterNode(node) ? [] : autoscalerHolds(cluster, node)),
  ];
  const loss = withAssessment(cluster, [{ kind: "lose-node", target: `node/${name}` }], ({ headline, workloads }) => ({
    summary: headline,
    changes: [`lose-node:${name}`],
    workloads: workloads.filter(({ kind }) => kind !== "DaemonSet"),
  }));
  return { name, pool: cluster.poolOf(node).name, summary: summaryOf(cluster, node, holds), holds, loss };
}
