import { compareText, groupBy, sumBy, unique } from "@/lib/base/collections";
import type { Actor } from "@/lib/diagnose/actor";
import type { QueryContext } from "@/lib/features/query";
import { type Case, compareCases } from "./cases";
import { calmState, isInView, matchesCase, type RowFilter, searchWords, workloadTest } from "./filter";
import { compareUrgency, foldLines, type Line, type RowGroup } from "./groups";
import { compareNames } from "./name-parts";
import { idPart, rowOfPod } from "./row-id";
import { type Scan, type ScannedWorkload, type ScanOptions, scan } from "./scan";
import { type Fold, ROW_STATES, type RowState, type View } from "./states";
import type { IndexedWorkload } from "./workload-index";

export interface CauseTally {
  key: string;
  title: string;
  state: RowState;
  actor: Actor;
  workloads: number;
  pods: number;
  /** The worst of those workloads. */
  first: { row: string; name: string };
}

export interface Listing extends Omit<Scan, "rows"> {
  /** Row ids, worst first. */
  ids: string[];
  groups: RowGroup[];
  /** The id to select, for the few rows that are listed for another cause than their worst. */
  targets: Record<string, string>;
  /** Workloads in each view, whatever the filters. */
  totals: Record<View, number>;
  /** These two leave out their own filters, so that the other choices stay in sight. */
  states: { state: RowState; workloads: number }[];
  causes: CauseTally[];
  namespaces: string[];
}

/** Enough for any list that someone reads. The search finds the rest. */
const MOST_CAUSES = 100;

/** The id that opens this case: a workload's later causes are reached through one of their pods. */
export function caseId(entry: IndexedWorkload, cases: Case[], one: Case | undefined): string {
  return !one || one === cases[0] ? entry.id : `${entry.id}/${idPart(one.subject.pod.metadata.name)}`;
}

function compareLines(a: Line, b: Line): number {
  return (
    compareUrgency(a, b) ||
    compareNames(a.entry.namespace, b.entry.namespace) ||
    compareNames(a.entry.name, b.entry.name)
  );
}

function linesOf(rows: ScannedWorkload[], filter: RowFilter): Line[] {
  const named = searchWords(filter).map(({ name }) => name);
  return rows.flatMap(({ entry, cases }) => {
    const matching = cases.filter((one) => matchesCase(one, filter));
    const lead =
      matching.find(({ subjects }) => subjects.some(({ pod }) => named.includes(pod.metadata.name))) ?? matching[0];
    if (lead) return { entry, lead, target: caseId(entry, cases, lead) };
    const state = calmState(entry);
    const listed = cases.length === 0 && filter.view === "all" && !filter.cause && (filter.state ?? state) === state;
    return listed ? { entry, target: entry.id } : [];
  });
}

function statesOf({ entry, cases }: ScannedWorkload): RowState[] {
  return cases.length > 0 ? cases.map(({ state }) => state) : [calmState(entry)];
}

function tallyStates(rows: ScannedWorkload[], view: View): Listing["states"] {
  const found = rows.flatMap((row) => unique(statesOf(row)));
  return ROW_STATES.filter((state) => isInView(state, view))
    .map((state) => ({ state, workloads: sumBy(found, (each) => Number(each === state)) }))
    .filter(({ workloads }) => workloads > 0);
}

function tallyCauses(rows: ScannedWorkload[], filter: RowFilter): CauseTally[] {
  const lines = rows
    .flatMap(({ entry, cases }) => cases.map((lead) => ({ entry, lead, target: caseId(entry, cases, lead) })))
    .filter(({ lead }) => matchesCase(lead, { ...filter, cause: undefined }))
    .sort(compareLines);
  const causes = [...groupBy(lines, ({ lead }) => lead.cause.key).values()].map((group) => {
    const { entry, lead, target } = group[0] as (typeof group)[number];
    const subjects = group.flatMap((line) => line.lead.subjects);
    const workloads = unique(group.map((line) => line.entry)).length;
    return { ...lead, subjects, workloads, first: { row: target, name: entry.name } };
  });
  return causes
    .sort(compareCases)
    .slice(0, MOST_CAUSES)
    .map(({ cause, state, actor, subjects, workloads, first }) => {
      return { ...cause, state, actor, pods: subjects.length, workloads, first };
    });
}

export function listing(context: QueryContext, filter: RowFilter & ScanOptions & { fold: Fold }): Listing {
  const { rows, ...progress } = scan(context, filter);
  const passes = workloadTest(context.cluster, filter);
  const narrowed = rows.filter(({ entry, cases }) => passes(entry, cases));
  const total = (view: View): number =>
    sumBy(rows, ({ cases }) => Number(cases.some(({ state }) => isInView(state, view))));
  const hit = new Set(context.casualties?.map((pod) => rowOfPod(context.cluster, pod)));
  const lines = linesOf(narrowed, filter)
    .map((line) => ({ ...line, isCasualty: hit.has(line.entry.id) }))
    .sort(compareLines);
  const redirected = lines.filter(({ entry, target }) => target !== entry.id);
  const entries = rows.map(({ entry }) => entry);
  return {
    ...foldLines(context.cluster, lines, entries, filter.fold),
    targets: Object.fromEntries(redirected.map(({ entry, target }) => [entry.id, target])),
    totals: { pending: total("pending"), misplaced: total("misplaced"), all: rows.length },
    states: tallyStates(narrowed, filter.view),
    causes: tallyCauses(narrowed, filter),
    namespaces: unique(rows.map(({ entry }) => entry.namespace)).sort(compareText),
    ...progress,
  };
}
