import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { buildReport, type Report, type ReportOptions } from "@/lib/report/report";
import { assess, type CheckEntry } from "./assessment";
import type { Input } from "./manifests/input";

export interface CheckReport extends Report {
  workloads: CheckEntry[];
  /** Kinds in the input that were not judged. */
  skipped: string[];
}

/** The edited file may hold anything that the user wrote, Secrets too, so a report has only the changed lines. */
function withoutFileText(entry: CheckEntry): CheckEntry {
  return { ...entry, fixes: entry.fixes.map(({ edited: _, ...fix }) => fix) };
}

/** Exit 1 if any manifest is blocked or outside its policy, else 3 if any is unknown, else 0. */
export function checkReport(
  cluster: Cluster,
  input: Input,
  { nodes, fixes = false, warnings = [] }: Omit<ReportOptions, "subjects" | "namespace"> = {},
): { report: CheckReport; exitCode: number } {
  const assessment = assess(cluster, input, { nodes, wantsFixes: () => fixes });
  const workloads = assessment.entries.map(withoutFileText);
  const verdicts = new Set(workloads.map(({ verdict }) => verdict));
  const frame = buildReport(cluster, { subjects: [], warnings: [...warnings, ...assessment.warnings] });
  return {
    report: { ...frame, workloads, skipped: unique(assessment.skipped) },
    exitCode:
      verdicts.has("blocked") || workloads.some((entry) => entry.policyBreach) ? 1 : verdicts.has("unknown") ? 3 : 0,
  };
}
