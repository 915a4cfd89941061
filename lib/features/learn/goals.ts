import { maxBy, sumBy, unique } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { boundTo } from "@/lib/k8s/pods";
import { hasLabels, ZONE_LABEL } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters, withFilterResult } from "@/lib/scheduler/run-filters";
import { scoreNodes } from "@/lib/scheduler/scoring";
import { admit } from "@/lib/simulate/admission/admit";
import { controllerPod } from "@/lib/simulate/controllers/desired-pods";
import type { Goal, Played, Run } from "./lesson";

/** The pod that represents a workload: the one that is stuck, or else the last to be placed. */
export function podOf(cluster: Cluster, { workload, rollout }: Run): Pod {
  return rollout.stalled?.pod ?? rollout.placed.at(-1)?.pod ?? admit(cluster, controllerPod(workload, "new", 0)).pod;
}

function isComplete({ rollout }: Run): boolean {
  return !rollout.stalled && rollout.placed.length > 0;
}

function runsOf({ runs }: Played, name = ""): Run[] {
  return runs.filter(({ workload }) => workload.metadata.name.startsWith(name));
}

/** A goal that every workload of this name must meet, as judged by its pod. */
export function eachPod(
  text: string,
  shortfall: (filterResult: FilterResult, run: Run) => string | undefined,
  name?: string,
): Goal {
  return {
    text,
    shortfall(played) {
      const { cluster } = played;
      const runs = runsOf(played, name);
      if (runs.length === 0) return "There is no such pod.";
      return runs
        .map((run) => withFilterResult(cluster, podOf(cluster, run), (each) => shortfall(each, run)))
        .find(Boolean);
    },
  };
}

export function running(text: string, wanted: number, name?: string): Goal {
  return {
    text,
    shortfall(played) {
      const runs = runsOf(played, name);
      const asked = sumBy(runs, ({ rollout }) => rollout.replicas);
      const placed = sumBy(runs, ({ rollout }) => rollout.placed.length);
      if (asked < wanted)
        return `Only ${counted(asked, "pod")} asked for. Nothing is Pending then, but the work is not done.`;
      return placed < asked ? `${placed} of ${asked} so far.` : undefined;
    },
  };
}

function names(nodes: NodeInfo[]): string {
  return codes(nodes.map(({ name }) => name));
}

/** Where a pod may ever run, whatever is there now and wherever it happened to land. */
export function confinedTo(text: string, wanted: Labels[], name?: string): Goal {
  const shortfall = (filterResult: FilterResult): string | undefined => {
    const { nodes } = filterResult.cluster;
    const isWanted = ({ labels }: NodeInfo): boolean => wanted.some((some) => hasLabels(some, labels));
    const isOpen = (node: NodeInfo): boolean =>
      (["TaintToleration", "NodeAffinity", "NodeName"] as const).every((filter) => !filterResult.fails(node, filter));
    const strays = nodes.filter((node) => isOpen(node) && !isWanted(node));
    const closed = nodes.filter((node) => !isOpen(node) && isWanted(node));
    if (strays.length > 0) return `Nothing keeps it off ${names(strays)}.`;
    return closed.length > 0 ? `It is shut out of ${names(closed)}.` : undefined;
  };
  return eachPod(text, shortfall, name);
}

/** The nodes of a workload's other replicas, were the judged one to be placed again. */
function siblingNodes({ pod }: FilterResult, { rollout }: Run): NodeInfo[] {
  return rollout.placed.filter((each) => each.pod.metadata.name !== pod.metadata.name).map(({ node }) => node);
}

function isBarred(filterResult: FilterResult, node: NodeInfo): boolean {
  return filterResult.fails(node, "InterPodAffinity") || filterResult.fails(node, "PodTopologySpread");
}

const ONCE_RUNNING = "This is checked once they all run.";

/** With `preferred`, a rule that only lowers the score of a sibling's node is enough. */
export function keptApart(text: string, strength: "required" | "preferred", name?: string): Goal {
  const shortfall = (filterResult: FilterResult, run: Run): string | undefined => {
    if (!isComplete(run)) return ONCE_RUNNING;
    const scores = strength === "preferred" ? scoreNodes(filterResult) : [];
    const best = Math.max(...scores.map(({ parts }) => parts.InterPodAffinity ?? 0));
    const isShunned = (node: NodeInfo): boolean =>
      scores.some((score) => score.node.name === node.name && (score.parts.InterPodAffinity ?? 0) < best);
    const open = siblingNodes(filterResult, run).filter((node) => !isBarred(filterResult, node) && !isShunned(node));
    return open.length > 0 ? `Nothing stops a second replica from landing on ${names(unique(open))}.` : undefined;
  };
  return eachPod(text, shortfall, name);
}

/** The scheduler must refuse a replica that would put its zone two ahead of another. */
export function evenOverZones(text: string): Goal {
  const zoneOf = ({ labels }: NodeInfo): string => labels[ZONE_LABEL] ?? "";
  const shortfall = (filterResult: FilterResult, run: Run): string | undefined => {
    if (!isComplete(run)) return ONCE_RUNNING;
    const { cluster, pod } = filterResult;
    const siblings = siblingNodes(filterResult, run);
    const zones = siblings.map(zoneOf);
    if (unique(zones).length < 2) return "They are all in one zone.";
    const crowd = (node: NodeInfo): number => zones.filter((zone) => zone === zoneOf(node)).length;
    const fullest = maxBy(siblings, crowd);
    if (!fullest) return undefined;
    const isEven = siblings.every((node) => crowd(node) === crowd(fullest));
    const piles = cluster.suppose((cluster) => {
      // While the zones are level any may take one, so it is the one after that which must be refused.
      if (isEven) cluster.assume(boundTo({ ...pod, metadata: { ...pod.metadata, name: "extra" } }, fullest.name));
      return runFilters(cluster, pod).feasible.some((node) => zoneOf(node) === zoneOf(fullest));
    });
    return piles ? `Nothing stops them from piling up in zone ${code(zoneOf(fullest))}.` : undefined;
  };
  return eachPod(text, shortfall);
}

export function roomToGrow(text: string): Goal {
  return {
    text,
    shortfall({ cluster, runs }) {
      if (!runs.every(isComplete)) return ONCE_RUNNING;
      const next = ({ workload, rollout }: Run): Pod =>
        admit(cluster, controllerPod(workload, "new", rollout.replicas)).pod;
      return runs.every((run) => runFilters(cluster, next(run)).verdict === "fits")
        ? undefined
        : "The next one would be Pending.";
    },
  };
}
