import { compareText, unique } from "@/lib/base/collections";
import { labelValue } from "@/lib/k8s/selectors";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { type ReasonOf, reasonLabel } from "@/lib/scheduler/reasons";

export interface SkewView {
  /** `note` says why the pod goes there or not. */
  domains: { name: string; pods: number; note: string }[];
  /** The most that a domain may hold: the lowest count plus `maxSkew`. */
  limit: number;
  /** 1, or 0 for a pod that its own constraint does not count. */
  adds: number;
  hidden: number;
}

const MOST_DOMAINS = 8;

/** A domain under the limit is where the pod should go, so what keeps it out of there is the real cause. */
function obstacleIn(filterResult: FilterResult, key: string, domain: string): string {
  const nodes = filterResult.cluster.nodes.filter(({ labels }) => labelValue(labels, key) === domain);
  if (nodes.some((node) => filterResult.outcome(node) === "pass")) return "open";
  const labels = unique(filterResult.reasonsOn(nodes).map(({ reason }) => reasonLabel(reason)));
  return `closed: ${labels.slice(0, 2).join(", ")}`;
}

export function skewView(filterResult: FilterResult, reason: ReasonOf<"spread-skew">): SkewView {
  const { maxSkew, topologyKey } = reason.constraint;
  const limit = reason.minimum + maxSkew;
  const adds = Number(reason.selfMatches);
  const all = [...reason.counts].sort(([a, inA], [b, inB]) => inA - inB || compareText(a, b));
  const shown = all.length > MOST_DOMAINS ? [...all.slice(0, MOST_DOMAINS / 2), ...all.slice(-MOST_DOMAINS / 2)] : all;
  const domains = shown.map(([name, pods]) => ({
    name,
    pods,
    note: pods + adds > limit ? "no more allowed" : obstacleIn(filterResult, topologyKey, name),
  }));
  return { domains, limit, adds, hidden: all.length - shown.length };
}
