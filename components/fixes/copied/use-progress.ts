import { useEffect } from "react";
import { useQuery } from "@/components/data/use-query";
import { useStatus } from "@/components/data/use-status";
import { baselineOf, progressOf } from "@/lib/features/copied-fixes/progress";
import { distinct } from "@/lib/fix/plan/distinct";
import { nameOf } from "@/lib/fix/plan/target";
import { type CopiedFix, changeCopiedFixes } from "./store";

/** Keeps the progress of the live cluster's fixes up to date. Gives the test for a fix that is being followed. */
export function useProgress(fixes: CopiedFix[]): (fix: CopiedFix) => boolean {
  const status = useStatus();
  const cluster = status?.type === "live" && status.state === "ready" ? status.name : undefined;
  const workloads = distinct(fixes.filter((fix) => isFrom(cluster, fix)).flatMap((fix) => fix.workloads));
  // Progress is read from the real cluster, even during a what-if.
  const { data, loading } = useQuery("workloadStates", workloads.length > 0 ? { workloads, whatIf: [] } : undefined);
  const unseen = fixes.filter(({ baseline }) => !baseline).length;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new copy needs its baseline even if the answer is the same
  useEffect(() => {
    if (!data || loading) return;
    const byName = new Map(data.map(({ ref, state }) => [nameOf(ref), state]));
    const updated = (fix: CopiedFix): CopiedFix => {
      const states = fix.workloads.flatMap((ref) => byName.get(nameOf(ref)) ?? []);
      if (!isFrom(cluster, fix) || states.length < fix.workloads.length) return fix;
      const { baseline = baselineOf(states) } = fix;
      return { ...fix, baseline, progress: progressOf(baseline, states, fix.poolsAfter, fix.progress) };
    };
    changeCopiedFixes((all) => all.map(updated));
  }, [data, loading, cluster, unseen]);

  return (fix) => isFrom(cluster, fix);
}

function isFrom(cluster: string | undefined, { source, workloads }: CopiedFix): boolean {
  return source.type === "live" && source.name === cluster && workloads.length > 0;
}
