import type { JsonObject } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import { type Ranked, setFields } from "@/lib/fix/advice/adviser";
import { managersOf } from "@/lib/fix/owners/managers";
import { type PlanDraft, planOf } from "@/lib/fix/plan/plan";
import { kubectl } from "@/lib/fix/plan/steps";
import { nameOf, targetOf } from "@/lib/fix/plan/target";
import { COST } from "@/lib/fix/search/costs";
import { fullName, refOf } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { PodDisruptionBudget } from "@/lib/k8s/types/policy";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { budgetsOver, slackNow } from "@/lib/simulate/changes/eviction-api";
import { isReady } from "@/lib/simulate/changes/running";
import { nameWithKind } from "@/lib/simulate/changes/targets";
import { type Case, isCuredBy } from "./case";
import { RECHECKED } from "./edits";

/** An edit of an object that a tool or an operator applies is undone by its next run. */
function verifiedEditOf(cluster: Cluster, object: KubeObject, cost: number, draft: PlanDraft): Ranked {
  const owner = controllerRef(object) ?? managersOf(cluster, object).at(-1);
  const undone =
    owner && `${nameOf(owner)} applies ${nameOf(targetOf(object))}, and will undo this. Make the same change there.`;
  const title = owner ? `Stopgap: ${draft.title.replace(/^./, (letter) => letter.toLowerCase())}` : draft.title;
  const notes = [...(undone ? [undone] : []), RECHECKED];
  return { cost, plans: [planOf({ ...draft, title, verified: true, lasts: !owner, notes })] };
}

type Terms = Pick<PodDisruptionBudget["spec"], "minAvailable" | "maxUnavailable" | "unhealthyPodEvictionPolicy">;

function loosened(
  problem: Case,
  budget: PodDisruptionBudget,
  terms: Terms,
  draft: Pick<PlanDraft, "title" | "weakens">,
): Ranked | undefined {
  const edited = { ...budget, spec: { ...budget.spec, ...terms } };
  const isCured = isCuredBy(problem, (cluster) => {
    cluster.assume(edited);
    return true;
  });
  if (!isCured) return undefined;
  const keys = (Object.keys(terms) as (keyof Terms)[]).filter((key) => terms[key] !== budget.spec[key]);
  const only = (spec: Terms): JsonObject => Object.fromEntries(keys.map((key) => [key, spec[key]]));
  const edit = setFields(targetOf(budget), ["spec"], only(budget.spec), only(terms));
  return verifiedEditOf(problem.cluster, budget, COST.loosen, { ...draft, ...edit });
}

/** The mildest change of a budget's terms that lets the drain finish. */
function loosen(problem: Case, budget: PodDisruptionBudget): Ranked | undefined {
  const { cluster, audited } = problem;
  const name = `budget ${budget.metadata.name}`;
  const ready = audited.pods.filter((pod) => isReady(cluster, pod)).length;
  const weakens = [
    ready === 1
      ? "A drain takes its only ready replica down until that has restarted."
      : "A drain may take one replica down at a time.",
  ];
  const oneAtATime = { minAvailable: undefined, maxUnavailable: 1 };
  const unready = { unhealthyPodEvictionPolicy: "AlwaysAllow" };
  // A Job or a bare pod has no number of replicas that `maxUnavailable` could be counted from.
  const fewer = { minAvailable: Math.max(0, ready - 1), maxUnavailable: undefined };
  const title = `Let ${name} allow one pod to be evicted`;
  return (
    (ready < audited.pods.length
      ? loosened(problem, budget, unready, { title: `Let ${name} allow the eviction of pods that are not ready` })
      : undefined) ??
    loosened(problem, budget, oneAtATime, { title, weakens }) ??
    loosened(problem, budget, fewer, { title, weakens })
  );
}

/** It keeps the budget's promise, which a looser budget would not. */
function addReplica(problem: Case, budget: PodDisruptionBudget): Ranked | undefined {
  const { cluster, audited } = problem;
  const { workload } = audited;
  const isScalable = workload?.kind === "Deployment" || workload?.kind === "StatefulSet";
  if (!isScalable || typeof budget.spec.minAvailable !== "number" || slackNow(cluster, budget) !== 0) return undefined;
  const { replicas = 1 } = workload.spec;
  const change = { kind: "replicas", target: nameWithKind(workload), count: replicas + 1 } as const;
  if (!isCuredBy(problem, (cluster) => applyChanges(cluster, [change]).moves.every(({ node }) => node)))
    return undefined;
  return verifiedEditOf(cluster, workload, COST.loosen + 1, {
    title: `Run ${change.count} replicas, so that budget ${budget.metadata.name} can spare one`,
    ...setFields(targetOf(workload), ["spec"], { replicas }, { replicas: change.count }),
    alsoNeeds: [
      "The application must work with one more replica. If an autoscaler sets the number, raise its minimum instead.",
    ],
  });
}

function removeOverlap(problem: Case, budget: PodDisruptionBudget): Ranked | undefined {
  const { cluster } = problem;
  const isCured = isCuredBy(problem, (cluster) => {
    cluster.assumeGone(refOf(budget));
    return true;
  });
  if (!isCured) return undefined;
  const covered = cluster.podsMatching(budget.metadata.namespace ?? "", budget.spec.selector);
  const bare = covered.filter((pod) => budgetsOver(cluster, pod).length === 1).length;
  return verifiedEditOf(cluster, budget, COST.loosen + Math.min(1, bare), {
    title: `Delete budget ${budget.metadata.name}, so that each pod has only one`,
    target: targetOf(budget),
    steps: [kubectl("delete", targetOf(budget))],
    weakens: bare > 0 ? [`${bare} other pods are then under no budget.`] : [],
  });
}

export function budgetFixes(problem: Case): Ranked[] {
  const { cluster, finding } = problem;
  const budgets = cluster
    .list("PodDisruptionBudget", finding.namespace)
    .filter((each) => finding.budgets?.includes(fullName(each)));
  const ways = budgets.flatMap((budget) =>
    budgets.length > 1 ? [removeOverlap(problem, budget)] : [loosen(problem, budget), addReplica(problem, budget)],
  );
  return ways.filter((way) => way !== undefined);
}
