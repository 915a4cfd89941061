import type { Cluster } from "@/lib/cluster/cluster";
import type { Fix } from "@/lib/fix/fix";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { buildReport, type Report, type ReportOptions } from "@/lib/report/report";
import type { Verdict } from "@/lib/scheduler/filter-result";
import type { BudgetWait } from "@/lib/simulate/changes/budgets";
import { type Change, formatChange } from "@/lib/simulate/changes/changes";
import type { Move } from "@/lib/simulate/changes/outcome";
import { type WhatIfAssessment, withAssessment } from "./assessment";
import { entriesOf, type WhatIfEntry } from "./entries";
import { fixesDespite } from "./fixes";
import { type Overview, overviewOf } from "./sections";
import type { UpgradeView } from "./upgrades";
import { describeBudgetWait } from "./words";
import type { WorkloadOutcome } from "./workloads";

export interface WhatIfReport extends Report {
  pods: WhatIfEntry[];
  whatIf: {
    changes: string[];
    verdict: Verdict;
    summary: string;
    orderDependent: boolean;
    atRisk: { namespace: string; name: string }[];
    workloads: Omit<WorkloadOutcome, "row">[];
    upgrades: UpgradeView[];
    stranded: { namespace: string; name: string; node?: string; verdict: Verdict; summary: string }[];
    budgets: (BudgetWait & { summary: string })[];
    notes: string[];
  };
}

export interface Options extends Omit<ReportOptions, "subjects"> {
  /** Gives the warnings once it is known which pods were judged. */
  warningsFor?(judged: Pod[]): string[];
  /**
   * What will be shown, if not everything. For `data`, the overview has no entries. For `prose`, each pod appears once:
   * in the report if it finds no node, where replicas with equal demands share one result, and else in the overview.
   */
  form?: "data" | "prose";
}

const EXIT_CODES: Record<Verdict, number> = { fits: 0, blocked: 1, unknown: 3 };

function reportOf(
  cluster: Cluster,
  changes: readonly Change[],
  assessment: WhatIfAssessment,
  options: Options,
): WhatIfReport {
  const { verdict, headline, orderDependent, moves, stranded, budgetWaits, notes, atRisk, workloads, upgrades } =
    assessment;
  const isShown = (namespace: string): boolean => (options.namespace ?? namespace) === namespace;
  const strandedPods = stranded.flatMap(({ pods, ...rest }) =>
    pods.map((pod) => ({ namespace: namespaceOf(pod), name: pod.metadata.name, node: pod.spec.nodeName, ...rest })),
  );
  const isTold = (move: Move): boolean => options.form !== "prose" || (move.verdict !== "fits" && !move.waitsFor);
  const told = moves.filter((move) => isTold(move) && isShown(namespaceOf(move.pod)));
  const search = (move: Move): Fix[] => fixesDespite(cluster, move, changes, assessment.formerNodes);
  const { pods, warnings: troubles } = entriesOf(cluster, told, options, search);
  const warnings = options.warningsFor?.(moves.map(({ pod }) => pod)) ?? options.warnings ?? [];
  return {
    ...buildReport(cluster, { subjects: [], warnings: [...warnings, ...troubles] }),
    pods,
    whatIf: {
      changes: changes.map(formatChange),
      verdict,
      summary: headline,
      orderDependent,
      atRisk: atRisk
        .map((pod) => ({ namespace: namespaceOf(pod), name: pod.metadata.name }))
        .filter(({ namespace }) => isShown(namespace)),
      workloads: workloads.filter(({ namespace }) => isShown(namespace)).map(({ row: _, ...workload }) => workload),
      upgrades,
      stranded: strandedPods.filter(({ namespace }) => isShown(namespace)),
      budgets: budgetWaits.map((wait) => ({ ...wait, summary: describeBudgetWait(wait) })),
      notes,
    },
  };
}

/** The pods that the changes displace, add and cure, placed together. `overview` is the same for people to read. */
export function whatIfReport(
  cluster: Cluster,
  changes: readonly Change[],
  options: Options = {},
): { report: WhatIfReport; overview: Overview; exitCode: number } {
  return withAssessment(cluster, changes, (assessment) => ({
    report: reportOf(cluster, changes, assessment, options),
    overview: overviewOf(cluster, assessment, {
      namespace: options.namespace,
      most: options.form === "data" ? 0 : undefined,
      without: options.form === "prose" ? ["blocked", "unknown"] : [],
    }),
    exitCode: EXIT_CODES[assessment.verdict],
  }));
}
