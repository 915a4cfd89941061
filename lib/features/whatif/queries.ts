import * as z from "zod";
import type { Subject } from "@/lib/cluster/subject";
import { findRow } from "@/lib/features/matrix/rows";
import { baseParams, defineQuery, type QueryContext } from "@/lib/features/query";
import { parseChange } from "@/lib/simulate/changes/changes";
import { withAssessment } from "./assessment";
import { choicesOf } from "./choices";
import { headroomView } from "./headroom";
import { preferencesView } from "./preferences";
import { overviewOf } from "./sections";

const MOST_ENTRIES = 40;
const podParams = z.object({ pod: z.string().max(1000) });

/** By `NAMESPACE/POD`, or by a row's id, which also serves for a workload that has no pods. */
function subjectNamed(context: QueryContext, name: string): Subject | undefined {
  return findRow(context, name.split("/").length === 2 ? `Pod/${name}` : name)?.subject;
}

export const whatIfQueries = {
  /** Takes the changes as a parameter of its own, since it needs the cluster as it is before them. */
  whatIf: defineQuery({
    params: z.object({ changes: baseParams.shape.whatIf.unwrap() }),
    answer: ({ cluster, namespace }, { changes }) =>
      withAssessment(cluster, changes.map(parseChange), (assessment) =>
        overviewOf(cluster, assessment, { namespace, most: MOST_ENTRIES }),
      ),
  }),
  whatIfChoices: defineQuery({ params: z.object({}), answer: ({ cluster }) => choicesOf(cluster) }),
  headroom: defineQuery({
    params: podParams,
    answer(context, { pod }) {
      const subject = subjectNamed(context, pod);
      return subject && headroomView(context.cluster, subject);
    },
  }),
  preferences: defineQuery({
    params: podParams,
    answer(context, { pod }) {
      const subject = subjectNamed(context, pod);
      return subject && preferencesView(context.cluster, subject);
    },
  }),
};
