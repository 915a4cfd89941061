import { judge } from "@/lib/engine/judge";
import { preempt } from "@/lib/engine/preemption";
import { compareText, ensure } from "@/lib/k8s/collections";
import { fullName } from "@/lib/k8s/kinds";
import { isTerminating } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import { shapeKey } from "@/lib/model/shape";
import { addNodes } from "./add-nodes";
import type { Change, ChangeKind, ChangeOf } from "./changes";
import { reconcileDaemonSets } from "./daemon-sets";
import { addLabel, addTaint, cordon, loseZone, removeLabel, removePool, removeTaint, uncordon } from "./node-changes";
import type { Effects, Move, Outcome, Seeker } from "./outcome";
import { MOST_SCORED, type Order, placeTogether, usesDefaultScheduler } from "./placement";
import { scale } from "./scale";

type Applier<Kind extends ChangeKind> = (cluster: Cluster, effects: Effects, change: ChangeOf<Kind>) => void;

const APPLIERS: { [Kind in ChangeKind]: Applier<Kind> } = {
  drain: cordon,
  cordon,
  uncordon,
  "lose-zone": loseZone,
  "remove-pool": removePool,
  taint: addTaint,
  untaint: removeTaint,
  label: addLabel,
  unlabel: removeLabel,
  "add-nodes": addNodes,
  replicas: scale,
};

const OTHER_ORDERS: Order[] = [{ reversed: true }, { contrary: true }];

/** A pod that is making room for itself by preemption is left to it: no change gets the credit or the blame. */
function roleOf(cluster: Cluster, pod: Pod): Seeker["role"] | "preempting" {
  const judgement = judge(cluster, pod);
  if (judgement.verdict === "fits") return "queued";
  return ["possible", "waiting"].includes(preempt(judgement).outcome) ? "preempting" : "pending";
}

/** The pods that the scheduler is trying already, oldest first. */
function waitingPods(cluster: Cluster): Seeker[] {
  const roles = new Map<string, ReturnType<typeof roleOf>>();
  return cluster
    .pendingPods()
    .filter(
      (pod) =>
        !pod.spec.nodeName && !pod.spec.schedulingGates?.length && !isTerminating(pod) && usesDefaultScheduler(pod),
    )
    .sort((a, b) => compareText(a.metadata.creationTimestamp ?? "", b.metadata.creationTimestamp ?? ""))
    .flatMap((pod) => {
      const role = ensure(roles, shapeKey(pod), () => roleOf(cluster, pod));
      return role === "preempting" ? [] : [{ role, pod }];
    });
}

function isNews({ role, verdict }: Move): boolean {
  return role === "pending" ? verdict === "fits" : role !== "queued";
}

function fateOf(moves: Move[]): string {
  return moves
    .filter(isNews)
    .map(({ pod, verdict }) => `${fullName(pod)} ${verdict}`)
    .sort()
    .join();
}

/** How the pods fare in other orders, or nothing if that would take too long to try. */
function otherFates(cluster: Cluster, effects: Effects): string[] | undefined {
  if (effects.seekers.size * cluster.nodes.length > MOST_SCORED) return undefined;
  const copy = (): Effects => ({ ...effects, seekers: new Map(effects.seekers), dropped: [] });
  return OTHER_ORDERS.map((order) => cluster.suppose(() => fateOf(placeTogether(cluster, copy(), order))));
}

/** Without a second try, order is taken to matter wherever some pods got a node and others like them did not. */
function isContested(moves: Move[], uncured: Move[]): boolean {
  const placed = moves.filter(({ node }) => node);
  return (
    placed.length > 0 &&
    (placed.length < moves.length || (uncured.length > 0 && placed.some(({ role }) => role === "pending")))
  );
}

/**
 * Makes the changes, and then places together every pod that needs a node. Call it inside `suppose`.
 * Only with `weighOrder` is `orderDependent` worked out, since that means placing them all again.
 */
export function applyChanges(cluster: Cluster, changes: readonly Change[], { weighOrder = false } = {}): Outcome {
  const waiting = cluster.memo(waitingPods, () => waitingPods(cluster));
  const seekers = new Map(waiting.map((seeker) => [fullName(seeker.pod), seeker]));
  const effects: Effects = { seekers, formerNodes: new Map(), dropped: [], notes: new Set() };
  for (const change of changes) (APPLIERS[change.kind] as Applier<ChangeKind>)(cluster, effects, change);
  reconcileDaemonSets(cluster, effects);

  const others = weighOrder ? otherFates(cluster, effects) : [];
  const all = placeTogether(cluster, effects);
  const moves = all.filter(isNews);
  const uncured = all.filter((move) => move.role === "pending" && !isNews(move));
  const orderDependent = others ? others.some((fate) => fate !== fateOf(moves)) : isContested(moves, uncured);
  const { formerNodes, dropped, notes } = effects;
  return { formerNodes, dropped, notes, moves, uncured, orderDependent };
}
