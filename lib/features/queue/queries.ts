import { gangCauses } from "@/lib/diagnose/queues/gangs";
import { defineQuery, rowParams } from "@/lib/features/query";
import { gangEntry } from "@/lib/report/queue-entry";
import { gangOf } from "@/lib/simulate/queues/gangs";
import { standingFor } from "@/lib/simulate/queues/queued";
import { findEntry, findRow } from "../matrix/rows";
import { queueView } from "./view";

export const queueQueries = {
  /** The queue and the gang that have a say in a row, if any do. */
  rowQueue: defineQuery({
    params: rowParams,
    answer({ cluster }, { row }) {
      const subject = findRow(cluster, row)?.subject;
      const standing = subject && standingFor(cluster, subject);
      const queue = standing && queueView(cluster, standing);
      const group = subject?.state === "pending" ? gangOf(cluster, subject.pod) : undefined;
      const [cause] = subject && group ? gangCauses(cluster, subject.pod, group) : [];
      const named = [...(queue?.line ?? []), ...(queue?.quotas.items.flatMap(({ holders }) => holders.items) ?? [])];
      return {
        queue,
        gang: cause && gangEntry(cause),
        // An owner of an unknown kind that runs well has no row.
        rows: named.map((owner) => owner.row).filter((id) => findEntry(cluster, id)),
      };
    },
  }),
};
