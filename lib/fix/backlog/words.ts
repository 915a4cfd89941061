import { counted } from "@/lib/base/english";
import type { FixPlan } from "../plan/plan";
import type { Backlog } from "./backlog";

export function describeBacklog({ pods, workloads }: Backlog): string {
  return `${counted(pods, "pod")} of ${counted(workloads, "workload")}`;
}

export function backlogNote(backlog: Backlog): string {
  const count = backlog.isCertain
    ? "The count holds all at once, in whatever order they are placed."
    : "The largest pods may still wait if the scheduler spreads the small ones first. If so, look again.";
  return `${describeBacklog(backlog)} wait for this room, and any of them could take a new node. ${count} Pods that finish make room for others, so fewer nodes may clear the backlog over time.`;
}

export function forBacklog(plan: FixPlan, { workloads, pods }: Backlog): FixPlan {
  const title = `${plan.title} for all ${counted(workloads, "waiting workload")}`;
  return { ...plan, title, backlog: { workloads, pods } };
}
