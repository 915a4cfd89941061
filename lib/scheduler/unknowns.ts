import { groupBy, unique } from "@/lib/base/collections";
import { capitalise, code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Gap, GapCause } from "@/lib/cluster/coverage";
import type { FeatureGate } from "@/lib/k8s/features";
import { BUILT_IN_KINDS, isBuiltInKind, type KindKey } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { ReasonTable } from "./plugin";
import { TOPICS } from "./topics";

export type UnknownReason =
  | { code: "unread"; gap: Gap }
  /** A field, operator or CEL function that podfit does not model. */
  | { code: "unmodelled"; what: string };

export function isUnknown(reason: { code: string }): reason is UnknownReason {
  return reason.code === "unread" || reason.code === "unmodelled";
}

export function unmodelled(what: string): UnknownReason {
  return { code: "unmodelled", what };
}

/** An object has a field whose gate is off by default. The API server's must be on, and the scheduler's may be. */
export function gatedField(gate: FeatureGate, what: string): UnknownReason {
  return unmodelled(`${what} unless you give ${code(`--feature-gates ${gate}=true`)}`);
}

export function unknownScheduler({ spec: { schedulerName = "" } }: Pod): UnknownReason {
  return unmodelled(`the scheduler ${code(schedulerName)}`);
}

/** A reason for each of these kinds that was not read in full. */
export function unread(cluster: Cluster, kinds: readonly KindKey[], namespace?: string): UnknownReason[] {
  const unknowns: UnknownReason[] = [];
  for (const kind of kinds) {
    const gap = cluster.gap(kind, namespace);
    if (gap) unknowns.push({ code: "unread", gap });
  }
  return unknowns;
}

function unknownClause(reason: UnknownReason): string {
  return reason.code === "unmodelled"
    ? `podfit does not model ${reason.what}`
    : unreadClause(reason.gap.cause, [reason.gap]);
}

/** Kinds that are missing for the same cause are named together. */
export function unknownClauses(reasons: readonly UnknownReason[]): string[] {
  const gaps = reasons.flatMap((reason) => (reason.code === "unread" ? reason.gap : []));
  const unread = [...groupBy(gaps, ({ cause }) => cause)].map(([cause, alike]) => unreadClause(cause, alike));
  return [...unread, ...unique(reasons.filter(({ code }) => code === "unmodelled").map(unknownClause))];
}

function unreadClause(cause: GapCause, gaps: Gap[]): string {
  const plurals = unique(gaps.map(({ kind }) => (isBuiltInKind(kind) ? BUILT_IN_KINDS[kind].plural : kind)));
  const what = codes(plurals, cause === "forbidden" || cause === "absent" ? "or" : "and", plurals.length);
  return {
    forbidden: `you may not list ${what}`,
    absent: `the input holds no ${what}`,
    partial: `the input may hold only some of the ${what}`,
    arriving: `${what} have not arrived yet`,
    failed: `${what} could not be read`,
  }[cause];
}

export const UNKNOWN_REASONS: ReasonTable<UnknownReason> = {
  unread: {
    label: "not read",
    clause: (reason) => `cannot be judged, because ${unknownClause(reason)}`,
    topic: TOPICS.scheduler,
    meaning: (reason) =>
      `${capitalise(unknownClause(reason))}. The answer depends on them, so podfit calls it unknown and does not guess.`,
  },
  unmodelled: {
    label: "not modelled",
    clause: (reason) => `cannot be judged, because ${unknownClause(reason)}`,
    topic: TOPICS.scheduler,
    meaning: ({ what }) =>
      `podfit does not model ${what}. The answer depends on that, so podfit calls it unknown and does not guess.`,
  },
};
