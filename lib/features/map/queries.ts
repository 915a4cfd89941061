import * as z from "zod";
import { findRow, followRow } from "@/lib/features/matrix/rows";
import { changesParam, defineQuery, nameParam, rowParams } from "@/lib/features/query";
import { parseChange } from "@/lib/simulate/changes/changes";
import { capacityMap, resourcesOf } from "./capacity";
import { mapFixes } from "./fixes";
import { mapMoves } from "./moves";
import { nodeDetail } from "./node";
import { workloadMap } from "./workload-map";
import { workloadChoices } from "./workloads";

/** `by` is the node label that the columns follow. Without it they are zones. */
const mapParams = z.object({ row: nameParam.optional(), by: nameParam.optional() });

export const mapQueries = {
  /** Once its row is gone, it answers as if none were chosen. */
  map: defineQuery({
    params: mapParams,
    answer({ cluster }, { row, by }) {
      const chosen = row && findRow(cluster, row);
      return chosen ? workloadMap(cluster, chosen, by) : capacityMap(cluster, resourcesOf(cluster), by);
    },
  }),

  mapFixes: defineQuery({
    params: rowParams,
    follows: followRow,
    answer({ cluster }, { row }) {
      const subject = findRow(cluster, row)?.subject;
      return subject && { row, fixes: mapFixes(cluster, subject) };
    },
  }),

  /** Takes the changes as a parameter of its own, since it needs the cluster as it is before them. */
  mapMoves: defineQuery({
    params: mapParams.extend({ changes: changesParam }),
    answer: ({ cluster }, { changes, row, by }) => mapMoves(cluster, changes.map(parseChange), row, by),
  }),

  mapNode: defineQuery({
    params: z.object({ node: nameParam, row: nameParam.optional() }),
    answer({ cluster }, params) {
      const node = cluster.node(params.node);
      return node && nodeDetail(cluster, node, params.row ? findRow(cluster, params.row) : undefined);
    },
  }),

  mapWorkloads: defineQuery({
    params: z.object({ search: nameParam.default("") }),
    answer: (context, { search }) => workloadChoices(context, search),
  }),
};
