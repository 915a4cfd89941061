import { compareText, groupBy, sumBy } from "@/lib/base/collections";
import { codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { workloadOf } from "@/lib/cluster/ownership";
import { formatRowId, rowNameOf } from "@/lib/features/matrix/row-id";
import { fullName, namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Verdict } from "@/lib/scheduler/filter-result";
import type { Move } from "@/lib/simulate/changes/outcome";
import type { Stranded, WhatIfAssessment } from "./assessment";
import { gistOf } from "./gist";
import { whyUnplaced } from "./unplaced";
import type { UpgradeView } from "./upgrades";
import { describeBudgetWait, describeReplicas, LOCAL_DATA, landing, losesLocalData, origin } from "./words";
import type { WorkloadOutcome } from "./workloads";

/** Worst first. */
const TITLES = {
  replicas: "Running replicas, before and after",
  upgrade: "Upgrade",
  blocked: "Nowhere to go",
  held: "Never created, since an earlier pod of the StatefulSet is down",
  unknown: "Cannot be judged",
  budgets: "Disruption budgets that hold the drain up",
  lost: "Jobs that fail for good",
  bare: "Deleted for good, having no controller",
  "at-risk": "At risk, if the pods are placed in another order",
  "local-data": "Data in emptyDir that stops the drain",
  stranded: "Running on, but could not come back after a restart",
  cured: "Cured",
  placed: "Find a node",
};

export type SectionId = keyof typeof TITLES;

/** A workload's pods that have the same outcome, or a budget. */
export interface SectionEntry {
  name: string;
  /** Its row in the matrix. */
  row?: string;
  pods?: number;
  text: string;
}

export interface Section {
  id: SectionId;
  title: string;
  count: number;
  entries: SectionEntry[];
  /** Entries left out. */
  more: number;
}

/** An outcome in words, for the page and the terminal alike. */
export interface Overview {
  verdict: Verdict;
  headline: string;
  /** A few words to stand above the picture of the workloads. */
  gist?: string;
  /** Worst first. */
  workloads: WorkloadOutcome[];
  /** Workloads left out. */
  moreWorkloads: number;
  upgrades: UpgradeView[];
  sections: Section[];
  notes: string[];
}

/** Words are made only for the entries that are shown. */
type Draft = Omit<SectionEntry, "text"> & { section: SectionId; namespace?: string; tell(): string };

function sectionOf({ verdict, role, isBare, isHeld, jobFailure }: Move): SectionId {
  if (isHeld) return "held";
  if (verdict !== "fits") return verdict;
  if (jobFailure) return "lost";
  return isBare ? "bare" : role === "pending" ? "cured" : "placed";
}

function named(cluster: Cluster, pod: Pod): Pick<Draft, "name" | "row" | "namespace"> {
  const row = rowNameOf({ pod, workload: workloadOf(cluster, pod) });
  return { name: `${row.namespace}/${row.name}`, row: formatRowId(row), namespace: namespaceOf(pod) };
}

function moveDrafts(cluster: Cluster, moves: Move[]): Draft[] {
  const alike = groupBy(
    moves,
    (move) => `${sectionOf(move)} ${move.role} ${move.left?.why} ${named(cluster, move.pod).row}`,
  );
  return [...alike.values()].map((group) => {
    const move = group[0] as Move;
    const tell = (): string =>
      move.node ? landing(cluster, group) : `${origin(group)}. ${whyUnplaced(cluster, move)}`;
    return {
      ...named(cluster, move.pod),
      ...(move.isBare && { row: undefined }),
      section: sectionOf(move),
      pods: group.length,
      tell,
    };
  });
}

function strandedDrafts(cluster: Cluster, stranded: Stranded[]): Draft[] {
  const alike = groupBy(stranded, ({ pods, verdict }) => `${verdict} ${named(cluster, pods[0] as Pod).row}`);
  return [...alike.values()].map((group) => {
    const { pods, verdict, summary } = group[0] as Stranded;
    return {
      ...named(cluster, pods[0] as Pod),
      section: "stranded",
      pods: sumBy(group, (each) => each.pods.length),
      tell: () => (verdict === "unknown" ? `Perhaps. ${summary}` : summary),
    };
  });
}

function podDrafts(cluster: Cluster, section: SectionId, pods: Pod[], tell: (pods: Pod[]) => string): Draft[] {
  return [...groupBy(pods, (pod) => named(cluster, pod).row).values()].map((alike) => ({
    ...named(cluster, alike[0] as Pod),
    section,
    pods: alike.length,
    tell: () => tell(alike),
  }));
}

function describeRisk(pods: Pod[]): string {
  return `${codes(pods.map(({ metadata }) => metadata.name))} would most likely keep running, but not in every order.`;
}

function drafts(cluster: Cluster, { moves, stranded, budgetWaits, atRisk, upgrades }: WhatIfAssessment): Draft[] {
  const unplaced = new Set(moves.filter(({ node, isBare }) => !node || isBare).map(({ pod }) => fullName(pod)));
  const onlyAtRisk = atRisk.filter((pod) => !unplaced.has(fullName(pod)));
  const withLocalData = moves.filter(losesLocalData).map(({ pod }) => pod);
  return [
    ...upgrades.map(({ pool, summary }): Draft => ({ name: pool, section: "upgrade", tell: () => summary })),
    ...podDrafts(cluster, "at-risk", onlyAtRisk, describeRisk),
    ...podDrafts(cluster, "local-data", withLocalData, () => LOCAL_DATA),
    ...moveDrafts(cluster, moves),
    ...strandedDrafts(cluster, stranded),
    ...budgetWaits.map(
      (wait): Draft => ({
        name: wait.budget,
        namespace: wait.budget.split("/")[0] ?? "",
        section: "budgets",
        tell: () => describeBudgetWait(wait),
      }),
    ),
  ];
}

const MOST_UNHARMED = 10;

/** The workloads as a list, for the terminal. The page draws them instead. */
export function replicaSection({ workloads }: Overview): Section[] {
  const listed = workloads.filter(
    ({ before, after, wanted }, index) => index < MOST_UNHARMED || after !== before || after < wanted,
  );
  const entries = listed.map((each) => ({ name: `${each.namespace}/${each.name}`, text: describeReplicas(each) }));
  const count = workloads.length;
  return count > 0 ? [{ id: "replicas", title: TITLES.replicas, count, entries, more: count - entries.length }] : [];
}

export function overviewOf(
  cluster: Cluster,
  assessment: WhatIfAssessment,
  options: { namespace?: string; most?: number; without?: SectionId[] },
): Overview {
  const { namespace, most = Number.POSITIVE_INFINITY, without = [] } = options;
  const all = drafts(cluster, assessment).sort((a, b) => compareText(a.name, b.name));
  const isShown = (each: { namespace?: string }): boolean => !namespace || (each.namespace ?? namespace) === namespace;
  const shown = all.filter(isShown);
  const workloads = assessment.workloads.filter(isShown);
  const sections = (Object.keys(TITLES) as SectionId[]).flatMap((id): Section[] => {
    const own = shown.filter(({ section }) => section === id && !without.includes(id));
    const entries = own.slice(0, most).map(({ name, row, pods, tell }) => ({ name, row, pods, text: tell() }));
    const count = sumBy(own, ({ pods = 1 }) => pods);
    return count > 0 ? [{ id, title: TITLES[id], count, entries, more: own.length - entries.length }] : [];
  });
  const { verdict, headline, notes, upgrades } = assessment;
  const narrowing =
    shown.length < all.length ? [`Only namespace \`${namespace}\` is listed. The totals cover all.`] : [];
  return {
    verdict,
    headline,
    gist: gistOf(workloads, upgrades),
    workloads: workloads.slice(0, most),
    moreWorkloads: Math.max(0, workloads.length - most),
    upgrades,
    sections,
    notes: [...narrowing, ...notes],
  };
}
