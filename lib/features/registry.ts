import type * as z from "zod";
import type { Finished } from "@/lib/base/steps";
import { auditQueries } from "@/lib/features/audit/queries";
import { checkQueries } from "@/lib/features/check/queries";
import { copiedFixQueries } from "@/lib/features/copied-fixes/queries";
import { historyQueries } from "@/lib/features/history/queries";
import { mapQueries } from "@/lib/features/map/queries";
import { matrixQueries } from "@/lib/features/matrix/queries";
import { metricsQueries } from "@/lib/features/metrics/queries";
import { explanationQueries } from "@/lib/features/panel/queries";
import { whatIfQueries } from "@/lib/features/whatif/queries";
import type { baseParams, Query } from "./query";
import { queueQueries } from "./queue/queries";
import { releaseQueries } from "./release/queries";

const queries = {
  ...matrixQueries,
  ...mapQueries,
  ...explanationQueries,
  ...whatIfQueries,
  ...checkQueries,
  ...releaseQueries,
  ...copiedFixQueries,
  ...queueQueries,
  ...auditQueries,
  ...historyQueries,
  ...metricsQueries,
};

type Queries = typeof queries;
export type QueryName = keyof Queries;
export type QueryParams<Name extends QueryName> = z.input<Queries[Name]["params"]> & z.input<typeof baseParams>;
export type QueryResult<Name extends QueryName> = Finished<ReturnType<Queries[Name]["answer"]>>;

/** Every question that a page can ask. */
export const QUERIES: ReadonlyMap<string, Query> = new Map(Object.entries<Query>(queries));
