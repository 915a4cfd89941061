import type { Cause } from "@/lib/causes/cause";
import { diagnose } from "@/lib/causes/diagnose";
import { nearMisses } from "@/lib/causes/near-miss";
import { withJudgement } from "@/lib/engine/judge";
import type { Cluster } from "@/lib/model/cluster";
import type { Subject } from "@/lib/model/subject";
import { editableOf } from "./editable";
import type { Quest } from "./explore";
import { openings } from "./openings";

/** What is wrong with a subject, and where a search for edits starts. */
export interface Plan extends Quest {
  /** The main one first. */
  causes: Cause[];
}

export function planFor(cluster: Cluster, subject: Subject, pool?: string): Plan {
  const { diagnosis, misses, open } = withJudgement(cluster, subject.pod, (judgement) => {
    const nodes = pool === undefined ? cluster.nodes : (cluster.pools.find(({ name }) => name === pool)?.nodes ?? []);
    const open = nodes.some((node) => judgement.outcome(node) !== "fail");
    return { diagnosis: diagnose(subject, judgement), misses: nearMisses(judgement), open };
  });
  const causes = [diagnosis.cause, ...diagnosis.also];
  const editable = editableOf(cluster, subject);
  const named = causes.flatMap((cause) => (cause.code === "near-miss" ? cause.misses : []));
  const blocked = subject.state === "pending" ? !open : subject.state !== "not-starting";
  // A pod that no filter holds back needs only what its diagnosis names.
  const starts = openings(cluster, editable, causes, blocked ? misses : named);
  return {
    editable,
    causes,
    pool,
    intended: diagnosis.pool,
    openings: starts.filter((edits) => blocked || edits.length > 0),
  };
}
