import type { Cause } from "@/lib/causes/cause";
import { diagnose } from "@/lib/causes/diagnose";
import { type NearMiss, nearMisses } from "@/lib/causes/near-miss";
import { withJudgement } from "@/lib/engine/judge";
import type { Cluster } from "@/lib/model/cluster";
import type { Subject } from "@/lib/model/subject";
import { admit } from "@/lib/simulate/admission";
import { samplePod } from "@/lib/simulate/controller-pods";
import { type Editable, editableOf } from "./editable";
import type { Quest } from "./explore";
import { openings } from "./openings";

/** What is wrong with a subject, and where a search for edits starts. */
export interface Plan extends Quest {
  /** The main one first. */
  causes: Cause[];
  blocked: boolean;
}

/** The template is what gets edited, and it may have changed since the pod was made. */
function missesInTemplate(cluster: Cluster, { workload, subject }: Editable): NearMiss[] {
  const pod = workload ? admit(cluster, samplePod(cluster, workload)).pod : subject.pod;
  return withJudgement(cluster, pod, nearMisses);
}

export function planFor(cluster: Cluster, subject: Subject, pool?: string): Plan {
  const { diagnosis, open } = withJudgement(cluster, subject.pod, (judgement) => {
    const nodes = pool === undefined ? cluster.nodes : (cluster.pools.find(({ name }) => name === pool)?.nodes ?? []);
    return { diagnosis: diagnose(subject, judgement), open: nodes.some((node) => judgement.outcome(node) !== "fail") };
  });
  const causes = [diagnosis.cause, ...diagnosis.also];
  const editable = editableOf(cluster, subject);
  const plan = { editable, causes, pool, intended: diagnosis.pool, blocked: diagnosis.verdict === "blocked" };
  if (subject.state === "running") return { ...plan, openings: [] };
  const filtered = subject.state === "pending" ? !open : subject.state !== "not-starting";
  const isHeld = filtered || (subject.state === "pending" && diagnosis.verdict === "blocked");
  // A pod that nothing holds back from a node needs only what its diagnosis names.
  const named = causes.flatMap((cause) => (cause.code === "near-miss" ? cause.misses : []));
  const starts = openings({ cluster, editable, causes, misses: isHeld ? missesInTemplate(cluster, editable) : named });
  return { ...plan, openings: starts.filter((edits) => isHeld || edits.length > 0) };
}
