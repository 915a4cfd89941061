import { pipeline } from "node:stream/promises";
import { type Annotation, githubCommands, sarifLog, warningAnnotations } from "@/lib/report/annotations";
import { reportMarkdown } from "@/lib/report/markdown";
import type { Report } from "@/lib/report/report";
import type { Session } from "@/lib/server/session/session";
import { missingRole } from "@/lib/sources/warnings";
import type { OutputFlags } from "./flags";
import { printable, type Screen, screenOf } from "./terminal-text";
import { reportText } from "./text/report";

/** A command's answer, with anything that it says before the pods. */
export interface Answered {
  report: Report;
  exitCode?: number;
  annotations?: Annotation[];
  lead?: { text(screen: Screen): string; markdown: string };
  /** In place of the usual account of the pods. */
  text?(screen: Screen): string;
  markdown?(): string;
}

export function jsonLine(value: unknown): string {
  return `${printable(JSON.stringify(value, undefined, 2))}\n`;
}

const ENTRIES_PER_PIECE = 200;

/** As `jsonLine`, in pieces. A report on 100,000 pods is longer than a string can be. */
function* jsonPieces(report: Report): Iterable<string> {
  const marker = '\n  "pods": [';
  const frame = jsonLine({ ...report, pods: [] });
  const cut = frame.indexOf(marker) + marker.length;
  yield frame.slice(0, cut);
  for (let start = 0; start < report.pods.length; start += ENTRIES_PER_PIECE) {
    const piece = jsonLine({ pods: report.pods.slice(start, start + ENTRIES_PER_PIECE) });
    yield (start > 0 ? "," : "") + piece.slice(marker.length + 1, piece.lastIndexOf("\n  ]"));
  }
  yield (report.pods.length > 0 ? "\n  " : "") + frame.slice(cut);
}

export function outputScreen(): Screen {
  return screenOf(process.stdout, process.env);
}

function render(
  session: Session,
  { report, lead, text, markdown, annotations = [] }: Answered,
  { output }: OutputFlags,
): string {
  const withWarnings = [...annotations, ...warningAnnotations(report.warnings)];
  if (output === "sarif") return jsonLine(sarifLog(withWarnings));
  if (output === "github") return printable(githubCommands(withWarnings));
  if (output === "markdown") {
    if (markdown) return printable(markdown());
    const leadSaysAll = lead && report.pods.length + report.workloads.length + report.warnings.length === 0;
    return printable([lead?.markdown, !leadSaysAll && reportMarkdown(report)].filter(Boolean).join("\n"));
  }
  const screen = outputScreen();
  return text?.(screen) ?? reportText(report, session.context().sourceName, screen, lead?.text(screen));
}

/** Sets the exit code and lets the process end by itself, so that a slow pipe gets all of the output. */
export async function printAnswer(session: Session, answered: Answered, flags: OutputFlags): Promise<void> {
  process.exitCode = answered.exitCode ?? 0;
  const pieces = flags.output === "json" ? jsonPieces(answered.report) : [render(session, answered, flags)];
  // The stream's own error handler says what went wrong.
  await pipeline(pieces, process.stdout, { end: false }).catch(() => {});
  const role = missingRole(session.cluster);
  if (role) process.stderr.write(printable(`\nTo see everything, ask for this read-only role:\n\n${role}`));
}
