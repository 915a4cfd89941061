import { counted } from "@/lib/base/english";
import { describesMachine } from "@/lib/simulate/scale-up/requirements";
import { backlogWith } from "../backlog/backlog";
import { backlogNote, describeBacklog, forBacklog } from "../backlog/words";
import { planOf, platformRequest } from "../plan/plan";
import { COST } from "../search/costs";
import type { Adviser } from "./adviser";

/** If many workloads select the same absent label, the likely cause is missing nodes and not a typo in each. */
export const restoreMissingPool: Adviser = (cause, { cluster, target, pool }) => {
  const [requirement, ...others] = cause.code === "label-nowhere" ? cause.requirements : [];
  const value = requirement?.operator === "In" ? requirement.values?.[0] : undefined;
  if (!pool || !requirement || value === undefined || others.length > 0) return [];
  const { key } = requirement;
  if (describesMachine(key) || /(^|\.)kubernetes\.io\//.test(key)) return [];
  const backlog = backlogWith(cluster, pool, target, { [key]: value });
  if (!backlog) return [];
  const nodes = `${counted(backlog.nodes, "node")} with ${key}=${value}${backlog.zone ? ` in ${backlog.zone}` : ""}`;
  const plan = planOf({
    title: `Provide ${nodes}`,
    target: { kind: "NodePool", name: value },
    notes: [`The count assumes nodes like those of pool ${pool.name}.`, backlogNote(backlog)],
    ...platformRequest(`provide ${nodes}`, describeBacklog(backlog), "no node has that label"),
  });
  return [{ cost: COST.reshapePool, plans: [forBacklog(plan, backlog)] }];
};
