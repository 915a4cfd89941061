import { type Judgement, judge, withJudgement } from "@/lib/engine/judge";
import { scoreNodes } from "@/lib/engine/scoring";
import { maxBy, sumBy, unique } from "@/lib/k8s/collections";
import { counted } from "@/lib/k8s/english";
import { boundTo } from "@/lib/k8s/pods";
import { hasLabels, ZONE_LABEL } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { code, codes } from "@/lib/report/words/phrases";
import { admit } from "@/lib/simulate/admission";
import { controllerPod } from "@/lib/simulate/controller-pods";
import type { Goal, Played, Run } from "./lesson";

/** The pod that speaks for a workload: the one that is stuck, or else the last to be placed. */
export function podOf(cluster: Cluster, { workload, rollout }: Run): Pod {
  return rollout.stuck?.pod ?? rollout.placed.at(-1)?.pod ?? admit(cluster, controllerPod(workload, "new", 0)).pod;
}

function isComplete({ rollout }: Run): boolean {
  return !rollout.stuck && rollout.placed.length > 0;
}

function runsOf({ runs }: Played, name = ""): Run[] {
  return runs.filter(({ workload }) => workload.metadata.name.startsWith(name));
}

/** A goal that every workload of this name must meet, as judged by its pod. */
export function eachPod(
  text: string,
  shortfall: (judgement: Judgement, run: Run) => string | undefined,
  name?: string,
): Goal {
  return {
    text,
    shortfall(played) {
      const { cluster } = played;
      const runs = runsOf(played, name);
      if (runs.length === 0) return "There is no such pod.";
      return runs
        .map((run) => withJudgement(cluster, podOf(cluster, run), (each) => shortfall(each, run)))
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

function names(nodes: NodeState[]): string {
  return codes(nodes.map(({ name }) => name));
}

/** Where a pod may ever run, whatever is there now and wherever it happened to land. */
export function confinedTo(text: string, wanted: Labels[], name?: string): Goal {
  const shortfall = (judgement: Judgement): string | undefined => {
    const { nodes } = judgement.cluster;
    const isWanted = ({ labels }: NodeState): boolean => wanted.some((some) => hasLabels(some, labels));
    const isOpen = (node: NodeState): boolean =>
      (["TaintToleration", "NodeAffinity", "NodeName"] as const).every((filter) => !judgement.fails(node, filter));
    const strays = nodes.filter((node) => isOpen(node) && !isWanted(node));
    const closed = nodes.filter((node) => !isOpen(node) && isWanted(node));
    if (strays.length > 0) return `Nothing keeps it off ${names(strays)}.`;
    return closed.length > 0 ? `It is shut out of ${names(closed)}.` : undefined;
  };
  return eachPod(text, shortfall, name);
}

/** The nodes of a workload's other replicas, were the judged one to be placed again. */
function siblingNodes({ pod }: Judgement, { rollout }: Run): NodeState[] {
  return rollout.placed.filter((each) => each.pod.metadata.name !== pod.metadata.name).map(({ node }) => node);
}

function isBarred(judgement: Judgement, node: NodeState): boolean {
  return judgement.fails(node, "InterPodAffinity") || judgement.fails(node, "PodTopologySpread");
}

const ONCE_RUNNING = "This is checked once they all run.";

/** With `preferred`, a rule that only lowers the score of a sibling's node is enough. */
export function keptApart(text: string, strength: "required" | "preferred", name?: string): Goal {
  const shortfall = (judgement: Judgement, run: Run): string | undefined => {
    if (!isComplete(run)) return ONCE_RUNNING;
    const scores = strength === "preferred" ? scoreNodes(judgement) : [];
    const best = Math.max(...scores.map(({ parts }) => parts.InterPodAffinity ?? 0));
    const isShunned = (node: NodeState): boolean =>
      scores.some((score) => score.node.name === node.name && (score.parts.InterPodAffinity ?? 0) < best);
    const open = siblingNodes(judgement, run).filter((node) => !isBarred(judgement, node) && !isShunned(node));
    return open.length > 0 ? `Nothing stops a second replica from landing on ${names(unique(open))}.` : undefined;
  };
  return eachPod(text, shortfall, name);
}

/** The scheduler must refuse a replica that would put its zone two ahead of another. */
export function evenOverZones(text: string): Goal {
  const zoneOf = ({ labels }: NodeState): string => labels[ZONE_LABEL] ?? "";
  const shortfall = (judgement: Judgement, run: Run): string | undefined => {
    if (!isComplete(run)) return ONCE_RUNNING;
    const { cluster, pod } = judgement;
    const zones = siblingNodes(judgement, run).map(zoneOf);
    if (unique(zones).length < 2) return "They are all in one zone.";
    const crowd = (node: NodeState): number => zones.filter((zone) => zone === zoneOf(node)).length;
    const fullest = maxBy(siblingNodes(judgement, run), crowd);
    if (!fullest) return undefined;
    const isEven = siblingNodes(judgement, run).every((node) => crowd(node) === crowd(fullest));
    const piles = cluster.suppose(() => {
      // While the zones are level any may take one, so it is the one after that which must be refused.
      if (isEven) cluster.put(boundTo({ ...pod, metadata: { ...pod.metadata, name: "extra" } }, fullest.name));
      return judge(cluster, pod).feasible.some((node) => zoneOf(node) === zoneOf(fullest));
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
      return runs.every((run) => judge(cluster, next(run)).verdict === "fits")
        ? undefined
        : "The next one would be Pending.";
    },
  };
}
