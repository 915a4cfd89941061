import * as z from "zod";
import { baseParams, defineQuery, nameParam } from "@/lib/features/query";
import { columnsOf } from "./columns";
import { caseFilter, rowFilter } from "./filter";
import { layoutOf } from "./layout";
import { listing } from "./listing";
import { rowView } from "./row-view";
import { findEntry } from "./rows";
import { judgeChanged } from "./scan";
import { FOLDS } from "./states";
import { usageOf } from "./usage";

const groupBy = nameParam.optional();

export const matrixQueries = {
  /** Which rows there are, and the tallies. */
  matrixListing: defineQuery({
    params: baseParams
      .extend(rowFilter.shape)
      .extend({ pass: z.number().optional(), fold: z.enum(FOLDS).default("auto") }),
    *answer(context, params) {
      yield* judgeChanged(context, params.whatIf);
      return listing(context, params);
    },
  }),

  matrixLayout: defineQuery({
    params: z.object({ groupBy }),
    answer: ({ cluster }, params) => layoutOf(cluster, params.groupBy),
  }),

  /** The part of the matrix that is on screen. `gone` lists the rows that no longer exist. */
  matrixRows: defineQuery({
    params: caseFilter.extend({ rows: z.array(nameParam).max(200), columns: z.array(nameParam).max(200), groupBy }),
    answer({ cluster }, params) {
      const columns = columnsOf(cluster, params.groupBy);
      const asked = columns.filter(({ id }) => params.columns.includes(id));
      const views = params.rows.map((id) => {
        const entry = findEntry(cluster, id);
        return entry && rowView(cluster, entry, params, columns, asked);
      });
      return {
        rows: views.filter((view) => view !== undefined),
        gone: params.rows.filter((_, index) => !views[index]),
      };
    },
  }),

  /** The taints and the load of these columns, or of all. */
  poolUsage: defineQuery({
    params: z.object({ columns: z.array(nameParam).max(200).optional(), groupBy }),
    answer: ({ cluster }, params) =>
      columnsOf(cluster, params.groupBy)
        .filter(({ id }) => params.columns?.includes(id) ?? true)
        .map((column) => usageOf(cluster, column)),
  }),
};
