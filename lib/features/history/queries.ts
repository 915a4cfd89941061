import * as z from "zod";
import { defineQuery, type QueryContext } from "@/lib/features/query";
import type { HistoryReader } from "./records";
import { type HistoryReport, type HistoryRequest, historyReport, historyRequest, MOST_EPISODES } from "./report";
import { seriesOf } from "./series";

const STRIP_SLOTS = 96;
const TIMELINE_SLOTS = 240;
const DAY_MS = 86_400_000;
const MOST_IN_PANEL = 20;

function readerOf({ history }: QueryContext): HistoryReader {
  if (!history) throw new Error("Only the server keeps a history");
  return history();
}

export function askHistory(context: QueryContext, request: HistoryRequest): HistoryReport {
  return historyReport(readerOf(context), request, context.now, context.namespace);
}

export const historyQueries = {
  history: defineQuery({
    params: historyRequest,
    answer(context, request) {
      const report = askHistory(context, request);
      return {
        ...report,
        isCut: report.episodes.length === MOST_EPISODES,
        series: seriesOf(report.episodes, report.period, TIMELINE_SLOTS),
      };
    },
  }),

  /** The last day, or as much of it as was recorded. Null where nothing is recorded, as for files. */
  historyStrip: defineQuery({
    params: z.object({}),
    answer(context) {
      const [first] = readerOf(context).watched();
      if (!first) return null;
      const since = context.now.getTime() - Date.parse(first.start) > DAY_MS ? "24h" : undefined;
      const { episodes, period, gaps } = askHistory(context, { since });
      return { ...seriesOf(episodes, period, STRIP_SLOTS), gaps };
    },
  }),

  workloadEpisodes: defineQuery({
    params: z.object({ workload: z.string().max(600) }),
    answer: (context, request) => askHistory(context, request).episodes.slice(0, MOST_IN_PANEL),
  }),
};
