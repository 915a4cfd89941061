import { groupBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { sharedHeading, standing } from "@/lib/report/markdown";
import type { PoolEntry, ReportEntry } from "@/lib/report/report";
import { ACTOR_NAMES } from "@/lib/report/words/summary";
import { paragraph, type Screen } from "../terminal-text";
import { fixText, fixTitle } from "./fix";
import { VERDICT_LOOKS } from "./matrix";
import { scoreLines } from "./scores";

interface TextOptions {
  inFull: boolean;
  /** The commands printed so far. */
  told: Set<string>;
}

const MOST_POOLS_IN_BRIEF = 4;

export function headingText({ verdict }: ReportEntry, title: string, screen: Screen): string {
  const { mark, tint } = VERDICT_LOOKS[verdict];
  return screen.paint(tint, mark) + paragraph(screen, " ", title, "bold");
}

export function actorLine({ actor }: ReportEntry, screen: Screen): string | false {
  return actor !== "nobody" && paragraph(screen, "  To act: ", ACTOR_NAMES[actor], "dim");
}

function heading(entry: ReportEntry, others: number, screen: Screen, shared?: string): string {
  const { kind, namespace, name, workload } = entry;
  const more = others > 0 ? ` and ${others} more` : "";
  const owner = workload ? ` of ${workload.kind} ${workload.name}` : "";
  const title = `${kind ? `${kind} ` : ""}${namespace}/${name}${more}${owner}: ${standing(entry)}`;
  return headingText(entry, shared ?? title, screen);
}

/** Pools with the same reasons are told together. In brief, the pool that it was meant for stands for all. */
export function reasonLines(
  { pools, pool: intended, workload }: ReportEntry,
  inFull: boolean,
  screen: Screen,
): string[] {
  // A DaemonSet's pod is tied to one node, so other pools are beside the point.
  const isEveryPoolTold = inFull && workload?.kind !== "DaemonSet";
  const relevant = pools.filter(
    ({ name, reasons }) => reasons.length > 0 && (isEveryPoolTold || (intended ?? name) === name),
  );
  const groups = [...groupBy(relevant, ({ reasons }) => reasons.join("\n")).values()];
  const shown = inFull ? groups : groups.slice(0, MOST_POOLS_IN_BRIEF);
  const label = ({ name, fit, total }: PoolEntry): string =>
    `${name} (${total > 0 ? `${fit}/${total} fit` : "no nodes"})`;
  return shown.flatMap((alike) => [
    paragraph(screen, "  ", `${listed(alike.map(label), "and", inFull ? alike.length : MOST_POOLS_IN_BRIEF)}:`, "dim"),
    ...(alike[0]?.reasons ?? []).map((reason) => paragraph(screen, "    - ", reason)),
  ]);
}

function nodeLines({ feasibleNodes, unknownNodes, rejectedBy = {}, message }: ReportEntry, screen: Screen): string[] {
  const rejections = Object.entries(rejectedBy).map(([filter, nodes]) => [`Rejected by ${filter}`, nodes] as const);
  const lists = [["Feasible", feasibleNodes] as const, ["Unknown", unknownNodes] as const, ...rejections];
  return [
    ...lists.flatMap(([label, nodes]) => (nodes?.length ? paragraph(screen, `  ${label}: `, nodes.join(" ")) : [])),
    ...(message ? [paragraph(screen, "  Message: ", message)] : []),
  ];
}

/** Where an owner has no field for the fix, the first only says so, and the workaround follows it. */
function fixLines({ fixes }: ReportEntry, { inFull, told }: TextOptions, screen: Screen): string[] {
  const [first] = fixes;
  if (!first) return [];
  if (told.has(first.command)) return [`${fixTitle(first, "Fix", screen)}\n    The same command as above.`];
  if (first.command) told.add(first.command);
  const spelledOut = first.format === "none" && !first.command && first.actor !== "nobody" ? 2 : 1;
  return [
    ...fixes.slice(0, spelledOut).map((fix, at) => fixText(fix, at === 0 ? "Fix" : "Or", inFull, screen)),
    ...(inFull ? fixes.slice(spelledOut).map((fix) => fixTitle(fix, "Or", screen)) : []),
    ...(inFull && fixes.length > spelledOut ? [screen.paint("dim", "  -o markdown spells out every fix.")] : []),
  ];
}

/** One workload's equal replicas: the cause, the reasons and the fix. */
export function entryText([entry, ...alike]: ReportEntry[], options: TextOptions, screen: Screen): string {
  if (!entry) return "";
  const { inFull } = options;
  const { summary, selfCheck, preemption, notes = [] } = entry;
  return [
    heading(entry, alike.length, screen, sharedHeading([entry, ...alike])),
    paragraph(screen, "  ", summary),
    ...notes.map((note) => paragraph(screen, "  Note: ", note)),
    actorLine(entry, screen),
    ...reasonLines(entry, inFull, screen),
    inFull && preemption && paragraph(screen, "  Preemption: ", preemption.text, "dim"),
    selfCheck && (inFull || !selfCheck.agrees) && paragraph(screen, "  ", selfCheck.text, "dim"),
    ...nodeLines(entry, screen),
    ...scoreLines(entry, screen),
    ...fixLines(entry, options, screen),
  ]
    .filter(Boolean)
    .join("\n")
    .trimEnd();
}
