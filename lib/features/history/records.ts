import * as z from "zod";
import type { KubeObject } from "@/lib/k8s/types/meta";

// What the history keeps. Times are in UTC, to the second, so that they sort as text.

const time = z.string();

export const changeSchema = z.object({
  at: time,
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  summary: z.string(),
  manager: z.string().optional().describe("The field manager that made the change, where the object tells it."),
  isCause: z.boolean().optional().describe("With this change undone, the workload would not have waited."),
});

const phaseSchema = z.object({
  at: time,
  cause: z.string(),
  title: z.string(),
  actor: z.string(),
  summary: z.string(),
  pods: z.number(),
});

export const episodeSchema = z.object({
  id: z.string(),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
  start: time,
  end: time.optional().describe("Absent while the workload still waits."),
  pods: z.number().describe("The most pods that waited at once."),
  cause: z.string(),
  summary: z.string(),
  explanation: z.string().describe("Which change caused it, or that no recorded change does."),
  changes: z.array(changeSchema).describe("The change that caused it comes first."),
  phases: z
    .array(phaseSchema)
    .describe("One for each change of cause, and for each large change in the number of pods."),
  ending: z.string().optional(),
});

export const periodSchema = z.object({ start: time, end: time });

export type ToldChange = z.infer<typeof changeSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type Episode = z.infer<typeof episodeSchema>;
export type Period = z.infer<typeof periodSchema>;

/** A change that bears on placement, with what it takes to undo it. */
export interface RecordedChange extends Omit<ToldChange, "summary" | "isCause"> {
  /** The object's kind with its group. */
  kindKey: string;
  /** What happened, as the rest of a sentence that starts with the object: "was cordoned". */
  happened: string;
  /** For a node: its pool, and how many nodes that had. */
  pool?: { name: string; size: number };
  /** Absent if the change created the object. */
  before?: KubeObject;
  /** Absent if it deleted the object. */
  after?: KubeObject;
}

/** Everything that one look at the cluster has added. */
export interface Batch {
  episodes: Episode[];
  changes: RecordedChange[];
  /** The present stretch of watching, so far. */
  watched: Period;
  briefWaits: number;
}

export interface HistoryReader {
  /** Those that overlap the period, newest first. */
  episodes(period: Period, limit: number, workload?: { kind?: string; namespace: string; name?: string }): Episode[];
  /** The newest of those in the period, oldest first. */
  changes(period: Period, limit: number): RecordedChange[];
  /** When podfit was watching, oldest first. */
  watched(): Period[];
  briefWaits(period: Period): number;
  warnings(): string[];
}

export interface HistoryStore extends HistoryReader {
  openEpisodes(): Episode[];
  write(batch: Batch): void;
}
