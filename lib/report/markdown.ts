import { groupBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Fix } from "@/lib/fix/fix";
import type { ReleaseOutcome } from "@/lib/fix/release/outcome";
import type { Verdict } from "@/lib/scheduler/filter-result";
import type { FitState } from "./pool-fit";
import { pathStanding, type ReleaseEntry, releaseHeading, workloadRole } from "./release";
import type { PoolEntry, Report, ReportEntry } from "./report";
import {
  backlogFixOf,
  bySharedCause,
  CHECKED_ALONE,
  type SharedCause,
  sharedSummary,
  sharersOf,
  workloadName,
} from "./shared-causes";
import { ACTOR_NAMES } from "./words/summary";

const FIT_WORDS: Record<FitState, string> = {
  fits: "fits",
  never: "needs a spec change",
  full: "not now",
  "scale-up": "after scale-up",
  unknown: "unknown",
};

/** GitHub refuses a comment of more than 65,536 characters. */
export const LONGEST_REPORT = 60_000;

/** A sentence in which only the code spans are Markdown. The rest can form no link, tag, mention or emphasis. */
export function prose(sentence: string): string {
  const parts = sentence.replace(/\s+/g, " ").split(/(`[^`]+`)/);
  const escapeText = (text: string): string =>
    text.replace(/[\\`*_[\]<>&~#$]/g, "\\$&").replace(/@|:(?=\/\/)|(?<=www)\./g, "$&&#8203;");
  return parts.map((part, index) => (index % 2 === 1 ? part : escapeText(part))).join("");
}

function cell(sentence: string): string {
  return prose(sentence).replaceAll("|", "\\|");
}

function fenced(text: string, language: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function folded(summary: string, blocks: string[]): string {
  return `<details><summary>${summary}</summary>\n\n${blocks.join("\n\n")}\n\n</details>`;
}

export function nameOf({ kind, namespace, name }: Pick<ReportEntry, "kind" | "namespace" | "name">): string {
  return `${kind ?? "Pod"} ${code(`${namespace}/${name}`)}`;
}

export function standing({ verdict, state, cause, replicas, placed, policyBreach }: ReportEntry): string {
  const states = {
    pending: "Pending",
    "not-created": "pods not created",
    "not-starting": "not starting",
    running: "running",
    proposed: "",
  };
  const tally = replicas === undefined ? "" : `${placed ?? 0} of ${counted(replicas, "replica")} placed`;
  const held = cause === "suspended" ? cause : cause.startsWith("queue-") && "held by Kueue";
  return [verdict, held || states[state], tally, policyBreach && "outside the policy"].filter(Boolean).join(", ");
}

function poolTable(pools: PoolEntry[]): string {
  const rows = pools.map(
    ({ name, state, fit, total, reasons }) =>
      `| ${cell(code(name))} | ${FIT_WORDS[state]} | ${fit}/${total} | ${reasons.map(cell).join("<br>")} |`,
  );
  return ["| Pool | Verdict | Nodes | Why not |", "|---|---|---|---|", ...rows].join("\n");
}

function fixHeading(fix: Fix): string {
  const { title, verified, poolsAfter } = fix;
  const landing = verified && poolsAfter.length > 0 && `it can then land in ${codes(poolsAfter)}`;
  return prose(
    `${title} (${[verified ? "verified" : "not verified", pathStanding(fix), landing].filter(Boolean).join("; ")})`,
  );
}

function workloadTable({ workloads }: ReleaseOutcome): string {
  const rows = workloads.map((workload) => {
    const paths = workload.paths.map(code).join(", ") + (workload.basis === "guess" ? " (a guess)" : "");
    return `| ${[code(workload.name), workloadRole(workload), workload.summary, paths].map(cell).join(" | ")} |`;
  });
  return ["| Workload | Kind | Afterwards | Values |", "|---|---|---|---|", ...rows].join("\n");
}

export function fixBlocks(fix: Fix, label: string): string[] {
  const cautions = [...fix.disrupts, ...fix.weakens, ...fix.alsoNeeds, ...fix.notes].map((text) => `- ${prose(text)}`);
  return [
    `**${label}:** ${fixHeading(fix)}`,
    fix.release ? workloadTable(fix.release) : "",
    fix.diff && !fix.release ? fenced(fix.diff, "diff") : fix.yaml && fenced(fix.yaml, "yaml"),
    fix.command && fenced(fix.command, "bash"),
    cautions.join("\n"),
    fix.request ? `> ${prose(fix.request)}` : "",
  ].filter(Boolean);
}

export function releaseMarkdown(release: ReleaseEntry): string {
  const blocks = release.fixes.flatMap((fix, index) => fixBlocks(fix, index === 0 ? "Fix" : "Also"));
  return `${[`## ${prose(releaseHeading(release))}`, ...blocks].join("\n\n")}\n`;
}

/** The heading of a group that holds several workloads of one release. Undefined for any other group. */
export function sharedHeading(group: ReportEntry[]): string | undefined {
  const release = group[0]?.fixes[0]?.release;
  const names = unique(group.map(({ workload, name }) => workload?.name ?? name));
  if (!release || names.length < 2) return undefined;
  return `Release ${release.namespace}/${release.name}: ${names.length} workloads share a cause`;
}

function section([entry, ...alike]: ReportEntry[]): string {
  if (!entry) return "";
  const { summary, pools, fixes, selfCheck, notes = [] } = entry;
  const [first, ...others] = fixes;
  const alternatives = others.flatMap((fix) => fixBlocks(fix, "Or"));
  return [
    `### ${prose(sharedHeading([entry, ...alike]) ?? `${nameOf(entry)}${alike.length > 0 ? ` and ${alike.length} more` : ""}: ${standing(entry)}`)}`,
    prose(summary),
    ...notes.map(prose),
    ...(selfCheck && !selfCheck.agrees ? [prose(selfCheck.text)] : []),
    ...(first ? fixBlocks(first, "Fix") : []),
    ...(pools.length > 0 ? [folded("Pool by pool", [poolTable(pools)])] : []),
    ...(others.length > 0 ? [folded(counted(others.length, "other fix", "other fixes"), alternatives)] : []),
  ].join("\n\n");
}

const MOST_OWN_FIXES = 20;

function sharedSection(shared: SharedCause): string {
  const entries = shared.map(([entry]) => entry as ReportEntry);
  const [first] = entries as [ReportEntry];
  const { count, names } = sharersOf(shared);
  const together = backlogFixOf(first);
  const own = entries.slice(0, MOST_OWN_FIXES).flatMap((entry) => {
    const fix = entry.fixes.find(({ backlog }) => !backlog);
    return fix ? fixBlocks(fix, prose(workloadName(entry))) : [];
  });
  const rest = entries.length > MOST_OWN_FIXES ? [`${code("-o json")} has the fixes of the other workloads.`] : [];
  return [
    `### ${prose(`${count}: ${standing(first)}`)}`,
    prose(names),
    prose(sharedSummary(entries)),
    ...(together ? fixBlocks(together, "Fix for all") : []),
    ...(own.length > 0 ? [folded("A fix for each workload", [CHECKED_ALONE, ...own, ...rest])] : []),
  ].join("\n\n");
}

const WORST_FIRST: Verdict[] = ["blocked", "unknown", "fits"];

export function headline(entries: ReportEntry[]): string {
  if (entries.length === 0) return "no waiting pod found";
  const byVerdict = groupBy(entries, ({ verdict }) => verdict);
  const tallies = WORST_FIRST.flatMap((verdict) => {
    const number = byVerdict.get(verdict)?.length;
    return number ? `${number} ${verdict === "fits" && number > 1 ? "fit" : verdict}` : [];
  });
  const breaches = entries.filter(({ policyBreach }) => policyBreach).length;
  return `${listed(tallies)}${breaches > 0 ? `; ${breaches} outside the policy` : ""}`;
}

/** What is blocked comes first, and replicas with the same summary form one group, as do the pods that one release's fix cures. */
export function groupEntries({ workloads, pods }: Report): ReportEntry[][] {
  const rank = ({ verdict }: ReportEntry): number => WORST_FIRST.indexOf(verdict);
  // The summary of a DaemonSet's pod names its node, so no two are equal.
  const gist = ({ workload, summary, verdict, cause, pools }: ReportEntry): string =>
    workload?.kind === "DaemonSet" ? `${verdict} ${cause} ${pools[0]?.blockers[0]}` : summary;
  const keyOf = (entry: ReportEntry): unknown =>
    (entry.kind === undefined ? entry.fixes[0]?.release : undefined) ??
    (entry.workload ? `${entry.namespace} ${entry.workload.kind} ${entry.workload.name} ${gist(entry)}` : entry);
  const entries = [...workloads, ...pods].sort((a, b) => rank(a) - rank(b));
  return [...groupBy(entries, keyOf).values()];
}

/** A report as a comment on a pull request. */
export function reportMarkdown(report: Report): string {
  const groups = groupEntries(report);
  const blocks = [
    `## podfit: ${headline(groups.flat())}`,
    ...report.warnings.map((warning) => `> **Warning:** ${prose(warning)}`),
  ];
  let length = blocks.join("").length;
  let omitted = 0;
  for (const shared of bySharedCause(groups)) {
    const group = shared.flat();
    const text = omitted > 0 ? "" : shared.length > 1 ? sharedSection(shared) : section(group);
    length += text.length + 2;
    if (length > LONGEST_REPORT) omitted += group.length;
    else blocks.push(text);
  }
  if (omitted > 0) blocks.push(`${omitted} more did not fit in a comment. ${code("-o json")} has them all.`);
  return `${blocks.join("\n\n")}\n`;
}

export interface TicketContext {
  /** The context, or the files, that the answer is about. */
  cluster?: string;
  /** When the data was read. */
  asOf?: string;
  /** Since when the pod has been in its state. */
  since?: string;
  warnings?: readonly string[];
  /** The what-if changes under which the answer holds. */
  supposing?: readonly string[];
}

/** A few lines for a ticket: cause, evidence, fix, time. */
export function ticket(entry: ReportEntry, context: TicketContext = {}): string {
  const { cluster, asOf, since, warnings = [], supposing = [] } = context;
  const [pool] = entry.pools;
  const [fix] = entry.fixes;
  const evidence = pool?.reasons.length
    ? `Pool ${code(pool.name)}, ${pool.fit} of ${counted(pool.total, "node")} fit. ${pool.reasons.join(" ")}`
    : "";
  const isOneLine = fix?.command && !fix.command.trim().includes("\n");
  const source = [
    cluster && code(cluster),
    supposing.length > 0 && "simulated",
    asOf && `as of ${asOf}`,
    entry.selfCheck?.agrees && "agrees with the scheduler",
  ]
    .filter(Boolean)
    .join(", ");
  const lines = [
    supposing.length > 0 &&
      `**Simulation, not the real cluster.** ${prose(`This would happen after ${codes(supposing, "and", supposing.length)}.`)}\n`,
    `**${prose(nameOf(entry))}**: ${standing(entry)}${since ? prose(` since ${since}`) : ""}`,
    `- **Cause:** ${prose(entry.summary)}`,
    evidence && `- **Evidence:** ${prose(evidence)}`,
    entry.actor !== "nobody" && `- **To act:** ${ACTOR_NAMES[entry.actor]}`,
    fix &&
      `- **Fix:** ${fixHeading(fix)}${fix.warning ? prose(`. ${fix.warning}`) : ""}${fix.command && !isOneLine ? prose(`; for the steps run ${code(`podfit explain ${entry.namespace}/${entry.name}`)}`) : ""}`,
    isOneLine && fenced(fix.command, "bash").replace(/^/gm, "  "),
    warnings.length > 0 && `- **Not read:** ${prose(warnings.join(" "))}`,
    source && `- **Source:** ${prose(`podfit, ${source}`)}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
