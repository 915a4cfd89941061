import * as z from "zod";
import type { Cluster, NotPromise } from "@/lib/cluster/cluster";
import { type Column, columnsOf, findColumn } from "@/lib/features/matrix/columns";
import { findRow, followRow } from "@/lib/features/matrix/rows";
import { baseParams, defineQuery, nameParam, rowParams } from "@/lib/features/query";
import { extendDaemonSet } from "@/lib/fix/extend-daemon-set";
import { pinFixes } from "@/lib/fix/pin";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { columnVerdict, evidenceOf, nodeVerdicts } from "./evidence";
import { explain } from "./explanation";
import { fixesOf, ownersView, ticketFor } from "./fixes";
import { guestPage } from "./guests";
import { nodesView, poolView } from "./pool";
import { rowForColumn, withRowResult } from "./row-result";

const position = z.number().int().min(0).default(0);
const columnParams = z.object({ column: nameParam, groupBy: nameParam.optional() });
const cellParams = columnParams.extend(rowParams.shape);

function inCell<Result extends NotPromise>(
  cluster: Cluster,
  params: z.output<typeof cellParams>,
  read: (filterResult: FilterResult, column: Column) => Result,
): Result | undefined {
  const row = findRow(cluster, params.row);
  const column = findColumn(cluster, params.column, params.groupBy);
  if (!row || !column) return undefined;
  return withRowResult(cluster, rowForColumn(cluster, row, column), (filterResult) => read(filterResult, column));
}

/** Each answers with nothing once its row, column or node is gone. Fixes are asked apart, as they take longest. */
export const explanationQueries = {
  explanation: defineQuery({
    params: cellParams.partial({ column: true }),
    answer({ cluster }, { row, column, groupBy }) {
      const found = findRow(cluster, row);
      const chosen = column ? findColumn(cluster, column, groupBy) : undefined;
      return found && explain(cluster, rowForColumn(cluster, found, chosen), chosen, groupBy);
    },
  }),

  columnVerdicts: defineQuery({
    params: cellParams.omit({ column: true }),
    answer({ cluster }, params) {
      const row = findRow(cluster, params.row);
      const columns = columnsOf(cluster, params.groupBy);
      return row && withRowResult(cluster, row, (result) => columns.map((column) => columnVerdict(result, column)));
    },
  }),

  evidence: defineQuery({ params: cellParams, answer: ({ cluster }, params) => inCell(cluster, params, evidenceOf) }),

  /** `node` picks one by name, and `search` all whose name holds it. */
  nodeVerdicts: defineQuery({
    params: cellParams.extend({ node: nameParam.optional(), search: nameParam.default(""), page: position }),
    answer: ({ cluster }, params) =>
      inCell(cluster, params, (filterResult, column) => {
        const { node, search, page } = params;
        const nodes = column.nodes.filter((each) => (node ? each.name === node : each.name.includes(search)));
        return { total: nodes.length, nodes: nodeVerdicts(filterResult, nodes, page) };
      }),
  }),

  fixes: defineQuery({
    params: rowParams,
    follows: followRow,
    answer({ cluster }, { row }) {
      const subject = findRow(cluster, row)?.subject;
      return subject && { fixes: fixesOf(cluster, subject), owners: ownersView(cluster, subject) };
    },
  }),

  ticket: defineQuery({
    params: baseParams.extend({
      row: nameParam,
      since: nameParam.optional(),
      warnings: z.array(z.string().max(5000)).max(100),
    }),
    follows: followRow,
    answer(context, { row, whatIf = [], ...facts }) {
      const subject = findRow(context.cluster, row)?.subject;
      return subject && ticketFor(context, subject, { ...facts, cluster: context.sourceName, supposing: whatIf });
    },
  }),

  pinFixes: defineQuery({
    params: rowParams.extend({ pool: nameParam, strength: z.enum(["required", "preferred", "also"]) }),
    follows: followRow,
    answer({ cluster }, { row, pool, strength }) {
      const subject = findRow(cluster, row)?.subject;
      if (!subject) return undefined;
      const fixes =
        strength === "also" ? extendDaemonSet(cluster, subject, pool) : pinFixes(cluster, subject, pool, strength);
      return { fixes, owners: ownersView(cluster, subject) };
    },
  }),

  pool: defineQuery({
    params: columnParams,
    answer({ cluster }, { column, groupBy }) {
      const found = findColumn(cluster, column, groupBy);
      return found && poolView(cluster, found);
    },
  }),

  poolGuests: defineQuery({
    params: columnParams.extend({ from: position }),
    answer(context, { column, groupBy, from }) {
      const found = findColumn(context.cluster, column, groupBy);
      return found && guestPage(context, found, from);
    },
  }),

  node: defineQuery({
    params: z.object({ node: nameParam }),
    answer({ cluster }, params) {
      const node = cluster.node(params.node);
      return node && { name: node.name, ...nodesView(cluster, [node]) };
    },
  }),
};
