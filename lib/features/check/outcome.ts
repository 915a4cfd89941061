import { listed } from "@/lib/base/english";
import { codes } from "@/lib/base/prose";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { type PolicyBreach, policyBreach } from "@/lib/diagnose/policy";
import { fullName } from "@/lib/k8s/kinds";
import { unbound } from "@/lib/k8s/pods";
import { isWorkload, templateOf } from "@/lib/k8s/workloads";
import { judgedEntry, type ReportEntry } from "@/lib/report/entry";
import { poolList } from "@/lib/report/words/phrases";
import { runFilters } from "@/lib/scheduler/run-filters";
import { playRollout, type Rollout } from "@/lib/simulate/controllers/rollout";
import { deletePod, provideClaims } from "@/lib/simulate/lifecycle";
import { type CheckColumn, checkColumns } from "./columns";
import { admitSample, applyRunnable, asApplied, liveVersionOf, poolsReached } from "./manifests/apply";
import { proposedSubject } from "./manifests/file-fixes";
import type { Runnable } from "./manifests/input";
import { describeAdditions, describeShortfall, describeSuccess } from "./words";

/** What to work out besides the verdict: one for each node, and the page's cell for each pool. */
export interface Detail {
  nodes?: boolean;
  columns?: boolean;
}

export interface ManifestResult {
  entry: ReportEntry;
  notes: string[];
  orderDependent: boolean;
  columns?: CheckColumn[];
}

/** The filters may pass these pods, but no scheduler that podfit knows will place them. */
const UNSCHEDULED = new Set<ReportEntry["cause"]>(["gated", "other-scheduler"]);

/** Lifts the workload off its nodes, so that one pod can show everywhere that any replica might go. */
function sampleOfPlaced(cluster: Hypothesis, subject: Subject, { placed }: Rollout): Subject {
  for (const { pod } of placed) deletePod(cluster, pod);
  const first = subject.workload?.kind === "DaemonSet" ? undefined : placed[0]?.pod;
  const ownsClaims = first?.spec.resourceClaims ?? first?.spec.volumes?.find(({ ephemeral }) => ephemeral);
  return first && !ownsClaims
    ? { ...subject, pod: unbound(first) }
    : { ...subject, pod: provideClaims(cluster, subject.pod) };
}

function settled(cluster: Cluster, entry: ReportEntry, rollout: Rollout): ReportEntry {
  if (UNSCHEDULED.has(entry.cause)) return { ...entry, placed: 0 };
  const summary = describeSuccess(rollout, poolsReached(cluster, rollout));
  const fits: ReportEntry = {
    ...entry,
    verdict: "fits",
    cause: "fits",
    actor: "nobody",
    preemption: undefined,
    summary,
  };
  if (rollout.gaps.length === 0) return fits;
  const kinds = listed(rollout.gaps.map(({ kind }) => kind));
  const caveat = `But ${kinds} objects were not read, and one of them could change or refuse the pods.`;
  return { ...fits, verdict: "unknown", cause: "unknown", summary: `${summary} ${caveat}` };
}

function outsidePolicy(entry: ReportEntry, policyBreach: PolicyBreach): ReportEntry {
  const { allowed, outside } = policyBreach;
  const summary = `${entry.summary} It could land in ${poolList(outside)}, but the policy puts it in ${poolList(allowed)}.`;
  return {
    ...entry,
    ...(entry.verdict === "fits" && { cause: "misplaced", actor: "workload-team" }),
    summary,
    policyBreach,
  };
}

/** A change that podfit cannot see, to `env` say, would replace the pods all the same. */
function wouldStallIfRestarted(cluster: Cluster, object: Runnable): boolean {
  if (!isWorkload(object)) return false;
  const [live, applied] = [liveVersionOf(cluster, object), asApplied(cluster, object)];
  if (!live || templateOf(live) !== templateOf(applied)) return false;
  return cluster.suppose((cluster) => playRollout(cluster, applied, { restart: true }).stalled !== undefined);
}

function notesOn({ evicted, mustDelete }: Rollout): string[] {
  return [
    ...(evicted.length > 0 ? [`To make room, it evicts ${codes(evicted.map(fullName))}.`] : []),
    ...(mustDelete.length > 0 ? [`Delete ${codes(mustDelete.map(fullName))} as well: its controller will not.`] : []),
  ];
}

/** What becomes of one manifest in the cluster as it now is. */
export function outcomeOf(cluster: Cluster, object: Runnable, { nodes = false, columns }: Detail): ManifestResult {
  const proposed = proposedSubject(cluster, object);
  const isUpdate = isWorkload(object) && liveVersionOf(cluster, object) !== undefined;
  const notes = describeAdditions(admitSample(cluster, object).additions);
  const mightStall = wouldStallIfRestarted(cluster, object);

  return cluster.suppose((cluster) => {
    const rollout = applyRunnable(cluster, object);
    const { stalled: stuck, replicas, placed, orderDependent } = rollout;
    const matchesNoNode = object.kind === "DaemonSet" && replicas === 0;
    const subject = stuck ? { ...proposed, pod: stuck.pod } : sampleOfPlaced(cluster, proposed, rollout);
    const filterResult = runFilters(cluster, subject.pod);
    const judged = { ...judgedEntry(subject, filterResult, nodes), replicas, placed: placed.length };
    const verdict = judged.verdict === "unknown" || rollout.unknown ? "unknown" : "blocked";
    const summary = stuck
      ? describeShortfall(rollout, isUpdate, verdict === "unknown") + judged.summary
      : judged.summary;
    const entry: ReportEntry =
      stuck || matchesNoNode ? { ...judged, verdict, summary } : settled(cluster, judged, rollout);
    const breach = policyBreach(cluster, proposed.pod, proposed.workload);
    if (mightStall && !stuck) {
      notes.push(
        "Its pods need no replacing, as far as podfit sees. If another field such as `env` changed, that rollout would stall.",
      );
    }
    return {
      entry: breach ? outsidePolicy(entry, breach) : entry,
      notes: [...notes, ...notesOn(rollout)],
      orderDependent,
      columns: columns ? checkColumns(filterResult, entry.pool) : undefined,
    };
  });
}
