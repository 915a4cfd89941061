import type { Cluster } from "@/lib/model/cluster";
import type { Subject } from "@/lib/model/subject";
import { subjectOfMove, withAssessment } from "@/lib/views/whatif/assessment";
import { whatIfReport } from "@/lib/views/whatif/report";
import type { Change } from "@/lib/whatif/changes";
import type { DetailOptions } from "./reports";
import type { Session } from "./session";

function unplacedBy(cluster: Cluster, changes: readonly Change[]): Subject[] {
  return withAssessment(cluster, changes, ({ moves }) =>
    moves.filter(({ node }) => !node).map((move) => subjectOfMove(cluster, move)),
  );
}

export async function whatIfAnswer(
  session: Session,
  changes: readonly Change[],
  detail: DetailOptions,
): Promise<ReturnType<typeof whatIfReport>> {
  const { cluster, namespace } = session.context();
  // Finding the pods without a node takes a whole run, which is spared when there is nothing more to read.
  const mayLackData = session.source.status().type === "live" || cluster.gaps().length > 0;
  const unplaced = mayLackData ? unplacedBy(cluster, changes) : [];
  if (detail.fixes) await session.readOwners(() => unplaced);
  return whatIfReport(cluster, changes, { ...detail, namespace, warnings: session.warnings(unplaced) });
}
