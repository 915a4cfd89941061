import type { KindKey } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import type { Reason, UnknownReason } from "./reasons";

/** The default profile's filters, in the order the scheduler runs them. */
export const FILTER_NAMES = [
  "NodeUnschedulable",
  "NodeName",
  "TaintToleration",
  "NodeAffinity",
  "NodePorts",
  "NodeResourcesFit",
  "VolumeRestrictions",
  "NodeVolumeLimits",
  "VolumeBinding",
  "VolumeZone",
  "PodTopologySpread",
  "InterPodAffinity",
  "DynamicResources",
] as const;

export type FilterName = (typeof FILTER_NAMES)[number];

/** A failure as the scheduler records it. Filters reuse these objects, so that a test allocates nothing. */
export interface Refusal {
  /** The scheduler's own phrases. */
  phrases: readonly string[];
  /** An `error` ends the attempt for every node. Preemption is tried only on `resolvable` nodes. */
  severity: "resolvable" | "unresolvable" | "error";
}

export type Status = "pass" | "unknown" | Refusal;

export interface Blame {
  reason: Reason;
  nodes: NodeState[];
  /** The reason holds whatever the node. */
  everywhere?: boolean;
}

/** One filter, prepared for one pod. */
export interface Check {
  /** The node may be a trial copy, whose `changes` a filter that looks across nodes must allow for. */
  test(node: NodeState): Status;
  /** Every reason why these nodes fail. All of them do. */
  explain(nodes: NodeState[]): Blame[];
  /** Reasons that fail every node, which `explain` leaves out. */
  everywhere?: readonly Reason[];
  /** Set when the answers depend on the nodes alone. Pods with an equal key then share them. */
  sharedAs?: string;
  /** Why `test` answers "unknown", where it does. */
  doubts?: readonly UnknownReason[];
  /** The scheduler's words when it gives up before looking at nodes. */
  rejection?: string;
  /** The only nodes that the scheduler goes on to look at. */
  only?: ReadonlySet<string>;
}

export interface Filter {
  name: FilterName;
  /** Undefined when the filter has nothing to say of this pod, in just the cases that the scheduler skips it. */
  prepare(pod: Pod, cluster: Cluster): Check | undefined;
}

export function resolvable(...phrases: string[]): Refusal {
  return { phrases, severity: "resolvable" };
}

export function unresolvable(...phrases: string[]): Refusal {
  return { phrases, severity: "unresolvable" };
}

export function isRefusal(status: Status): status is Refusal {
  return typeof status === "object";
}

/** A doubt for each of these kinds that was not read in full. */
export function unread(cluster: Cluster, kinds: readonly KindKey[], namespace?: string): UnknownReason[] {
  const doubts: UnknownReason[] = [];
  for (const kind of kinds) {
    const gap = cluster.gap(kind, namespace);
    if (gap) doubts.push({ code: "unread", gap });
  }
  return doubts;
}

/** What a node gets when nothing that is known fails it. */
export function passUnless(doubts: readonly UnknownReason[]): Status {
  return doubts.length > 0 ? "unknown" : "pass";
}

/** The check of a filter that gives up before looking at nodes. */
export function rejectAll(rejection: string, everywhere: readonly Reason[] = []): Check {
  const refusal = unresolvable(rejection);
  return { rejection, everywhere, test: () => refusal, explain: () => [] };
}

/** Blames the nodes that `fails` picks out, if there are any. */
export function blame(
  nodes: readonly NodeState[],
  fails: (node: NodeState) => boolean,
  reasonFor: (failing: [NodeState, ...NodeState[]]) => Reason,
): Blame[] {
  const failing = nodes.filter(fails);
  return failing.length > 0 ? [{ reason: reasonFor(failing as [NodeState, ...NodeState[]]), nodes: failing }] : [];
}

/** Blames nodes by reasons found one node at a time. Reasons with equal keys are told once, as first found. */
export function blameEach<Found extends Reason>(
  nodes: readonly NodeState[],
  reasonsOf: (node: NodeState) => Found[],
  keyOf: (reason: Found) => string,
): Blame[] {
  const blames = new Map<string, Blame>();
  for (const node of nodes) {
    for (const reason of reasonsOf(node)) {
      const key = keyOf(reason);
      const known = blames.get(key);
      if (!known) blames.set(key, { reason, nodes: [node] });
      else if (known.nodes.at(-1) !== node) known.nodes.push(node);
    }
  }
  return [...blames.values()];
}
