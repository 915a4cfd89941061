import { groupBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { messageOf } from "@/lib/base/errors";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Fix } from "@/lib/fix/fix";
import { lastingRef, patchTargetOf } from "@/lib/fix/plan/patch-target";
import { nameOf } from "@/lib/fix/plan/target";
import { fullName } from "@/lib/k8s/kinds";
import type { ReportWatcher } from "@/lib/report/report";
import type { Move } from "@/lib/simulate/changes/outcome";
import { blockedAlikeKey } from "./blocked-alike";
import { lostVolumeOf } from "./lost-volumes";
import { subjectOfMove } from "./unplaced";

/** Searches times nodes, since a search filters every node many times. */
const SEARCH_EFFORT = 3000;
const LEAST_SEARCHES = 12;

/** It changes a pool, and so helps whichever workload waits there. */
function isForPool({ target, backlog }: Fix): boolean {
  return backlog !== undefined || target.kind === "NodePool";
}

function retold(cluster: Cluster, fixes: Fix[], model: Move, move: Move): Fix[] {
  const [from, to] = [model, move].map((each) => lastingRef(patchTargetOf(cluster, subjectOfMove(cluster, each))));
  if (!from || !to) return [];
  return fixes.filter(isForPool).map((fix) => ({
    ...fix,
    workloads: fix.workloads && [to],
    request: fix.request?.replace(nameOf(from), () => nameOf(to)),
  }));
}

/**
 * The fixes of many pods, one of each workload. Pods that are blocked for the same reasons form a group, which shares
 * a search if that finds only plans for a whole backlog. The first of each group is searched before any second. Past
 * the budget, the rest get those fixes of the first that change a pool.
 */
export function sharedFixes(
  cluster: Cluster,
  moves: readonly Move[],
  search: (move: Move) => Fix[],
  progress?: ReportWatcher["progress"],
): { fixes: Map<Move, Fix[]>; warnings: string[] } {
  const fixes = new Map<Move, Fix[]>();
  const warnings: string[] = [];
  let searchesLeft = Math.max(LEAST_SEARCHES, Math.floor(SEARCH_EFFORT / cluster.nodes.length));
  let unsearched = 0;

  function find(move: Move, model?: Move): Fix[] {
    progress?.("fixes", { done: fixes.size, total: moves.length });
    if (lostVolumeOf(cluster, move)) return search(move);
    const known = (model && fixes.get(model)) ?? [];
    const isServed = known.length > 0 && known.every(({ backlog }) => backlog);
    if (isServed || searchesLeft === 0) {
      unsearched += Number(!isServed);
      return model ? retold(cluster, known, model, move) : [];
    }
    searchesLeft--;
    try {
      return search(move);
    } catch (error) {
      warnings.push(`The search for fixes failed for ${fullName(move.pod)}: ${messageOf(error)}`);
      return [];
    }
  }

  const groups = [...groupBy(moves, (move) => blockedAlikeKey(cluster, move) ?? move).values()] as [Move, ...Move[]][];
  for (const [first] of groups.toSorted((a, b) => b.length - a.length)) fixes.set(first, find(first));
  for (const [first, ...others] of groups) for (const move of others) fixes.set(move, find(move, first));
  if (unsearched > 0) {
    warnings.push(
      `The search for fixes ran out of its budget, so ${counted(unsearched, "workload")} may have fixes that are not shown. Name a namespace with \`-n\` to spend it there.`,
    );
  }
  return { fixes, warnings };
}
