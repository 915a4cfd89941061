import type { Judgement } from "@/lib/engine/judge";
import type { GrowablePool } from "@/lib/growth/growable-pools";
import type { Growth } from "@/lib/growth/growth";
import { judgeGrowth } from "@/lib/growth/judge-growth";
import { describeGrowth } from "@/lib/report/words/pools";
import { describeFinding } from "@/lib/report/words/reasons";

/** What would happen if the pool added a node. */
export interface FreshNodeView {
  outcome: Growth["outcome"];
  text: string;
}

export function freshNodeView({ cluster, pod }: Judgement, pool: GrowablePool): FreshNodeView {
  const growth = judgeGrowth(cluster, pod, pool);
  const findings = growth.outcome === "would-not-fit" ? growth.findings : [];
  const sentences = [describeGrowth(growth), ...findings.map((finding) => describeFinding(finding, cluster))];
  return { outcome: growth.outcome, text: sentences.join(" ") };
}
