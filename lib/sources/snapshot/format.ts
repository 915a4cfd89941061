import * as z from "zod";
import { counted, listed } from "@/lib/base/english";
import type { JsonObject } from "@/lib/base/json-tree";

export const SNAPSHOT_TYPE = { apiVersion: "podfit.dev/v1", kind: "Snapshot" };
export const SNAPSHOT_VERSION = 1;

const coverage = z.union([
  z.literal("all"),
  z.object({
    cause: z.enum(["forbidden", "absent", "partial", "failed"]),
    namespaces: z.array(z.string()).readonly().optional(),
    detail: z.string().optional(),
  }),
]);

const changedAnswer = z.object({
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
  verdict: z.string(),
  cause: z.string(),
  actor: z.string(),
});

/** What podfit said of a pod or workload under its real names, and does not say under the new ones. */
export type ChangedAnswer = z.infer<typeof changedAnswer>;

const header = z.object({
  takenAt: z.string().optional(),
  source: z.string().optional(),
  anonymized: z.boolean().optional(),
  changedAnswers: z.array(changedAnswer).optional(),
  kubeVersion: z.string(),
  poolLabel: z.string().optional(),
  /** By kind. A kind that is not here was not read. */
  coverage: z.record(z.string(), coverage),
});

/** A snapshot is a list of reduced objects with these fields before its `items`. */
export type SnapshotHeader = z.infer<typeof header>;

export function isSnapshot({ apiVersion, kind }: JsonObject): boolean {
  return kind === SNAPSHOT_TYPE.kind && String(apiVersion).startsWith("podfit.dev/");
}

export function readSnapshotHeader(raw: JsonObject, fault: (predicate: string) => Error): SnapshotHeader {
  if (typeof raw.version === "number" && raw.version > SNAPSHOT_VERSION) {
    throw fault(
      `is a version ${raw.version} snapshot, and this podfit reads version ${SNAPSHOT_VERSION}. Update podfit.`,
    );
  }
  const { data, error } = header.safeParse(raw);
  if (data) return data;
  throw fault(`is a damaged snapshot: its ${error.issues[0]?.path.join(".")} is wrong. Save it again.`);
}

const MOST_NAMED = 5;

export function snapshotWarnings({ changedAnswers = [] }: Pick<SnapshotHeader, "changedAnswers">): string[] {
  if (changedAnswers.length === 0) return [];
  const each = changedAnswers.map(
    ({ kind, namespace, name, verdict, cause, actor }) =>
      `${kind} ${namespace}/${name} (${verdict}; ${cause}; ${actor})`,
  );
  return [
    `Replacing the names changed ${counted(each.length, "answer")}. The verdict, cause and actor on the real cluster: ${listed(each, "and", MOST_NAMED)}.`,
  ];
}

export type SavedCoverage = z.infer<typeof coverage>;
