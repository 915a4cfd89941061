import * as z from "zod";
import { changeSchema, episodeSchema, type HistoryReader, type Period, periodSchema } from "./records";
import { actsIn, tell } from "./suspects";
import { parseTime, timeOf } from "./times";

export const historyRequest = z.object({
  since: z.string().max(100).optional().describe("A time, or an age such as 90m, 12h or 7d."),
  until: z.string().max(100).optional(),
  at: z.string().max(100).optional().describe("Only the episodes that were under way at this time."),
  workload: z.string().max(600).optional().describe("NS/NAME, or KIND/NS/NAME."),
});

export const historyReportSchema = z.object({
  version: z.literal(1),
  warnings: z.array(z.string()),
  period: periodSchema,
  episodes: z.array(episodeSchema).describe("Newest first."),
  changes: z
    .array(changeSchema)
    .describe("Every recorded change to nodes, workloads, quotas, classes and queues. Oldest first."),
  gaps: z.array(periodSchema).describe("When podfit was down or disconnected."),
  briefWaits: z.number().describe("Waits of under 10 seconds, which get no episode."),
});

export type HistoryRequest = z.infer<typeof historyRequest>;
export type HistoryReport = z.infer<typeof historyReportSchema>;

export const MOST_EPISODES = 2000;
const MOST_CHANGES = 2000;
/** The last look at the cluster is always a few seconds old. */
const LAG_MS = 15_000;

export function gapsIn({ start, end }: Period, watched: Period[]): Period[] {
  const gaps: Period[] = [];
  let from = start;
  for (const stretch of [...watched, { start: end, end }]) {
    const to = stretch.start < end ? stretch.start : end;
    const isLag = to === end && Date.parse(to) - Date.parse(from) <= LAG_MS && from !== start;
    if (from < to && !isLag) gaps.push({ start: from, end: to });
    if (stretch.end > from) from = stretch.end;
  }
  return gaps;
}

/** What `GET /api/history` serves and `podfit history` prints. By default it covers all that is kept. */
export function historyReport(
  history: HistoryReader,
  request: HistoryRequest,
  now: Date,
  namespace?: string,
): HistoryReport {
  const [since, until] = [request.at ?? request.since, request.at ?? request.until];
  const watched = history.watched();
  const end = until ? parseTime(until, now.getTime()) : timeOf(now.getTime());
  const period = { start: since ? parseTime(since, now.getTime()) : (watched[0]?.start ?? end), end };
  if (period.start > end) period.start = end;
  const [name, inNamespace = namespace ?? (name && "default"), kind] = request.workload?.split("/").reverse() ?? [];
  const workload = inNamespace ? { kind, namespace: inNamespace, name } : undefined;
  const episodes = history.episodes(period, MOST_EPISODES + 1, workload);
  const cut = `Only the newest ${MOST_EPISODES} episodes are listed. Ask for a shorter period to see the others.`;
  const changes = history
    .changes(period, MOST_CHANGES)
    .filter((change) => !inNamespace || (change.namespace ?? inNamespace) === inNamespace);
  const isUnwatched = request.at && gapsIn({ start: timeOf(Date.parse(end) - 1000), end }, watched).length > 0;
  return {
    version: 1,
    warnings: [
      ...history.warnings(),
      ...(episodes.length > MOST_EPISODES ? [cut] : []),
      ...(isUnwatched ? ["podfit was not watching at that time."] : []),
    ],
    period,
    episodes: episodes.slice(0, MOST_EPISODES),
    changes: actsIn(changes).map(tell),
    gaps: gapsIn(period, watched),
    briefWaits: history.briefWaits(period),
  };
}
