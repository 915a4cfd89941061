import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { RowName } from "@/lib/features/matrix/row-id";
import { fixBlocks, folded, LONGEST_REPORT, nameOf, prose } from "@/lib/report/markdown";
import type { RuleName } from "./finding";
import type { AuditReport, FindingEntry } from "./report";
import { whatIfCommand } from "./words";

function section(finding: FindingEntry): string {
  const { rule, severity, summary, changes, fixes } = finding;
  const [first, ...others] = fixes;
  const alternatives = others.flatMap((fix) => fixBlocks(fix, "Or"));
  return [
    `### ${prose(`${nameOf(finding)}: ${severity} (${rule})`)}`,
    prose(summary),
    ...(changes.length > 0 ? [prose(`To see it, run ${code(whatIfCommand(changes))}.`)] : []),
    ...(first ? fixBlocks(first, "Fix") : []),
    ...(others.length > 0 ? [folded(counted(others.length, "other fix", "other fixes"), alternatives)] : []),
  ].join("\n\n");
}

function list<Item extends RowName & { rule: RuleName }>(
  title: string,
  items: Item[],
  words: (item: Item) => string,
): string[] {
  const lines = items.map((item) => `- ${prose(`${nameOf(item)} (${item.rule}): ${words(item)}`)}`);
  return items.length > 0 ? [`### ${title} (${items.length})`, ...lines] : [];
}

/** An audit as a comment on a pull request or an issue. */
export function auditMarkdown({ summary, warnings, findings, silenced, unknown }: AuditReport): string {
  const notes = findings.filter(({ severity }) => severity === "note");
  const blocks = [
    `## podfit audit: ${prose(summary)}`,
    ...warnings.map((warning) => `> **Warning:** ${prose(warning)}`),
    ...findings.filter(({ severity }) => severity !== "note").map(section),
    ...list("Notes", notes, (each) => each.summary),
    ...list("Not judged", unknown, (each) => each.summary),
    ...list("Accepted", silenced, (each) => each.reason),
  ];
  let length = 0;
  const fitting = blocks.filter((block) => {
    length += block.length + 2;
    return length <= LONGEST_REPORT;
  });
  if (fitting.length < blocks.length) fitting.push(`The rest did not fit in a comment. ${code("-o json")} has it all.`);
  return `${fitting.join("\n\n")}\n`;
}
