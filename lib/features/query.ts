import * as z from "zod";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Wanted } from "@/lib/cluster/wanted";
import type { ReleaseRequest } from "@/lib/fix/release/request";
import type { Pod } from "@/lib/k8s/types/pod";
import type { HistoryReader } from "./history/records";

/** What a query may know besides the cluster. */
export interface QueryContext {
  cluster: Cluster;
  now: Date;
  /** The `-n` flag: it narrows the rows, never who occupies the nodes. */
  namespace?: string;
  /** The context or files being read, for commands and tickets. */
  sourceName: string;
  /** Under a what-if: the pods that it displaces and that find no other node. */
  casualties?: Pod[];
  /** Only a server keeps one. */
  history?(): HistoryReader;
}

export const nameParam = z.string().max(1000);
export const rowParams = z.object({ row: nameParam });
/** What-if changes, in their URL form. */
export const changesParam = z.array(z.string().max(500)).max(100);

/** Every query takes the what-if changes, and is answered as if they had been made. */
export const baseParams = z.object({ whatIf: changesParam.optional() });

/** A question that the page or the terminal can ask. Its result is plain JSON. */
export interface Query<Params extends z.ZodType = z.ZodType, Result = unknown> {
  params: Params;
  /** Subjects whose owners the answer follows. The service reads those owners first. */
  follows?(context: QueryContext, params: z.output<Params>): Subject[];
  /** A move of a whole release that the answer offers. The service has Helm prove its values first, if it can. */
  proves?(context: QueryContext, params: z.output<Params>): ReleaseRequest | undefined;
  /** Anything else to read first. */
  wants?(context: QueryContext, params: z.output<Params>): Wanted[];
  /** A slow answer is given again for a while, even if the cluster has changed. */
  mayLag?: boolean;
  /** Long work gives `Steps`. */
  answer(context: QueryContext, params: z.output<Params>): Result;
}

export function defineQuery<Params extends z.ZodType, Result>(query: Query<Params, Result>): Query<Params, Result> {
  return query;
}
