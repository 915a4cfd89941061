import { ensure } from "@/lib/base/collections";
import { capitalise, code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { rowOfPod } from "@/lib/features/matrix/row-id";
import { lostVolumeOf } from "@/lib/features/whatif/lost-volumes";
import { subjectOfMove, whyNoNode, whyUnplaced } from "@/lib/features/whatif/unplaced";
import { describeJobFailure } from "@/lib/features/whatif/words";
import { usesStorage } from "@/lib/k8s/claims";
import { isPending } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import type { ChangeResult, Move } from "@/lib/simulate/changes/outcome";
import { Demands } from "@/lib/simulate/demand";
import { searchNodes } from "@/lib/simulate/node-search";
import { scaleUpsFor } from "./scale-up";

/** What some changes cost one workload. */
export interface Toll {
  /** Running pods that leave their node. */
  displaced: number;
  /** Running pods that it is sure to lack afterwards. */
  lost: number;
  /** Its pods that find no node, or that nothing makes again. */
  failed: Move[];
  unknown: Move[];
  /** Its pods that stay on a lost node. */
  staying: Pod[];
}

/** By row id. It costs only as much as the changes moved. DaemonSets are left out, as their pods belong to a node. */
export function tollsOf(
  cluster: Cluster,
  { moves, dropped }: ChangeResult,
  staying: readonly Pod[],
): Map<string, Toll> {
  const tolls = new Map<string, Toll>();
  const tollOf = (pod: Pod): Toll =>
    ensure(tolls, rowOfPod(cluster, pod), () => ({ displaced: 0, lost: 0, failed: [], unknown: [], staying: [] }));
  for (const move of moves) {
    if (isDaemonPod(move.pod)) continue;
    const toll = tollOf(move.pod);
    const ran = Number(move.left !== undefined && !isPending(move.left.pod));
    const fate = move.isBare ? "blocked" : move.verdict;
    toll.displaced += ran;
    toll.lost += ran - Number(fate !== "blocked" && (ran > 0 || move.role === "pending"));
    if (ran > 0 && fate !== "fits") toll[fate === "blocked" ? "failed" : "unknown"].push(move);
  }
  for (const pod of dropped) if (!isDaemonPod(pod) && !isPending(pod)) tollOf(pod).lost++;
  for (const pod of staying) {
    if (isPending(pod)) continue;
    tollOf(pod).lost++;
    tollOf(pod).staying.push(pod);
  }
  return tolls;
}

/** The rows whose lost pods would all run again once an autoscaler has added nodes, each with the pool that grows. */
export function recoveries(cluster: Cluster, tolls: ReadonlyMap<string, Toll>): Map<string, string> {
  const hopeful = [...tolls].filter(
    ([, { lost, failed, staying }]) =>
      lost > 0 && failed.length > 0 && staying.length === 0 && !failed.some((move) => move.isBare || move.isRefused),
  );
  const unplaced = new Map(
    hopeful.map(([row, { failed }]) => [
      row,
      failed.map((move) => ({ pod: subjectOfMove(cluster, move).pod, from: move.left?.node })),
    ]),
  );
  const pools = scaleUpsFor(cluster, [...unplaced.values()].flat());
  return new Map(
    [...unplaced].flatMap(([row, pods]) => {
      const [first, ...rest] = pods.map(({ pod }) => pools.get(pod));
      return first && !rest.includes(undefined) ? [[row, first]] : [];
    }),
  );
}

/** Past this many diagnoses of one failure, workloads whose demand no node meets share one. */
const MOST_DIAGNOSED = 20;

function sharedWhyNoNode(cluster: Cluster, move: Move): string {
  const told = cluster.cache(sharedWhyNoNode, () => ({ count: 0, byDemand: new Map<string, string | undefined>() }));
  const { pod } = move;
  const ofDemand = (): string | undefined => {
    const affinity = { nodeAffinity: pod.spec.affinity?.nodeAffinity };
    const anyone: Pod = {
      ...pod,
      metadata: { name: "anyone", namespace: pod.metadata.namespace },
      spec: { ...pod.spec, affinity, topologySpreadConstraints: undefined },
    };
    const { refusesDemand } = searchNodes(new SchedulingCycle(cluster, anyone));
    return refusesDemand ? whyNoNode(cluster, { state: "pending", pod: anyone }) : undefined;
  };
  const mayShare = ++told.count > MOST_DIAGNOSED && !move.isRefused && !usesStorage(pod.spec);
  const shared = mayShare && ensure(told.byDemand, new Demands(cluster).keyOf(pod), ofDemand);
  return shared || whyNoNode(cluster, subjectOfMove(cluster, move));
}

/** Why the lost pods do not come back. */
export function whyLost(cluster: Cluster, { failed, staying }: Toll): string {
  const move = failed.find(({ isHeld }) => !isHeld) ?? failed[0];
  if (!move) {
    return staying.length > 0 ? "It tolerates an unreachable node for ever, so its pod there is never replaced." : "";
  }
  if (move.jobFailure) return `${capitalise(describeJobFailure(move.jobFailure))}.`;
  if (move.isBare) return "No controller makes the pod again.";
  const { left } = move;
  const pushed = left?.why === "preempted" ? `A pod of higher priority takes its place on ${code(left.node)}. ` : "";
  const held = failed.filter(({ isHeld }) => isHeld);
  const behind = !move.isHeld && held.length > 0 ? " Under `OrderedReady`, the pods after it are not created." : "";
  const isPlain = move.isHeld || lostVolumeOf(cluster, move);
  return pushed + (isPlain ? whyUnplaced(cluster, move) : sharedWhyNoNode(cluster, move)) + behind;
}
