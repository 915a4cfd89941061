import * as z from "zod";
import type { NotPromise } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { type Column, columnsOf, findColumn } from "@/lib/features/matrix/columns";
import { findRow } from "@/lib/features/matrix/rows";
import { baseParams, defineQuery, type QueryContext } from "@/lib/features/query";
import { extendDaemonSet } from "@/lib/fix/extend-daemon-set";
import { pinFixes } from "@/lib/fix/pin";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { columnVerdicts, evidenceOf, nodeVerdicts } from "./evidence";
import { explain } from "./explanation";
import { fixesOf, ownersView, ticketFor } from "./fixes";
import { guestPage } from "./guests";
import { nodesView, poolView } from "./pool";
import { rowForColumn, withRowResult } from "./row-result";

const name = z.string().max(1000);
const position = z.number().int().min(0).default(0);
const rowParams = z.object({ row: name });
const columnParams = z.object({ column: name, groupBy: name.optional() });
const cellParams = columnParams.extend(rowParams.shape);

function rowSubjects(context: QueryContext, { row }: { row: string }): Subject[] {
  const found = findRow(context, row);
  return found ? [found.subject] : [];
}

function inCell<Result extends NotPromise>(
  context: QueryContext,
  params: z.output<typeof cellParams>,
  read: (filterResult: FilterResult, column: Column) => Result,
): Result | undefined {
  const row = findRow(context, params.row);
  const column = findColumn(context, params.column, params.groupBy);
  return (
    row &&
    column &&
    withRowResult(context.cluster, rowForColumn(context.cluster, row, column), (filterResult) =>
      read(filterResult, column),
    )
  );
}

/** Each answers with nothing once its row, column or node is gone. Fixes are asked apart, as they take longest. */
export const explanationQueries = {
  explanation: defineQuery({
    params: cellParams.partial({ column: true }),
    answer(context, { row, column, groupBy }) {
      const found = findRow(context, row);
      const chosen = column ? findColumn(context, column, groupBy) : undefined;
      return found && explain(context, rowForColumn(context.cluster, found, chosen), chosen, groupBy);
    },
  }),

  columnVerdicts: defineQuery({
    params: cellParams.omit({ column: true }),
    answer(context, params) {
      const row = findRow(context, params.row);
      const columns = columnsOf(context.cluster, params.groupBy);
      return row && withRowResult(context.cluster, row, (filterResult) => columnVerdicts(filterResult, columns));
    },
  }),

  evidence: defineQuery({ params: cellParams, answer: (context, params) => inCell(context, params, evidenceOf) }),

  /** `node` picks one by name, and `search` all whose name holds it. */
  nodeVerdicts: defineQuery({
    params: cellParams.extend({ node: name.optional(), search: name.default(""), page: position }),
    answer: (context, params) =>
      inCell(context, params, (filterResult, column) => {
        const { node, search, page } = params;
        const nodes = column.nodes.filter((each) => (node ? each.name === node : each.name.includes(search)));
        return { total: nodes.length, nodes: nodeVerdicts(filterResult, nodes, page) };
      }),
  }),

  fixes: defineQuery({
    params: rowParams,
    follows: rowSubjects,
    answer(context, params) {
      const [subject] = rowSubjects(context, params);
      return subject && { fixes: fixesOf(context.cluster, subject), owners: ownersView(context.cluster, subject) };
    },
  }),

  ticket: defineQuery({
    params: baseParams.extend({ row: name, since: name.optional(), warnings: z.array(z.string().max(5000)).max(100) }),
    follows: rowSubjects,
    answer(context, { row, whatIf = [], ...facts }) {
      const [subject] = rowSubjects(context, { row });
      return subject && ticketFor(context, subject, { ...facts, cluster: context.sourceName, supposing: whatIf });
    },
  }),

  pinFixes: defineQuery({
    params: rowParams.extend({ pool: name, strength: z.enum(["required", "preferred", "also"]) }),
    follows: rowSubjects,
    answer(context, params) {
      const [subject] = rowSubjects(context, params);
      if (!subject) return undefined;
      const { cluster } = context;
      const { pool, strength } = params;
      const fixes =
        strength === "also" ? extendDaemonSet(cluster, subject, pool) : pinFixes(cluster, subject, pool, strength);
      return { fixes, owners: ownersView(cluster, subject) };
    },
  }),

  pool: defineQuery({
    params: columnParams,
    answer(context, { column, groupBy }) {
      const found = findColumn(context, column, groupBy);
      return found && poolView(context.cluster, found);
    },
  }),

  poolGuests: defineQuery({
    params: columnParams.extend({ from: position }),
    answer(context, { column, groupBy, from }) {
      const found = findColumn(context, column, groupBy);
      return found && guestPage(context, found, from);
    },
  }),

  node: defineQuery({
    params: z.object({ node: name }),
    answer({ cluster }, params) {
      const node = cluster.node(params.node);
      return node && { name: node.name, ...nodesView(cluster, [node]) };
    },
  }),
};
