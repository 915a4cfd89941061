import type { ReleaseOutcome, WorkloadResult } from "@/lib/fix/release/outcome";
import { workloadRole } from "@/lib/report/release";
import { paragraph, type Screen } from "../terminal-text";

const MARKS: Record<WorkloadResult, string> = {
  pinned: "✓",
  agent: "✓",
  stays: "·",
  unconfined: "!",
  unmoved: "✗",
  stalls: "✗",
};

/** What a release's fix makes of each workload. */
export function workloadLines({ workloads }: ReleaseOutcome, screen: Screen): string[] {
  return workloads.map((workload) => {
    const { name, result, summary, basis } = workload;
    const caveat = basis === "guess" ? " Its path is a guess." : "";
    return paragraph(screen, `    ${MARKS[result]} `, `${name} (${workloadRole(workload)}): ${summary}${caveat}`);
  });
}
