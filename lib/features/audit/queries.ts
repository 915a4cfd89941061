import * as z from "zod";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { ownersView } from "@/lib/features/panel/fixes";
import { defineQuery } from "@/lib/features/query";
import { parseChange } from "@/lib/simulate/changes/changes";
import { auditSteps, ruleNamed } from "./audit";
import { FixFinder } from "./fixes/find";
import { nodeHolds } from "./node-holds";
import { recheck } from "./rules/all";
import { auditHeadline } from "./words";
import { type Audited, auditedWorkload, sampleOf } from "./workloads";

/** A finding's `id` and `changes`. */
const findingParams = z.object({ id: z.string().max(1000), changes: z.array(z.string().max(500)).max(10).optional() });

function auditedIn(cluster: Cluster, id: string): Audited | undefined {
  return auditedWorkload(cluster, id.slice(id.indexOf("/") + 1));
}

export const auditQueries = {
  /** Without fixes, which take longer than the findings do. */
  audit: defineQuery({
    params: z.object({}),
    mayLag: true,
    *answer({ cluster, namespace }) {
      const audit = yield* auditSteps(cluster, { namespace });
      return { ...audit, summary: auditHeadline(audit) };
    },
  }),

  /** Nothing if the workload has gone. No fixes if the finding has. */
  auditFixes: defineQuery({
    params: findingParams,
    follows({ cluster }, { id }): Subject[] {
      const audited = auditedIn(cluster, id);
      return audited ? [sampleOf(cluster, audited)] : [];
    },
    answer({ cluster }, { id, changes = [] }) {
      const rule = ruleNamed(id.split("/", 1).join());
      const audited = auditedIn(cluster, id);
      if (!audited) return undefined;
      const targets = changes.map((change) => parseChange(change).target);
      const finding = recheck(cluster, rule, audited, targets);
      const finder = new FixFinder(cluster);
      const fixes = typeof finding === "object" ? finder.fixesOf(finding) : [];
      return { fixes, isSearched: finder.unsearched === 0, owners: ownersView(cluster, sampleOf(cluster, audited)) };
    },
  }),

  nodeHolds: defineQuery({
    params: z.object({ node: z.string().max(300) }),
    answer: ({ cluster }, { node }) => (cluster.node(node) ? nodeHolds(cluster, node) : undefined),
  }),
};
