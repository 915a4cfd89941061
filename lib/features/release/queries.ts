import * as z from "zod";
import type { Subject } from "@/lib/cluster/subject";
import { ownershipOf } from "@/lib/fix/owners/ownership";
import { candidatesFor, releaseAbove } from "@/lib/fix/release/members";
import { releasePlans } from "@/lib/fix/release/plan";
import { membersOf } from "@/lib/fix/release/values";
import { renderFix } from "@/lib/fix/render/render";
import type { ReleaseRef } from "@/lib/k8s/readers/helm-release";
import { findRow } from "../matrix/rows";
import { defineQuery, type QueryContext } from "../query";

const name = z.string().max(1000);
const rowParams = z.object({ row: name });

function releaseOfRow(context: QueryContext, row: string): ReleaseRef | undefined {
  const subject = findRow(context, row)?.subject;
  return subject && releaseAbove(ownershipOf(context.cluster, subject));
}

function releaseSubjects(context: QueryContext, { row }: { row: string }): Subject[] {
  const [found, release] = [findRow(context, row), releaseOfRow(context, row)];
  return [...(found ? [found.subject] : []), ...(release ? candidatesFor(context.cluster, release) : [])];
}

/** A page names a release only by one of its rows, and can name no chart. */
export const releaseQueries = {
  rowRelease: defineQuery({
    params: rowParams,
    follows: releaseSubjects,
    answer(context, { row }) {
      const release = releaseOfRow(context, row);
      return release && { ...release, size: membersOf(context.cluster, { release }).length };
    },
  }),

  releasePin: defineQuery({
    params: rowParams.extend({ pool: name }),
    follows: releaseSubjects,
    proves(context, { row, pool }) {
      const release = releaseOfRow(context, row);
      return release && { release, pool };
    },
    answer(context, { row, pool }) {
      const { cluster } = context;
      const release = releaseOfRow(context, row);
      return release && { fixes: releasePlans(cluster, { release, pool }).map((plan) => renderFix(plan, cluster)) };
    },
  }),
};
