import { sumBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { BudgetWait } from "@/lib/simulate/changes/budgets";
import type { JobFailure } from "@/lib/simulate/changes/jobs";
import type { Eviction, Move } from "@/lib/simulate/changes/outcome";
import type { WhatIfAssessment } from "./assessment";
import type { UpgradeView } from "./upgrades";
import type { WorkloadOutcome } from "./workloads";

const DEPARTURES: Record<Eviction["why"], (nodes: string) => string> = {
  drain: (nodes) => `Drained from ${nodes}`,
  upgrade: (nodes) => `Drained from ${nodes} by the upgrade`,
  "node-lost": (nodes) => `Evicted from the lost node ${nodes}`,
  "pool-removed": () => "Evicted from the removed pool",
  "zone-lost": () => "Evicted from the lost zone",
  taint: (nodes) => `Evicted by the taint from ${nodes}`,
  restart: (nodes) => `Deleted from ${nodes}`,
  preempted: (nodes) => `Preempted on ${nodes}`,
};

function nameList(names: string[]): string {
  return codes(unique(names), "and", 3);
}

export function describeJobFailure(failure: JobFailure): string {
  const job = `Job ${code(failure.job)}`;
  switch (failure.by) {
    case "backoffLimit":
      return `${job} fails for good, because an eviction counts against its ${code(`backoffLimit: ${failure.limit}`)}`;
    case "podFailurePolicy":
      return `${job} fails for good, because its \`podFailurePolicy\` says \`FailJob\` for an evicted pod`;
    case "maxFailedIndexes":
      return `${job} fails for good, because more indexes fail than its \`maxFailedIndexes\` allows`;
    case "index":
      return `its index of ${job} fails for good`;
  }
}

/** `kubectl drain` refuses to start while such a pod is on the node. */
export function losesLocalData({ left }: Move): boolean {
  return left?.why === "drain" && Boolean(left.pod.spec.volumes?.some(({ emptyDir }) => emptyDir));
}

export const LOCAL_DATA =
  "`kubectl drain` stops on it without `--delete-emptydir-data`, and with that flag the data is lost.";

/** How these pods, which are alike, came to need a node. */
export function origin(moves: readonly Move[]): string {
  const { left, role, pod, isBare, jobFailure } = moves[0] as Move;
  if (!left) return role === "pending" ? "Pending now" : isDaemonPod(pod) ? "New DaemonSet pod" : "New replica";
  const delay = left.afterSeconds ? ` after ${left.afterSeconds} s` : "";
  const departure = DEPARTURES[left.why](nameList(moves.flatMap((move) => move.left?.node ?? []))) + delay;
  if (jobFailure) return `${departure}, and ${describeJobFailure(jobFailure)}`;
  return isBare ? `${departure}, and no controller recreates it` : departure;
}

/** For pods that find a node. */
export function landing(cluster: Cluster, moves: readonly Move[]): string {
  const nodes = moves.flatMap(({ node }) => node ?? []);
  const pools = nodes.map((name) => {
    const node = cluster.node(name);
    return node ? cluster.poolOf(node).name : name;
  });
  const where = `${nameList(nodes)} in ${nameList(pools)}`;
  return moves[0]?.isBare
    ? `${origin(moves)}. If someone ${moves[0].jobFailure ? "runs it again" : "does"}, it fits on ${where}.`
    : `${origin(moves)}; would likely go to ${where}.`;
}

export function describeBudgetWait({ effect, evicted, lost, allowed }: BudgetWait): string {
  const pods = counted(evicted, "pod");
  return {
    overlaps: `Another budget selects the same pods, and the API refuses to evict a pod that has two. Make the selectors distinct.`,
    "allows-none": `It allows no disruption, so the drain cannot evict its ${pods}. Add a replica or loosen the budget.`,
    "runs-out": `It allows ${counted(allowed, "disruption")}, and ${lost} of its ${pods} would not come back, so the drain would stall. Make room first.`,
    slows: `It lets ${allowed} of its ${pods} go at a time, so the drain waits for replacements to be ready.`,
  }[effect];
}

function tally(moves: readonly Move[], whenAllFit: string): string {
  const some = (isCounted: (move: Move) => unknown, one: string, many: string): string[] => {
    const { length } = moves.filter(isCounted);
    return length > 0 ? [`${length} ${length === 1 ? one : many}`] : [];
  };
  const isLost = ({ verdict, isBare }: Move): boolean => verdict === "fits" && isBare === true;
  const parts = [
    ...some(({ verdict, isHeld }) => verdict === "blocked" && !isHeld, "has nowhere to go", "have nowhere to go"),
    ...some(({ verdict, isHeld }) => verdict === "blocked" && isHeld, "is never created", "are never created"),
    ...some(({ verdict }) => verdict === "unknown", "cannot be judged", "cannot be judged"),
    ...some((move) => isLost(move) && move.jobFailure, "fails its Job for good", "fail their Jobs for good"),
    ...some((move) => isLost(move) && !move.jobFailure, "is deleted for good", "are deleted for good"),
  ];
  return listed(parts, "and", parts.length) || whenAllFit;
}

function upgradeSentence({ pool, stallsAt }: UpgradeView): string {
  return `The upgrade of ${code(pool)} ${stallsAt ? `stalls at ${code(stallsAt)}` : "finishes"}`;
}

function orderSentence(atRisk: Pod[]): string {
  const pods = atRisk.length > 0 ? `, which puts ${codes(atRisk.map(fullName), "and", 3)} at risk` : "";
  return `The result depends on the order of placement${pods}`;
}

export function describeReplicas({ before, after, wanted, unknown, held, orderDependent }: WorkloadOutcome): string {
  const remarks = [
    after < wanted && wanted !== before && `it wants ${wanted}`,
    unknown > 0 && `${unknown} more cannot be judged`,
    held > 0 && `a budget keeps ${held} on the drained node`,
    orderDependent && "depends on the order",
  ].filter(Boolean);
  return `${before} → ${after}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}`;
}

/** `hopedForCure`: some pods are Pending, and a change opens nodes. */
export function headline(
  cluster: Cluster,
  findings: Omit<WhatIfAssessment, "headline">,
  hopedForCure: boolean,
): string {
  const { moves, orderDependent, atRisk, workloads, upgrades } = findings;
  const stranded = sumBy(findings.stranded, ({ pods, verdict }) => (verdict === "blocked" ? pods.length : 0));
  const stalling = findings.budgetWaits.filter(({ effect }) => effect !== "slows").length;
  const down = workloads
    .filter(
      ({ kind, before, after, wanted, unknown }) => kind !== "Pod" && before > 0 && wanted > 0 && after + unknown === 0,
    )
    .map(({ namespace, name }) => `${namespace}/${name}`);
  const localData = moves.filter(losesLocalData).length;
  const [displaced = [], added = [], cured = []] = ["displaced", "added", "pending"].map((role) =>
    moves.filter((move) => move.role === role),
  );
  const are = (pods: readonly Move[], noun: string): string =>
    `${counted(pods.length, noun)} ${pods.length === 1 ? "is" : "are"}`;
  const allFit = (pods: readonly Move[]): string => (pods.length === 1 ? "it finds a node" : "all find a node");
  const nobody = cluster.gap("Pod") ? "No pod that could be read is displaced" : "No pod is displaced";
  const sentences = [
    ...upgrades.map(upgradeSentence),
    displaced.length > 0 ? `${are(displaced, "pod")} displaced: ${tally(displaced, allFit(displaced))}` : nobody,
    down.length > 0 && `${codes(down, "and", 3)} would have no running replica`,
    added.length > 0 && `${are(added, "pod")} added: ${tally(added, allFit(added))}`,
    cured.length > 0 ? `${are(cured, "Pending pod")} cured` : hopedForCure && "No Pending pod is cured",
    stranded > 0 && `${counted(stranded, "pod")} could not come back after a restart`,
    stalling > 0 && `${counted(stalling, "disruption budget")} would stall the drain`,
    localData > 0 && `The drain stops on ${counted(localData, "pod")} with \`emptyDir\` data, unless told to delete it`,
    orderDependent && orderSentence(atRisk),
  ];
  return sentences
    .filter(Boolean)
    .map((sentence) => `${sentence}.`)
    .join(" ");
}
