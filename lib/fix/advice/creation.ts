import { listed } from "@/lib/base/english";
import { formatAmount } from "@/lib/k8s/quantity";
import type { ResourceQuota } from "@/lib/k8s/types/policy";
import { isWorkload, replicasOf } from "@/lib/k8s/workloads";
import { quotaResource } from "@/lib/simulate/admission/quota";
import type { FixPlan } from "../plan/plan";
import { createObject, kubectl, type Step, withUndo } from "../plan/steps";
import { targetOf } from "../plan/target";
import { COST } from "../search/costs";
import type { StalledRollout } from "../search/remedy";
import { tryPlacement } from "../search/trial";
import { type AdviceContext, type Adviser, advise, askPlatform, checkWith, type Ranked, setFields } from "./adviser";

const MOST_ROUNDS = 6;
const NUDGE = "podfit.dev/retry";
const RETRY_NOTE =
  "A controller that was refused waits up to 16 minutes. Setting and removing an annotation makes it try now.";

/** After a step that removes a refusal, has the controller try again. Admission takes a moment to notice. */
function thenRetry(
  step: Step,
  { cluster, target: { workload, ref } }: AdviceContext,
): Pick<FixPlan, "steps" | "notes"> {
  const owned = (workload ? cluster.ownedBy(workload) : []).filter(
    (each) => isWorkload(each) && replicasOf(each) !== 0,
  );
  const nudges = (owned.length > 0 ? owned.map(targetOf) : [ref]).flatMap((creator) => [
    kubectl("annotate", creator, `${NUDGE}=now`),
    kubectl("annotate", creator, `${NUDGE}-`),
  ]);
  return { steps: [step, { type: "sleep", seconds: 3 }, ...nudges], notes: [RETRY_NOTE] };
}

function withHard(quota: ResourceQuota, raised: Record<string, string>): ResourceQuota {
  return { ...quota, spec: { ...quota.spec, hard: { ...quota.spec?.hard, ...raised } } };
}

/** Raising one figure may bring the next replica up against another, so the rollout is played until none refuses. */
function figuresNeeded({ cluster, target }: AdviceContext, quota: ResourceQuota): Record<string, string> {
  const shortfalls = ({ refusals, missing, oldPods }: StalledRollout): [string, string][] =>
    refusals.flatMap((refusal) => {
      if (refusal.code !== "quota-exceeded" || refusal.quota !== quota.metadata.name) return [];
      // Once a rollout is under way, each old pod that leaves makes room for the next new one.
      const more = Math.max(1, missing - oldPods.length);
      return [[refusal.resource, formatAmount(quotaResource(refusal.resource), refusal.used + more * refusal.asked)]];
    });
  const raised: Record<string, string> = {};
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { stalled = [] } = cluster.suppose((cluster) => {
      cluster.assume(withHard(quota, raised));
      return tryPlacement(cluster, target, target.before, undefined, shortfalls);
    });
    if (stalled.length === 0) break;
    Object.assign(raised, Object.fromEntries(stalled));
  }
  return raised;
}

function raiseQuota(name: string, context: AdviceContext): Ranked[] {
  const quota = context.cluster.get("ResourceQuota", name, context.target.ref.namespace);
  const raised = quota ? figuresNeeded(context, quota) : {};
  const keys = Object.keys(raised);
  if (!quota || keys.length === 0) return [];
  const wish = `quota ${name} to ${listed(keys.map((key) => `${key}: ${raised[key]}`))}`;
  const old = Object.fromEntries(keys.map((key) => [key, quota.spec?.hard?.[key]]));
  const edit = setFields(targetOf(quota), ["spec", "hard"], old, raised);
  return advise(COST.addNodes, {
    title: `Raise ${wish}`,
    ...edit,
    ...thenRetry(edit.steps[0], context),
    ...checkWith(context, [withHard(quota, raised)]),
    ...askPlatform(context, `raise ${wish}`, "its pods would exceed it"),
  });
}

function createClass(kind: string, name: string, context: AdviceContext): Ranked[] {
  const asking = askPlatform(context, `create ${kind} ${name}`, "it names that class, which does not exist");
  const draft = { title: `Create ${kind} ${name}`, target: { kind, name }, ...asking };
  if (kind !== "PriorityClass") return advise(COST.addNodes, draft);
  return advise(COST.addNodes, {
    ...draft,
    ...thenRetry(createObject(draft.target, "--value=1000"), context),
    alsoNeeds: ["The value 1000 is a guess. Pods of this class evict those with a lower one."],
  });
}

/** The quota is there to permit the class, so its figure only has to be ample. */
function permitClass(context: AdviceContext): Ranked[] {
  const { cluster, target } = context;
  const { namespace } = target.ref;
  const { priorityClassName = "" } = target.subject.pod.spec;
  const object = { kind: "ResourceQuota", namespace, name: priorityClassName };
  const scope = { scopeName: "PriorityClass", operator: "In", values: [priorityClassName] };
  const spec = {
    hard: { pods: `${Math.max(100, 10 * cluster.nodes.length)}` },
    scopeSelector: { matchExpressions: [scope] },
  };
  const manifest = { apiVersion: "v1", kind: object.kind, metadata: { name: object.name, namespace }, spec };
  const wish = `a ResourceQuota for priority class ${priorityClassName} in namespace ${namespace}`;
  return advise(COST.mendOther, {
    title: `Create ${wish}`,
    target: object,
    ...thenRetry(withUndo({ type: "apply", manifests: [manifest] }, kubectl("delete", object)), context),
    weakens: [`Any pod of namespace ${namespace} may then use that class, and evict others with it.`],
    ...askPlatform(context, `create ${wish}`, "the cluster admits that class only with such a quota"),
  });
}

export const allowCreation: Adviser = (cause, context) => {
  if (cause.code === "create-failed" && cause.by === "priority-quota") return permitClass(context);
  if (cause.code === "create-failed" && cause.by === "service-account" && cause.name) {
    const target = { kind: "ServiceAccount", namespace: context.target.ref.namespace, name: cause.name };
    const alsoNeeds = ["A new account has no permissions. If the name is a typo, correct serviceAccountName instead."];
    const draft = { title: `Create ServiceAccount ${cause.name}`, target, alsoNeeds };
    return advise(COST.mendOther, { ...draft, ...thenRetry(createObject(target), context) });
  }
  if (cause.code !== "refused") return [];
  const { refusal } = cause;
  if (refusal.code === "quota-exceeded") return raiseQuota(refusal.quota, context);
  return refusal.code === "class-missing" ? createClass(refusal.kind, refusal.name, context) : [];
};
