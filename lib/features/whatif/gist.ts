import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { UpgradeView } from "./upgrades";
import type { WorkloadOutcome } from "./workloads";

/** Replicas that ran, are still wanted and certainly do not run afterwards. */
export function lostBy({ before, after, wanted, unknown }: WorkloadOutcome): number {
  return Math.max(0, Math.min(before, wanted) - after - unknown);
}

export function goesDown(workload: WorkloadOutcome): boolean {
  return lostBy(workload) > 0 && workload.after + workload.unknown === 0;
}

/** More replicas are asked for, and some of those do not run. */
export function fallsShort({ before, after, wanted, unknown, from }: WorkloadOutcome): boolean {
  return after >= before && after + unknown < wanted && from.length === 0;
}

function casualties(workloads: WorkloadOutcome[]): string | undefined {
  const down = workloads.filter(goesDown).length;
  const rest = workloads.filter((workload) => lostBy(workload) > 0).length - down;
  if (down === 0) return rest > 0 ? `${counted(rest, "workload loses", "workloads lose")} replicas` : undefined;
  const others = rest > 0 ? `, and ${counted(rest, "more loses", "more lose")} replicas` : "";
  return `${counted(down, "workload goes", "workloads go")} down${others}`;
}

/** For changes after which no workload is sure to lose a replica. Worst first. */
const MILDER: [test: (workload: WorkloadOutcome) => boolean, one: string, many: string][] = [
  [({ held }) => held > 0, "workload blocks the drain", "workloads block the drain"],
  [({ unknown }) => unknown > 0, "workload cannot be judged", "workloads cannot be judged"],
  [({ orderDependent }) => orderDependent, "workload is at risk", "workloads are at risk"],
  [fallsShort, "workload does not get all its replicas", "workloads do not get all their replicas"],
  [({ before, after }) => after > before, "workload gains replicas", "workloads gain replicas"],
];

/** What the changes come to, in a few words. Undefined if they touch no workload. */
export function gistOf(workloads: WorkloadOutcome[], upgrades: UpgradeView[]): string | undefined {
  const stall = upgrades.find(({ stallsAt }) => stallsAt)?.stallsAt;
  const hurt = casualties(workloads);
  if (stall) return `The upgrade stalls at ${code(stall)}${hurt ? `. ${hurt}` : ""}`;
  if (hurt || workloads.length === 0) return hurt;
  const news = MILDER.find(([test]) => workloads.some(test));
  return news ? counted(workloads.filter(news[0]).length, news[1], news[2]) : "Every workload keeps its replicas";
}
