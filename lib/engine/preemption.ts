import { isTerminating, podCondition, priorityOf } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { atLeast } from "@/lib/k8s/version";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { attemptOf } from "./attempt";
import { isRefusal, type Refusal, type Status, unresolvable } from "./filter";
import type { Judgement } from "./judgement";
import { type Candidate, chooseVictims, compareCandidates } from "./victims";

export type PreemptionOutcome =
  /** The pod fits as things are. */
  | "not-needed"
  | "possible"
  | "policy-never"
  /** It has preempted already, and its victims are still terminating. */
  | "waiting"
  /** Every node fails for a reason that no eviction removes. */
  | "not-helpful"
  /** Where an eviction might help, no pod has a lower priority. */
  | "no-victims"
  /** Even without all pods of lower priority, no node would do. */
  | "not-enough"
  | "unknown";

/** A class, because a getter in an object literal would keep each judgement alive until a major GC. */
export class Preemption {
  private chosen: Candidate[] | undefined;

  constructor(
    readonly outcome: PreemptionOutcome,
    /** Why eviction does not open this node, in the scheduler's words. */
    readonly refusalOf: (node: NodeState) => Refusal | undefined,
    private readonly choose: () => Candidate[] = () => [],
  ) {}

  /** Best first, as the scheduler would choose. Worked out when first read. */
  get candidates(): Candidate[] {
    this.chosen ??= this.choose();
    return this.chosen;
  }
}

const NOT_HELPFUL = unresolvable("Preemption is not helpful for scheduling");
const NO_VICTIMS = unresolvable("No preemption victims found for incoming pod");
/** The scheduler, too, stops looking once it has about this many. */
const ENOUGH_CANDIDATES = 100;

/** Runs the filters on one node without some of its pods, first with the node's nominees and then without. */
function statusWithout({ filters, nominees }: Judgement, node: NodeState, removed: readonly Pod[]): Status {
  const ahead = nominees.get(node);
  let status: Status = "pass";
  for (const added of ahead ? [ahead, []] : [[]]) {
    const trial = node.trial(added, removed);
    for (const { check } of filters) {
      const result = check.test(trial);
      if (isRefusal(result)) return result;
      if (result === "unknown") status = result;
    }
  }
  return status;
}

function lowerPods({ pod }: Judgement, node: NodeState): Pod[] {
  return [...node.pods].filter((other) => priorityOf(other) < priorityOf(pod));
}

/** Whether the node would take the pod without its pods of lower priority. */
export function opensByEviction(judgement: Judgement, node: NodeState): boolean {
  if (judgement.firstRefusal(node)?.severity !== "resolvable") return false;
  return statusWithout(judgement, node, lowerPods(judgement, node)) === "pass";
}

function isWaitingForVictims({ cluster, pod }: Judgement, mightHelp: (node: NodeState) => boolean): boolean {
  const node = cluster.node(pod.status?.nominatedNodeName ?? "");
  const isLeavingVictim = (other: Pod): boolean =>
    isTerminating(other) &&
    priorityOf(other) < priorityOf(pod) &&
    podCondition(other, "DisruptionTarget")?.reason === "PreemptionByScheduler";
  return node !== undefined && mightHelp(node) && [...node.pods].some(isLeavingVictim);
}

function lowestPriority(cluster: Cluster): number {
  const find = (): number => cluster.nodes.reduce((lowest, node) => Math.min(lowest, node.lowestPriority), Infinity);
  return cluster.memo(lowestPriority, find);
}

function settled(outcome: PreemptionOutcome): Preemption {
  return new Preemption(outcome, () => NOT_HELPFUL);
}

/** Whether evicting pods of lower priority from one node would let the pod in. */
export function preempt(judgement: Judgement): Preemption {
  const { cluster, pod, verdict } = judgement;
  if (verdict !== "blocked") return settled(verdict === "fits" ? "not-needed" : "unknown");
  if (pod.spec.preemptionPolicy === "Never") return settled("policy-never");
  const attempt = attemptOf(judgement);
  if (attempt.end === "rejected" && attempt.by === "together" && !atLeast(cluster.version, 30)) {
    return new Preemption("not-helpful", () => NO_VICTIMS);
  }
  if (attempt.end !== "filtered") return settled("not-helpful");
  // Before 1.30, preemption also tried the nodes that the filters had skipped.
  const skippedSeverity = atLeast(cluster.version, 30) ? "unresolvable" : "resolvable";
  const mightHelp = (node: NodeState): boolean =>
    (attempt.refusalOf(node)?.severity ?? skippedSeverity) === "resolvable";
  if (isWaitingForVictims(judgement, mightHelp)) return settled("waiting");

  const priority = priorityOf(pod);
  const emptied = new Map<NodeState, Status>();
  const open: NodeState[] = [];
  for (const node of priority > lowestPriority(cluster) ? cluster.nodes : []) {
    if (node.lowestPriority >= priority || !mightHelp(node) || open.length >= ENOUGH_CANDIDATES) continue;
    const status = statusWithout(judgement, node, lowerPods(judgement, node));
    emptied.set(node, status);
    if (status === "pass") open.push(node);
  }

  function outcome(): PreemptionOutcome {
    if (open.length > 0) return "possible";
    if (!cluster.nodes.some(mightHelp)) return "not-helpful";
    if (cluster.gap("Pod") || [...emptied.values()].includes("unknown")) return "unknown";
    return emptied.size > 0 ? "not-enough" : "no-victims";
  }

  const candidateOn = (node: NodeState): Candidate =>
    chooseVictims(
      cluster,
      node,
      lowerPods(judgement, node),
      (removed) => statusWithout(judgement, node, removed) === "pass",
    );
  return new Preemption(
    outcome(),
    (node) => {
      const status = mightHelp(node) ? (emptied.get(node) ?? NO_VICTIMS) : NOT_HELPFUL;
      return isRefusal(status) ? status : undefined;
    },
    () => open.map(candidateOn).sort(compareCandidates),
  );
}
