import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { failedDiagnosis } from "@/lib/diagnose/diagnose";
import { poolsOfPods } from "@/lib/features/pools-of-pods";
import { replicasOf } from "@/lib/k8s/workloads";
import { summaryParts } from "@/lib/report/words/summary";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { reasonLabel } from "@/lib/scheduler/reasons";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { isUnknown } from "@/lib/scheduler/unknowns";
import { type Case, casesOf } from "./cases";
import { type Caveat, coverageCaveat, reachCaveat } from "./caveats";
import { type Cell, type Cells, judgeCells, unknownCells } from "./cells";
import type { Column } from "./columns";
import { daemonCells } from "./daemon-row";
import { type CaseFilter, calmState, matchesCase } from "./filter";
import { caseId } from "./listing";
import { reachOf, withReach } from "./replicas";
import type { RowName } from "./row-id";
import { calmSubjects, waitingSince } from "./rows";
import type { RowState } from "./states";
import type { IndexedWorkload } from "./workload-index";

export interface RowView extends RowName {
  id: string;
  /** The id to select, which opens the cause that this row speaks of. */
  target: string;
  state: RowState;
  /** How many of the workload's pods run, and how many it wants. */
  running: number;
  wanted: number;
  /** When the oldest of the waiting pods was created. */
  since?: string;
  /** The cause in a few words. */
  cause?: Case["cause"];
  summary: string;
  /** Why a workload that runs is still not simply fine. */
  caveat?: Caveat;
  /** Every cause that the workload has, if more than one. */
  causes: { target: string; title: string; pods: number }[];
  /** What is in the way on every node alike. */
  everywhere: string[];
  /** No node takes its pods and no pool stands out, so the cell of every pool is highlighted. */
  isClosedEverywhere: boolean;
  cells: Cells;
}

type Judged = Pick<RowView, "summary" | "caveat" | "everywhere" | "cells">;

function calmSummary(cluster: Cluster, { running, namespace }: IndexedWorkload): string {
  if (running.length === 0) return cluster.gap("Pod", namespace) ? "Its pods were not read." : "Has no pods now.";
  const pools = unique(poolsOfPods(cluster, running).map(({ name }) => `\`${name}\``)).sort();
  if (pools.length === 0) return "Runs on nodes that were not read.";
  return `Runs on ${pools.length > 3 ? `${pools.length} pools` : pools.join(", ")}.`;
}

function judgeRow(
  cluster: Cluster,
  entry: IndexedWorkload,
  subject: Subject,
  lead: Case | undefined,
  columns: Column[],
): Judged {
  const { workload, running } = entry;
  const summary = lead?.summary ?? calmSummary(cluster, entry);
  const describe = (filterResult: FilterResult): Judged => {
    const definite = filterResult.everywhere.filter(({ reason }) => !isUnknown(reason));
    return {
      summary,
      everywhere: subject.state === "pending" ? unique(definite.map(({ reason }) => reasonLabel(reason))) : [],
      cells: judgeCells(filterResult, columns, running, lead?.pool, lead?.poolIsGuess),
    };
  };
  try {
    if (workload?.kind === "DaemonSet") {
      const cells = daemonCells(cluster, entry, workload, subject.pod, columns);
      return { summary, everywhere: [], cells, caveat: lead ? undefined : coverageCaveat(cluster, workload, running) };
    }
    const judged = withFilterResult(cluster, subject.pod, describe);
    if (subject.state !== "running") return judged;
    const reach = reachOf(cluster, running);
    return { ...judged, cells: withReach(judged.cells, columns, reach), caveat: reachCaveat(reach, running.length) };
  } catch (error) {
    const { cause } = summaryParts(failedDiagnosis(subject, error));
    return { summary: cause, everywhere: [], cells: unknownCells(columns) };
  }
}

function hasNoWayOut(cells: Cells): boolean {
  const closest = cells.find(([, { isGuess }]) => isGuess)?.[1];
  const isAsClose = ({ kinds }: Cell): boolean => !closest || kinds.join() === closest.kinds.join();
  return cells.every(([, cell]) => !cell.meant && isAsClose(cell) && !cell.waiting && cell.state === "never");
}

/** One subject stands for all the pods that were never created, so the workload's own count is asked too. */
function wantedPods({ running, troubled, workload }: IndexedWorkload): number {
  const replicas = workload && /^(Deployment|StatefulSet|Job)$/.test(workload.kind) ? replicasOf(workload) : 0;
  const isShort = troubled.some(({ state }) => state === "not-created");
  return Math.max(running.length + troubled.length, isShort ? (replicas ?? 0) : 0);
}

/** A row shows the cause that the filter asks for. Once that is gone, it shows the workload's present state. */
export function rowView(
  cluster: Cluster,
  entry: IndexedWorkload,
  filter: CaseFilter,
  columns: Column[],
  asked: Column[],
): RowView | undefined {
  const cases = casesOf(cluster, entry);
  const lead = cases.find((one) => matchesCase(one, filter)) ?? cases[0];
  const subject = lead?.subject ?? calmSubjects(cluster, entry)[0];
  if (!subject) return undefined;
  const { id, kind, namespace, name } = entry;
  const causes = cases.map((one) => ({
    target: caseId(entry, cases, one),
    title: one.cause.title,
    pods: one.subjects.length,
  }));
  // The intended pool decides how the others look, even when it is scrolled out of sight.
  const intended = columns.filter((column) => column.name === lead?.pool);
  const judged = judgeRow(cluster, entry, subject, lead, unique([...asked, ...intended]));
  // So do the other pools, which are judged only if none in sight has settled it.
  const allCells = (): Cells =>
    judged.cells.length === columns.length ? judged.cells : judgeRow(cluster, entry, subject, lead, columns).cells;
  return {
    id,
    kind,
    namespace,
    name,
    target: caseId(entry, cases, lead),
    state: lead?.state ?? calmState(entry),
    running: entry.running.length,
    wanted: wantedPods(entry),
    cause: lead?.cause,
    since: lead && waitingSince(lead),
    causes: causes.length > 1 ? causes : [],
    ...judged,
    isClosedEverywhere: lead?.state === "blocked" && hasNoWayOut(judged.cells) && hasNoWayOut(allCells()),
    cells: judged.cells.slice(0, asked.length),
  };
}
