import * as z from "zod";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { findRow } from "@/lib/features/matrix/rows";
import { changesParam, defineQuery, nameParam } from "@/lib/features/query";
import { parseChange } from "@/lib/simulate/changes/changes";
import { withAssessment } from "./assessment";
import { choicesOf } from "./choices";
import { headroomView } from "./headroom";
import { preferencesView } from "./preferences";
import { overviewOf } from "./sections";

const MOST_ENTRIES = 40;

/** `pod` is `NAMESPACE/POD`, or a row's id, which also serves for a workload that has no pods. */
function podQuery<View>(view: (cluster: Cluster, subject: Subject) => View) {
  return defineQuery({
    params: z.object({ pod: nameParam }),
    answer({ cluster }, { pod }) {
      const subject = findRow(cluster, pod.split("/").length === 2 ? `Pod/${pod}` : pod)?.subject;
      return subject && view(cluster, subject);
    },
  });
}

export const whatIfQueries = {
  /** Takes the changes as a parameter of its own, since it needs the cluster as it is before them. */
  whatIf: defineQuery({
    params: z.object({ changes: changesParam }),
    answer: ({ cluster, namespace }, { changes }) =>
      withAssessment(cluster, changes.map(parseChange), (assessment) =>
        overviewOf(cluster, assessment, { namespace, most: MOST_ENTRIES }),
      ),
  }),
  whatIfChoices: defineQuery({ params: z.object({}), answer: ({ cluster }) => choicesOf(cluster) }),
  headroom: podQuery(headroomView),
  preferences: podQuery(preferencesView),
};
