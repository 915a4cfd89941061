import { groupBy } from "@/lib/base/collections";
import { code } from "@/lib/base/prose";
import type { Severity } from "@/lib/features/audit/finding";
import type { AuditReport, FindingEntry } from "@/lib/features/audit/report";
import { nameOfRow, whatIfCommand } from "@/lib/features/audit/words";
import { paragraph, type Screen, type Tint } from "../terminal-text";
import { fixText, fixTitle } from "./fix";

const TINTS: Record<Severity, Tint> = { outage: "red", degraded: "yellow", blocked: "magenta", note: "dim" };
/** Up to this many workloads are told in full. */
const FEW = 3;
const MOST_LISTED = 20;

interface TextOptions {
  screen: Screen;
  inFull: boolean;
  /** The commands that are printed already. Several findings often share one. */
  told: Set<string>;
}

function findingText(
  { rule, severity, summary, changes, fixes }: FindingEntry,
  { screen, inFull, told }: TextOptions,
): string {
  const fixTexts = fixes.map((fix, index) => {
    const label = index === 0 ? "Fix" : "Or";
    if (index > 0 && !inFull) return fixTitle(fix, label, screen);
    const key = fix.command || fix.title;
    if (told.has(key)) return fixTitle(fix, `${label}, as above`, screen);
    told.add(key);
    return fixText(fix, label, inFull, screen);
  });
  return [
    paragraph(screen, "  ", `${rule}: ${severity}`, TINTS[severity]),
    paragraph(screen, "  ", summary),
    ...(changes.length > 0
      ? [paragraph({ ...screen, width: undefined }, "  See it: ", whatIfCommand(changes), "dim")]
      : []),
    ...fixTexts,
  ].join("\n");
}

function listText(title: string, lines: string[], screen: Screen): string | false {
  const more =
    lines.length > MOST_LISTED ? [`${lines.length - MOST_LISTED} more, which ${code("-o json")} lists.`] : [];
  const items = [...lines.slice(0, MOST_LISTED), ...more].map((line) => paragraph(screen, "  - ", line));
  return lines.length > 0 && [screen.paint("bold", `${title} (${lines.length})`), ...items].join("\n");
}

/** The workloads in the order of their worst findings, each with all of its own. */
export function auditText(report: AuditReport, sourceName: string, screen: Screen): string {
  const { summary, warnings, findings, silenced, unknown, checked } = report;
  // Asked for one workload, someone wants the fixes of its notes too.
  const isBrief = ({ severity }: FindingEntry): boolean => severity === "note" && checked.workloads > 1;
  const groups = [
    ...groupBy(
      findings.filter((finding) => !isBrief(finding)),
      nameOfRow,
    ),
  ];
  const options = { screen, inFull: groups.length <= FEW, told: new Set<string>() };
  const notes = findings.filter(isBrief);
  const blocks = [
    paragraph(screen, "", `${sourceName}: ${summary}`, "bold"),
    warnings.map((warning) => paragraph(screen, "Warning: ", warning, "yellow")).join("\n"),
    ...groups.map(
      ([name, own]) =>
        `${paragraph(screen, "", name, "bold")}\n${own.map((finding) => findingText(finding, options).trimEnd()).join("\n\n")}`,
    ),
    listText(
      "Notes",
      notes.map((note) => `${nameOfRow(note)} (${note.rule}): ${note.summary}`),
      screen,
    ),
    listText(
      "Not judged",
      unknown.map((each) => `${nameOfRow(each)} (${each.rule}): ${each.summary}`),
      screen,
    ),
    listText(
      "Accepted",
      silenced.map((each) => `${nameOfRow(each)} (${each.rule}): ${each.reason}`),
      screen,
    ),
    (!options.inFull || notes.length > 0) &&
      screen.paint("dim", "podfit audit NS/NAME gives every fix of one workload in full."),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
