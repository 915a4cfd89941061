import { ensure, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, isDaemonPod, subjectOf } from "@/lib/cluster/ownership";
import { shapeKey } from "@/lib/cluster/shape";
import type { Fix } from "@/lib/fix/fix";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { type ReportEntry, type ReportOptions, reportEntry } from "@/lib/report/report";
import type { Eviction, Move } from "@/lib/simulate/changes/outcome";
import { Demands } from "@/lib/simulate/demand";
import { blockedAlikeKey, copyEntryFor, mentionsWorkload } from "./blocked-alike";
import { lostVolumeOf } from "./lost-volumes";
import { sharedFixes } from "./shared-fixes";
import { subjectOfMove, whyUnplaced } from "./unplaced";
import { landing, losesLocalData, origin } from "./words";

export interface WhatIfEntry extends ReportEntry {
  whatIf: {
    role: "displaced" | "cured" | "added";
    /** For a displaced pod: the node that it leaves, why, and whether a controller makes it again. */
    from?: string;
    why?: Eviction["why"];
    afterSeconds?: number;
    recreated?: boolean;
    /** The earlier pod of its StatefulSet, which must be ready before this one is created. */
    waitsFor?: string;
    /** The drain deletes the data in its emptyDir. */
    losesLocalData?: boolean;
    /** The likeliest node. */
    to?: string;
  };
}

type Options = Pick<ReportOptions, "nodes" | "fixes" | "progress"> & { form?: "data" | "prose" };

function unplacedEntry(cluster: Cluster, move: Move, { nodes }: Options): ReportEntry {
  const entry = reportEntry(cluster, subjectOfMove(cluster, move), { nodes });
  const isPlainer =
    move.verdict === "unknown" || move.isHeld || entry.cause === "nodes-unwell" || lostVolumeOf(cluster, move);
  return { ...entry, kind: undefined, summary: isPlainer ? whyUnplaced(cluster, move) : entry.summary };
}

/** Past this many, a pod copies the entry of one that is blocked for the same reasons. */
const MOST_JUDGED_ALONE = 20;

function unplacedEntries(cluster: Cluster, moves: Move[], options: Options): Map<Move, ReportEntry> {
  const models = new Map<string | undefined, { pod: Pod; entry: ReportEntry }>();
  const entries = new Map<Move, ReportEntry>();
  for (const move of moves) {
    options.progress?.("verdicts", { done: entries.size, total: moves.length });
    const key = entries.size < MOST_JUDGED_ALONE ? undefined : blockedAlikeKey(cluster, move);
    const model = models.get(key);
    const entry = model
      ? copyEntryFor(cluster, model.entry, model.pod, move.pod)
      : unplacedEntry(cluster, move, options);
    if (key !== undefined && !model && !mentionsWorkload(entry)) models.set(key, { pod: move.pod, entry });
    entries.set(move, entry);
  }
  return entries;
}

/** With `isDetailed`, its pools tell where else it could go, given where the others went. */
function placedEntry(cluster: Cluster, { pod }: Move, { nodes }: Options, isDetailed: boolean): ReportEntry {
  const subject = subjectOf(cluster, cluster.get("Pod", pod.metadata.name, pod.metadata.namespace) ?? pod);
  const workload = subject.workload && { kind: subject.workload.kind, name: subject.workload.metadata.name };
  const details = isDetailed || nodes ? reportEntry(cluster, subject, { nodes }) : { pools: [], fixes: [] };
  const identity = { namespace: namespaceOf(pod), name: pod.metadata.name };
  return {
    ...identity,
    ...details,
    verdict: "fits",
    summary: "",
    state: "running",
    cause: "running",
    actor: "nobody",
    workload,
  };
}

/** Pods times nodes. Above it, a verdict per pool for each pod that moves would take seconds. */
const MOST_DETAILED = 300_000;

function ownerKey({ pod, isBare }: Move): string {
  return `${namespaceOf(pod)} ${isBare ? pod.metadata.name : controllerRef(pod)?.name}`;
}

/** For each move, the first of those with its key. */
function firstsOf(moves: Iterable<Move>, keyOf: (move: Move) => string): Map<Move, Move> {
  const firsts = new Map<string, Move>();
  return new Map([...moves].map((move) => [move, ensure(firsts, keyOf(move), () => move)]));
}

/** One entry for each move. Replicas with the same spec and verdict are judged once. */
export function entriesOf(
  cluster: Cluster,
  moves: Move[],
  options: Options,
  search: (move: Move) => Fix[],
): { pods: WhatIfEntry[]; warnings: string[] } {
  const demands = new Demands(cluster);
  // The pods of a StatefulSet each have a shape of their own, by their labels and the names of their claims.
  const likenessOf = (pod: Pod): string =>
    options.form === "prose" && controllerRef(pod)?.kind === "StatefulSet" ? demands.keyOf(pod) : shapeKey(pod);
  const judgedFor = firstsOf(
    moves,
    (move) => `${move.verdict} ${ownerKey(move)} ${move.waitsFor?.metadata.name ?? likenessOf(move.pod)}`,
  );
  const judged = unique(judgedFor.values()).filter(({ node }) => !node);
  const unplaced = unplacedEntries(cluster, judged, options);

  // The fix of one pod of a DaemonSet or a StatefulSet is one of the whole workload, unless it is about that pod's claim.
  const searchedFor = firstsOf(options.fixes ? unplaced.keys() : [], (move) => {
    const { cause } = unplaced.get(move) as ReportEntry;
    const { pod } = subjectOfMove(cluster, move);
    const isAgent = isDaemonPod(pod);
    const place = isAgent ? "" : /^(volume|claim)-/.test(cause) ? pod.metadata.name : demands.keyOf(pod);
    return `${ownerKey(move)} ${cause} ${place}`;
  });
  const { fixes, warnings } = sharedFixes(cluster, unique(searchedFor.values()), search, options.progress);

  const isDetailed = moves.length * cluster.nodes.length <= MOST_DETAILED;
  const placed = new Map<Move, ReportEntry>();
  const pods = moves.map((move): WhatIfEntry => {
    const { pod, role, left, node, verdict, isBare, waitsFor } = move;
    const first = judgedFor.get(move) as Move;
    const entry = unplaced.get(first) ?? ensure(placed, first, () => placedEntry(cluster, first, options, isDetailed));
    return {
      ...entry,
      name: pod.metadata.name,
      verdict,
      fixes: fixes.get(searchedFor.get(first) ?? first) ?? [],
      summary: node ? landing(cluster, [move]) : `${origin([move])}. ${entry.summary}`,
      whatIf: {
        role: role === "displaced" || role === "added" ? role : "cured",
        ...(left && { from: left.node, why: left.why, afterSeconds: left.afterSeconds, recreated: !isBare }),
        waitsFor: waitsFor?.metadata.name,
        losesLocalData: losesLocalData(move) || undefined,
        to: node,
      },
    };
  });
  return { pods, warnings };
}
