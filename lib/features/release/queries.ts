import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { defineQuery, nameParam, type QueryContext, rowParams } from "@/lib/features/query";
import { ownershipOf } from "@/lib/fix/owners/ownership";
import { candidatesFor, releaseAbove } from "@/lib/fix/release/members";
import { releasePlans } from "@/lib/fix/release/plan";
import { membersOf } from "@/lib/fix/release/values";
import { renderFix } from "@/lib/fix/render/render";
import type { ReleaseRef } from "@/lib/k8s/readers/helm-release";
import { findRow, followRow } from "../matrix/rows";

function releaseOfRow(cluster: Cluster, row: string): ReleaseRef | undefined {
  const subject = findRow(cluster, row)?.subject;
  return subject && releaseAbove(ownershipOf(cluster, subject));
}

function releaseSubjects(context: QueryContext, { row }: { row: string }): Subject[] {
  const release = releaseOfRow(context.cluster, row);
  return [...followRow(context, { row }), ...(release ? candidatesFor(context.cluster, release) : [])];
}

/** A page names a release only by one of its rows, and can name no chart. */
export const releaseQueries = {
  rowRelease: defineQuery({
    params: rowParams,
    follows: releaseSubjects,
    answer({ cluster }, { row }) {
      const release = releaseOfRow(cluster, row);
      return release && { ...release, size: membersOf(cluster, { release }).length };
    },
  }),

  releasePin: defineQuery({
    params: rowParams.extend({ pool: nameParam }),
    follows: releaseSubjects,
    proves({ cluster }, { row, pool }) {
      const release = releaseOfRow(cluster, row);
      return release && { release, pool };
    },
    answer({ cluster }, { row, pool }) {
      const release = releaseOfRow(cluster, row);
      return release && { fixes: releasePlans(cluster, { release, pool }).map((plan) => renderFix(plan, cluster)) };
    },
  }),
};
