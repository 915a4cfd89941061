import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { domainOf, NO_DOMAIN } from "@/lib/cluster/topology";
import { namespaceOf } from "@/lib/k8s/kinds";
import { matchesSelector } from "@/lib/k8s/selectors";
import type { Pod, SpreadConstraint } from "@/lib/k8s/types/pod";
import { reasonWhere } from "../../explain";
import { type NodesReason, type SchedulerPlugin, undecidedEverywhere } from "../../plugin";
import { type Status, unresolvable, unschedulable } from "../../status";
import { unread } from "../../unknowns";
import { constraintsOf } from "./constraints";
import { countSpread, type SpreadCounts } from "./counts";
import { SPREAD_REASONS, type SpreadReason } from "./reasons";
import { scoreSpread } from "./score";

const SKEWED = unschedulable("node(s) didn't match pod topology spread constraints");
const KEY_MISSING = unresolvable("node(s) didn't match pod topology spread constraints (missing required label)");

/** For each hard constraint: count(the node's domain) + self − minimum ≤ maxSkew. */
export const podTopologySpread: SchedulerPlugin<"PodTopologySpread", SpreadReason> = {
  name: "PodTopologySpread",
  title: "Spread",
  reads: ["Pod", "Node", "ReplicaSet", "StatefulSet", "ReplicationController", "Service"],
  score: { weight: 2, title: "spread", of: scoreSpread },
  reasons: SPREAD_REASONS,
  preFilter(pod, cluster, args) {
    if (!pod.spec.topologySpreadConstraints && !args.PodTopologySpread) return undefined;
    const { constraints: hard, unknowns: unreadOwners } = constraintsOf(cluster, pod, args, "DoNotSchedule");
    if (hard.length === 0 || unreadOwners.length > 0) return undecidedEverywhere(unreadOwners);
    const keys = hard.map(({ topologyKey }) => topologyKey);
    const rules = hard.map((constraint) => new SkewRule(cluster, pod, constraint, keys));
    const unknowns = [...unread(cluster, ["Pod"], namespaceOf(pod)), ...unread(cluster, ["Node"])];
    const canCount = unknowns.length === 0;

    function filter(node: NodeInfo): Status {
      for (const rule of rules) {
        if (rule.lacksKey(node)) return KEY_MISSING;
        if (canCount && rule.isExceededOn(node)) return SKEWED;
      }
      return "pass";
    }

    const explain = (nodes: NodeInfo[]): NodesReason<SpreadReason>[] =>
      rules.flatMap((rule) => [
        ...reasonWhere(
          nodes,
          (node) => rule.lacksKey(node),
          () => ({ code: "spread-key-missing", constraint: rule.constraint }),
        ),
        ...reasonWhere(
          nodes,
          (node) => canCount && !rule.lacksKey(node) && rule.isExceededOn(node),
          (failing) => rule.skewReason(failing),
        ),
      ]);

    return { unknowns, filter, explain };
  },
};

class SkewRule {
  private readonly spread: SpreadCounts;
  private readonly self: number;
  private readonly tooFewDomains: boolean;
  private readonly minimum: number;
  private countsByValue: ReadonlyMap<string, number> | undefined;

  constructor(
    cluster: Cluster,
    private readonly pod: Pod,
    readonly constraint: SpreadConstraint,
    keys: string[],
  ) {
    this.spread = countSpread(cluster, pod, constraint, keys);
    this.self = Number(matchesSelector(this.spread.selector, pod.metadata.labels));
    this.tooFewDomains = this.spread.counted.length < (constraint.minDomains ?? 1);
    this.minimum = this.minimumWithout(NO_DOMAIN);
  }

  lacksKey(node: NodeInfo): boolean {
    return domainOf(this.spread.topology, node) === NO_DOMAIN;
  }

  isExceededOn(node: NodeInfo): boolean {
    const domain = domainOf(this.spread.topology, node);
    const shift = node.isTrial ? this.shiftOn(node) : 0;
    const count = (this.spread.counts[domain] ?? 0) + shift;
    const minimum = shift === 0 || this.tooFewDomains ? this.minimum : Math.min(count, this.minimumWithout(domain));
    return count + this.self - minimum > this.constraint.maxSkew;
  }

  skewReason(nodes: NodeInfo[]): SpreadReason {
    const { topology, counted, counts } = this.spread;
    const nameOf = (domain: number): string => topology.values[domain] ?? "";
    this.countsByValue ??= new Map(counted.map((domain) => [nameOf(domain), counts[domain] ?? 0]));
    const domains = new Set<number>();
    for (const node of nodes) domains.add(domainOf(topology, node));
    return {
      code: "spread-skew",
      constraint: this.constraint,
      counts: this.countsByValue,
      domains: [...domains].map(nameOf).sort(),
      minimum: this.minimum,
      tooFewDomains: this.tooFewDomains,
      selfMatches: this.self === 1,
    };
  }

  private minimumWithout(skipped: number): number {
    if (this.tooFewDomains) return 0;
    let minimum = Number.POSITIVE_INFINITY;
    for (const domain of this.spread.counted) {
      if (domain !== skipped) minimum = Math.min(minimum, this.spread.counts[domain] ?? 0);
    }
    return minimum;
  }

  /** When the scheduler adjusts a count for a trial, it includes terminating pods and empty selectors, unlike at first. */
  private shiftOn(node: NodeInfo): number {
    if (!this.spread.eligible[node.index]) return 0;
    let shift = 0;
    for (const { pod, sign } of node.changes) {
      const counts =
        namespaceOf(pod) === namespaceOf(this.pod) && matchesSelector(this.spread.selector, pod.metadata.labels);
      if (counts) shift += sign;
    }
    return shift;
  }
}
