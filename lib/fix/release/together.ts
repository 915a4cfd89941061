import { unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { isKind, refOf } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import { obstacleName } from "@/lib/scheduler/reasons";
import { runFilters } from "@/lib/scheduler/run-filters";
import { targetNodeName } from "@/lib/simulate/controllers/daemon-pods";
import { deletePod } from "@/lib/simulate/lifecycle";
import { createClaim } from "@/lib/simulate/volumes";
import { whyPoolRefuses } from "../advice/unfitting";
import type { Placement } from "../plan/placement";
import { playPlacement } from "../search/play";
import type { StalledRollout } from "../search/remedy";
import { type FinishedRollout, tryPlacement } from "../search/trial";
import type { Aim } from "./aim";
import { futureMember, isAgent, type Member } from "./members";

/** What the new values make of a member. */
export interface Move {
  member: Member;
  aim: Aim;
  after: Placement;
}

export interface Landing {
  outcome?: FinishedRollout;
  /** Why not every replica finds a node. */
  stall?: string;
}

function whyStalled(stalled: StalledRollout, { member, aim }: Move): string {
  if (aim.pool && !isAgent(member)) return whyPoolRefuses(stalled, aim.pool);
  const { cluster, pod, refusals } = stalled;
  if (refusals.length > 0) return "Admission refuses its new pods.";
  const node = cluster.node(targetNodeName(pod) ?? "");
  if (!node) return "It has no node to run on.";
  const obstacles = runFilters(cluster, pod)
    .reasonsOn([node])
    .map(({ reason }) => obstacleName(reason));
  return `Its pod does not fit on node ${node.name}, because of ${listed(unique(obstacles))}.`;
}

function attempt(cluster: Cluster, move: Move): Landing {
  const { member, aim, after } = move;
  // An agent for a kind of node that the cluster lacks has nothing to place.
  if (isAgent(member) && aim.nodes.length === 0) return {};
  const { subject } = member.target;
  const { target } =
    member.isLive && member.hook.length > 0 ? futureMember(cluster, subject.workload ?? subject.pod) : member;
  const { outcome, stalled } = tryPlacement(cluster, target, after, undefined, (stuck) => whyStalled(stuck, move));
  return { outcome, stall: stalled };
}

function createMissing(cluster: Hypothesis, objects: KubeObject[]): void {
  const missing = objects.filter(({ kind, metadata }) => !cluster.get(kind, metadata.name, metadata.namespace));
  for (const object of missing) if (!isKind(object, "PersistentVolumeClaim")) cluster.assume(object);
  for (const object of missing) if (isKind(object, "PersistentVolumeClaim")) createClaim(cluster, object);
}

/**
 * Simulates a release's upgrade: the hooks that run first, every workload with those before it in place, and then the
 * other hooks. `supporting` are the claims and classes that the chart makes.
 */
export function playTogether(cluster: Cluster, moves: Move[], supporting: KubeObject[] = []): Map<Move, Landing> {
  return cluster.suppose((cluster) => {
    const landings = new Map<Move, Landing>();
    const hooks = moves.filter(({ member }) => member.hook.length > 0);
    for (const { pods, workload } of hooks.map(({ member }) => member.target)) {
      for (const pod of pods) deletePod(cluster, pod);
      if (workload) cluster.assumeGone(refOf(workload));
    }
    createMissing(cluster, supporting);
    const early = hooks.filter(({ member }) => member.hook.some((event) => /^pre-(install|upgrade)$/.test(event)));
    for (const move of early) landings.set(move, attempt(cluster, move));
    // An agent has only one node to choose from, so it goes first. One that stalls may fit once the others have moved.
    let left = moves
      .filter((move) => !hooks.includes(move))
      .sort((a, b) => Number(isAgent(b.member)) - Number(isAgent(a.member)));
    for (let before = Number.POSITIVE_INFINITY; left.length < before; ) {
      before = left.length;
      left = left.filter((move) => {
        const landing = attempt(cluster, move);
        landings.set(move, landing);
        if (landing.outcome) playPlacement(cluster, move.member.target, move.after);
        return landing.stall !== undefined;
      });
    }
    for (const move of hooks) if (!early.includes(move)) landings.set(move, attempt(cluster, move));
    return landings;
  });
}
