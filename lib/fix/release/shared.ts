import { groupBy, maxBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { isSameJson } from "@/lib/base/json-tree";
import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Subject } from "@/lib/cluster/subject";
import { diagnose } from "@/lib/diagnose/diagnose";
import type { ReleaseRef } from "@/lib/k8s/readers/helm-release";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import type { Fix } from "../fix";
import { ownershipOf } from "../owners/ownership";
import { withSpec } from "../plan/spec-edits";
import { nameOf } from "../plan/target";
import { renderFix } from "../render/render";
import { aimFor } from "./aim";
import { isStuck } from "./hooks";
import { isAgent, liveMembers, type Member, releaseAbove, releaseName } from "./members";
import { releasePlans } from "./plan";
import type { ReleaseRequest } from "./request";
import { type Move, playTogether } from "./together";

/** Blocked workloads of one release that a move to one pool cures. */
interface SharedMove extends ReleaseRequest {
  blocked: string[];
  /** If nothing says which pool is meant: the others that would do. */
  otherPools?: string[];
}

/** The causes that a toleration and a selector cure. */
export const PLACEMENT_CAUSES: ReadonlySet<string> = new Set([
  "untolerated",
  "near-miss",
  "label-nowhere",
  "labels-conflict",
  "other-pools",
]);
const MOST_POOLS_TRIED = 8;

/** A pin may replace the choice of a pool. To drop any other requirement is a decision for each workload's own fix. */
function keepsRequirements({ member, aim: { spec: after } }: Move): boolean {
  const before = member.target.before.template.spec;
  const isKept = Object.keys(before.nodeSelector ?? {}).every((key) => after.nodeSelector?.[key] !== undefined);
  return isKept && (isSameJson(before.affinity, after.affinity) || !before.affinity?.nodeAffinity);
}

function fitsTogether(cluster: Cluster, members: Member[], pool: Pool): boolean {
  const moves = members.map((member) => {
    const aim = aimFor(cluster, member, pool);
    return { member, aim, after: withSpec(member.target.before, aim.spec) };
  });
  return moves.every(keepsRequirements) && [...playTogether(cluster, moves).values()].every(({ stall }) => !stall);
}

function findSharedMove(cluster: Cluster, release: ReleaseRef): SharedMove | undefined {
  const members = liveMembers(cluster, release);
  const waiting = members.filter((member) => member.target.subject.state === "pending" && !isAgent(member));
  if (waiting.length < 2 && !waiting.some(isStuck)) return undefined;
  const diagnosed = waiting.flatMap((member) => {
    const { subject } = member.target;
    const { cause, pool, poolIsGuess } = withFilterResult(cluster, subject.pod, (result) => diagnose(subject, result));
    return PLACEMENT_CAUSES.has(cause.code) ? { member, cause: cause.code, pool, poolIsGuess } : [];
  });
  const groups = groupBy(diagnosed, ({ cause, pool, poolIsGuess }) => `${cause} ${poolIsGuess ? "" : pool}`).values();
  const group = maxBy(groups, ({ length }) => length) ?? [];
  const [blocked, [first]] = [group.map(({ member }) => member), group];
  if (!first || (blocked.length < 2 && !blocked.some(isStuck))) return undefined;
  const isLikeliest = ({ name }: Pool): number => Number(name === first.pool);
  const candidates = cluster.pools
    .filter((pool) => first.poolIsGuess || isLikeliest(pool))
    .sort((a, b) => isLikeliest(b) - isLikeliest(a));
  const [pool, ...others] = candidates
    .slice(0, MOST_POOLS_TRIED)
    .filter((each) => fitsTogether(cluster, blocked, each))
    .map(({ name }) => name);
  const staying = members.filter(
    (member) => member.target.pods.length > 0 && !isAgent(member) && member.hook.length === 0,
  );
  const names = (some: Member[]): string[] => some.map(({ ref }) => nameOf(ref));
  const stays = names(staying).filter((name) => !names(blocked).includes(name));
  return pool === undefined
    ? undefined
    : { release, pool, stays, blocked: names(blocked), otherPools: first.poolIsGuess ? others : undefined };
}

/** The move that cures this pod and others of its release at once, or that frees a release from a stuck hook. */
export function sharedMoveFor(cluster: Cluster, subject: Subject): SharedMove | undefined {
  if (subject.state !== "pending") return undefined;
  const ownership = ownershipOf(cluster, subject);
  const release = releaseAbove(ownership);
  const move =
    release && cluster.memo(`shared move of ${releaseName(release)}`, () => [findSharedMove(cluster, release)])[0];
  return move?.blocked.includes(nameOf(ownership.top)) ? move : undefined;
}

function sharedFix(cluster: Cluster, move: SharedMove): Fix[] {
  const [plan] = releasePlans(cluster, move);
  const fails = plan.release?.workloads.some(
    (each) => move.blocked.includes(nameOf(each)) && /^(stalls|unmoved)$/.test(each.result),
  );
  if (plan.format === "none" || fails) return [];
  const pin = code(`podfit pin --release ${releaseName(move.release)} --pool POOL`);
  const choice = `Nothing says which pool this release belongs on. It would also fit on ${listed(move.otherPools ?? [], "or")}: choose one with ${pin}.`;
  return [renderFix(move.otherPools?.length ? { ...plan, alsoNeeds: [choice, ...plan.alsoNeeds] } : plan, cluster)];
}

/** A pod's fixes, after the one for its whole release if it has one. */
export function withReleaseFix(cluster: Cluster, subject: Subject, fixes: Fix[]): Fix[] {
  const move = sharedMoveFor(cluster, subject);
  return move
    ? [...cluster.memo(`shared fix of ${releaseName(move.release)}`, () => sharedFix(cluster, move)), ...fixes]
    : fixes;
}
