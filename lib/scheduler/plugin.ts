import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Feature } from "@/lib/k8s/features";
import type { KindKey } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PluginArgs } from "@/lib/k8s/types/scheduler-config";
import { type Status, unresolvable } from "./status";
import type { Topic } from "./topics";
import type { UnknownReason } from "./unknowns";

/** A reason is data, with the pod's values and the node's, and is put into words elsewhere. Amounts are millicores for cpu, and whole units or bytes otherwise. */
interface Coded {
  code: string;
}

/** One reason, and the nodes that it holds for. */
export interface NodesReason<Own> {
  reason: Own;
  nodes: NodeInfo[];
  /** The reason holds whatever the node. */
  everywhere?: boolean;
}

/** What a plugin works out once for a pod, so that each node is then quick to filter. */
export interface FilterState<Own> {
  /** The node may be a trial copy, whose `changes` a filter that looks across nodes must allow for. */
  filter(node: NodeInfo): Status;
  /** Every reason why these nodes fail. All of them do. */
  explain(nodes: NodeInfo[]): NodesReason<Own>[];
  /** Reasons that fail every node, which `explain` leaves out. */
  everywhere?: readonly Own[];
  /** With any of these, no node passes for certain. By default, they are the plugin's `reads` that were not read. */
  unknowns?: readonly UnknownReason[];
  /** Why `filter` itself answers "unknown", where it does. */
  whyUnknown?: readonly UnknownReason[];
  /** Set when the answers depend on Node objects alone. Pods with an equal key then share them. */
  sharedAs?: string;
  /** Given when a node's answer depends only on that node and its pods. Pods with an equal key get equal answers. */
  localKey?(): string;
  /** The scheduler's words when it gives up before looking at nodes. */
  rejection?: string;
  /** The only nodes that the scheduler goes on to look at. */
  nodeNames?: ReadonlySet<string>;
  /** `filter` may give an `Error`, which fails the nodes that passed too. */
  mayAbort?: boolean;
}

export interface ClauseContext {
  /** The clause speaks of several nodes. */
  many: boolean;
  /** Names the workloads that these pods belong to. */
  name(pods: Pod[]): string;
}

export interface ReasonWords<Own> {
  /** One or two words, for a cell of the matrix. */
  label: string | ((reason: Own) => string);
  /** A short phrase to follow "ruled out by". By default it is made from the label, or from the reason's claim. */
  obstacle?(reason: Own): string;
  /** Whether it can end with no change to the pod, as a full node can. */
  isTemporary?(reason: Own): boolean;
  /** Both sides' values, in lower case and with no full stop. It follows a colon: "asks for 2 cpu, and this node has 1 free". */
  clause(reason: Own, context: ClauseContext): string;
  /** Where to read more. */
  topic: Topic;
  /** What it means, for someone new to scheduling. */
  meaning(reason: Own): string;
}

export type ReasonTable<Own extends Coded> = { [Code in Own["code"]]: ReasonWords<Own & { code: Code }> };

export interface Scoring {
  cluster: Cluster;
  pod: Pod;
  feasible: readonly NodeInfo[];
  framework: { args: PluginArgs; filters: readonly { name: string; onlyPreFilters?: boolean }[] };
}

/** From 0 to 100: one for each feasible node, one for them all, or none where the scheduler skips the plugin. */
export type Scores = number[] | number | undefined;

export interface SchedulerPlugin<Name extends string, Own extends Coded = never> {
  /** As the scheduler calls it. */
  name: Name;
  /** What it checks, in a word or two. */
  title: string;
  /** It runs only while this feature is on. */
  gate?: Feature;
  /** The kinds that it reads, besides the pod and the node. */
  reads: readonly KindKey[];
  /** Its answer for a node depends only on that node and the pods on it. */
  isLocal?: boolean;
  reasons: ReasonTable<Own>;
  /** Gives undefined in exactly the cases in which the scheduler skips the plugin for this pod. */
  preFilter?(pod: Pod, cluster: Cluster, args: PluginArgs): FilterState<Own> | undefined;
  /** `weight` is the default profile's. */
  score?: { weight: number; title: string; of(scoring: Scoring): Scores };
}

/** The state of a plugin that gives up before looking at nodes. */
export function rejectAll<Own>(rejection: string, everywhere: readonly Own[] = []): FilterState<Own> {
  const status = unresolvable(rejection);
  return { rejection, everywhere, filter: () => status, explain: () => [] };
}

/** The state of a plugin that makes every node unknown. Undefined if `unknowns` is empty. */
export function undecidedEverywhere<Own>(unknowns: readonly UnknownReason[]): FilterState<Own> | undefined {
  return unknowns.length > 0 ? { unknowns, filter: () => "pass", explain: () => [] } : undefined;
}

/** Some plugins score from what their filter found, and give nothing in a profile that has turned it off. */
export function hasFiltered({ framework }: Scoring, name: string): boolean {
  return framework.filters.some((filter) => filter.name === name && !filter.onlyPreFilters);
}
