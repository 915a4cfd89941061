import * as z from "zod";
import { findRow, type Row } from "@/lib/features/matrix/rows";
import { baseParams, defineQuery, type QueryContext } from "@/lib/features/query";
import { parseChange } from "@/lib/simulate/changes/changes";
import { capacityMap, resourcesOf } from "./capacity";
import { mapFixes } from "./fixes";
import { mapMoves } from "./moves";
import { nodeDetail } from "./node";
import { workloadMap } from "./workload-map";
import { workloadChoices } from "./workloads";

const name = z.string().max(1000);
/** `by` is the node label that the columns follow. Without it they are zones. */
const mapParams = z.object({ row: name.optional(), by: name.optional() });

function chosenRow(context: QueryContext, { row }: { row?: string }): Row | undefined {
  return row ? findRow(context, row) : undefined;
}

export const mapQueries = {
  /** Once its row is gone, it answers as if none were chosen. */
  map: defineQuery({
    params: mapParams,
    answer(context, params) {
      const { cluster } = context;
      const row = chosenRow(context, params);
      return row ? workloadMap(cluster, row, params.by) : capacityMap(cluster, resourcesOf(cluster), params.by);
    },
  }),

  mapFixes: defineQuery({
    params: z.object({ row: name }),
    follows: (context, params) => [chosenRow(context, params)?.subject ?? []].flat(),
    answer(context, params) {
      const row = chosenRow(context, params);
      return row && { row: params.row, fixes: mapFixes(context.cluster, row.subject) };
    },
  }),

  /** Takes the changes as a parameter of its own, since it needs the cluster as it is before them. */
  mapMoves: defineQuery({
    params: mapParams.extend({ changes: baseParams.shape.whatIf.unwrap() }),
    answer: ({ cluster }, { changes, row, by }) => mapMoves(cluster, changes.map(parseChange), row, by),
  }),

  mapNode: defineQuery({
    params: z.object({ node: name, row: name.optional() }),
    answer(context, params) {
      const node = context.cluster.node(params.node);
      return node && nodeDetail(context.cluster, node, chosenRow(context, params));
    },
  }),

  mapWorkloads: defineQuery({
    params: z.object({ search: name.default("") }),
    answer: (context, { search }) => workloadChoices(context, search),
  }),
};
