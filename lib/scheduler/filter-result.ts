import { ensureWithin } from "@/lib/base/bounded-cache";
import { ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pod } from "@/lib/k8s/types/pod";
import { type ActiveFilter, SchedulingCycle } from "./cycle";
import type { FilterPattern, NodeOutcome } from "./filter-pattern";
import type { Framework } from "./framework";
import { MOST_SHARED_RULES, type NodeStatuses, sharesResults, statusesAfter } from "./node-statuses";
import type { NodesReason } from "./plugin";
import type { PluginName } from "./plugins/registry";
import type { Reason } from "./reasons";
import { type FailedStatus, isFailure } from "./status";

export type Verdict = "fits" | "blocked" | "unknown";

export interface FilterReason extends NodesReason<Reason> {
  filter: PluginName;
}

const NODES = ["Node"];

/** Every filter's answer on every node, for one pod. It can be read only while the cluster is as it was. */
export class FilterResult extends SchedulingCycle {
  readonly feasible: NodeInfo[] = [];
  readonly unknown: NodeInfo[] = [];
  readonly verdict: Verdict;
  /** An error on one node ends the scheduler's attempt for all. */
  readonly abortedBy: { status: FailedStatus; node: NodeInfo; position: number } | undefined;
  /** A cache for what later steps compute from this result. A WeakMap would keep every result alive until a major GC. */
  readonly derived = new Map<unknown, unknown>();

  private readonly statuses: NodeStatuses;

  constructor(cluster: Cluster, pod: Pod, framework?: Framework) {
    super(cluster, pod, framework);
    const { nodes } = cluster;
    this.statuses = this.runAll();
    const { patterns, firstFailures, firstError } = this.statuses;
    const status = firstError && firstFailures.find((each) => each?.code === "Error");
    this.abortedBy = status && { status, node: nodes[firstError.index] as NodeInfo, position: firstError.position };
    if (firstError && status) {
      for (const [index, pattern] of patterns.entries()) patterns[index] = pattern.withFailed(firstError.position);
    }
    for (let index = 0; index < nodes.length; index++) {
      const { outcome } = patterns[index] as FilterPattern;
      if (outcome !== "fail") (outcome === "pass" ? this.feasible : this.unknown).push(nodes[index] as NodeInfo);
    }
    const isOpen = this.unknown.length > 0 || (cluster.gap("Node") !== undefined && this.everywhere.length === 0);
    this.verdict = this.feasible.length > 0 ? "fits" : isOpen ? "unknown" : "blocked";
  }

  outcome(node: NodeInfo): NodeOutcome {
    this.assertCurrent();
    return this.patternOf(node).outcome;
  }

  /** Nodes with the same results get the same array. */
  failing(node: NodeInfo): readonly PluginName[] {
    this.assertCurrent();
    const pattern = this.patternOf(node);
    const names = (): PluginName[] => pattern.failed.map((position) => (this.filters[position] as ActiveFilter).name);
    return ensure(this.derived, pattern, names) as PluginName[];
  }

  fails(node: NodeInfo, name: PluginName): boolean {
    this.assertCurrent();
    for (const position of this.patternOf(node).failed) if (this.filters[position]?.name === name) return true;
    return false;
  }

  /** The nodes that this filter would reject if it ran alone. An error on any node then rejects them all. */
  rejectedBy(name: PluginName): NodeInfo[] {
    const hasErred = this.filters[this.statuses.firstError?.position ?? -1]?.name === name;
    return this.cluster.nodes.filter((node) => this.fails(node, name) || hasErred);
  }

  undecidedBy(name: PluginName): NodeInfo[] {
    const position = this.filters.findIndex((filter) => filter.name === name);
    return this.cluster.nodes.filter(
      (node) => !this.fails(node, name) && this.patternOf(node).undecided.includes(position),
    );
  }

  /** What the scheduler records for the node: the answer of its first failing filter. */
  firstFailure(node: NodeInfo): FailedStatus | undefined {
    this.assertCurrent();
    return this.statuses.firstFailures[node.index];
  }

  /** Every reason against these nodes, each with the nodes it holds for. Unknowns are given only for nodes that no filter fails. */
  reasonsOn(nodes: readonly NodeInfo[]): FilterReason[] {
    this.assertCurrent();
    const patterns: FilterPattern[] = [];
    let previous: FilterPattern | undefined;
    for (const node of nodes) {
      const pattern = this.patternOf(node);
      if (pattern !== previous && !patterns.includes(pattern)) patterns.push(pattern);
      previous = pattern;
    }
    const reasons: FilterReason[] = [];
    for (const [position, filter] of this.filters.entries()) {
      let failing = 0;
      for (const { failed } of patterns) if (failed.includes(position)) failing++;
      if (failing === 0) continue;
      for (const { reason, nodes: held, everywhere } of this.reasonsOf(position, nodes, failing === patterns.length)) {
        reasons.push({ filter: filter.name, reason, nodes: held, everywhere });
      }
    }
    return patterns.some(({ outcome }) => outcome === "unknown") ? [...reasons, ...this.unknownsOn(nodes)] : reasons;
  }

  /** Reasons that hold whatever the node, such as a claim that does not exist. */
  get everywhere(): FilterReason[] {
    this.assertCurrent();
    return this.filters.flatMap(({ name, state }) =>
      (state.everywhere ?? []).map((reason) => ({
        filter: name,
        reason,
        nodes: [...this.cluster.nodes],
        everywhere: true,
      })),
    );
  }

  private patternOf({ index }: NodeInfo): FilterPattern {
    return this.statuses.patterns[index] as FilterPattern;
  }

  private runAll(): NodeStatuses {
    const { cluster, filters } = this;
    const firstOwn = sharesResults(cluster) ? filters.findIndex(({ state }) => state.sharedAs === undefined) : 0;
    const shared = firstOwn < 0 ? filters : filters.slice(0, firstOwn);
    const statuses = statusesAfter(cluster, shared);
    // A node must pass both with its nominated pods and without, and the scheduler tries it with them first.
    const trials = [...this.nominatedPods].map(([node, pods]) => node.trial(pods));
    for (const nodes of [trials, cluster.nodes]) {
      for (let position = shared.length; position < filters.length; position++)
        statuses.run(position, filters[position] as ActiveFilter, nodes);
    }
    return statuses;
  }

  /** A shared filter's reasons are cached by the pool's array of nodes, for the next pod with the same rules. */
  private reasonsOf(position: number, nodes: readonly NodeInfo[], failsAll: boolean): NodesReason<Reason>[] {
    const { state } = this.filters[position] as ActiveFilter;
    const find = (): NodesReason<Reason>[] =>
      this.explain(
        position,
        failsAll ? nodes.slice() : nodes.filter((node) => this.patternOf(node).failed.includes(position)),
      );
    if (state.sharedAs === undefined || !sharesResults(this.cluster)) return find();
    const known = (): Map<unknown, unknown> => this.cluster.cache(FilterResult, () => new Map(), NODES);
    const shared = (): unknown => ensureWithin(MOST_SHARED_RULES, known(), state.sharedAs, () => new WeakMap());
    return ensure(ensure(this.derived, state, shared) as WeakMap<object, NodesReason<Reason>[]>, nodes, find);
  }

  private explain(position: number, nodes: NodeInfo[]): NodesReason<Reason>[] {
    const filter = this.filters[position] as ActiveFilter;
    const { state } = filter;
    if (this.abortedBy?.position === position) {
      return state.explain([this.abortedBy.node]).map(({ reason }) => ({ reason, nodes, everywhere: true }));
    }
    const everywhere = state.everywhere?.map((reason) => ({ reason, nodes, everywhere: true })) ?? [];
    if (this.nominatedPods.size === 0) return [...everywhere, ...state.explain(nodes)];
    const asTheyFail = nodes.map((node) => {
      const ahead = this.nominatedPods.get(node);
      const trial = ahead && node.trial(ahead);
      return trial && isFailure(filter.statusOn(trial)) ? trial : node;
    });
    const real = ({ index }: NodeInfo): NodeInfo => this.cluster.nodes[index] as NodeInfo;
    return [...everywhere, ...state.explain(asTheyFail).map((found) => ({ ...found, nodes: found.nodes.map(real) }))];
  }

  /** Several filters may lack the same kind. It is reported once, for the filter where it affects most nodes. */
  private unknownsOn(nodes: readonly NodeInfo[]): FilterReason[] {
    const open = nodes.filter((node) => this.patternOf(node).outcome === "unknown");
    const reasons = new Map<string, FilterReason>();
    for (const [position, { name, unknowns, state }] of this.filters.entries()) {
      const undecided = open.filter((node) => this.patternOf(node).undecided.includes(position));
      for (const reason of [...unknowns, ...(state.whyUnknown ?? [])]) {
        const key = JSON.stringify(reason);
        if (undecided.length > (reasons.get(key)?.nodes.length ?? 0))
          reasons.set(key, { filter: name, reason, nodes: undecided });
      }
    }
    return [...reasons.values()];
  }
}
