import { formatAmount } from "@/lib/k8s/quantity";
import type { ResourceQuota } from "@/lib/k8s/types/policy";
import { quotaResource } from "@/lib/simulate/admission/quota";
import { COST } from "../costs";
import { listed } from "../phrases";
import { type Halt, tryPlacement } from "../trial";
import { kubectl, targetOf } from "../writing/kubectl";
import { type Adviser, advise, askPlatform, type Consultation, checkWith, type Ranked, setFields } from "./adviser";

const MOST_ROUNDS = 6;
const RETRY_NOTE = "The controller tries again by itself, but after a long failure that can take a quarter of an hour.";

function withHard(quota: ResourceQuota, raised: Record<string, string>): ResourceQuota {
  return { ...quota, spec: { ...quota.spec, hard: { ...quota.spec?.hard, ...raised } } };
}

/** Raising one figure may bring the next replica up against another, so the rollout is played until none refuses. */
function figuresNeeded({ cluster, editable }: Consultation, quota: ResourceQuota): Record<string, string> {
  const shortfalls = ({ refusals, standstill }: Halt): [string, string][] =>
    refusals.flatMap((refusal) => {
      if (refusal.code !== "quota-exceeded" || refusal.quota !== quota.metadata.name) return [];
      // Once a rollout is under way, each old pod that leaves makes room for the next new one.
      const more = Math.max(1, standstill.missing - standstill.oldPods.length);
      return [[refusal.resource, formatAmount(quotaResource(refusal.resource), refusal.used + more * refusal.asked)]];
    });
  const raised: Record<string, string> = {};
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { halted = [] } = cluster.suppose(() => {
      cluster.put(withHard(quota, raised));
      return tryPlacement(cluster, editable, editable.before, undefined, shortfalls);
    });
    if (halted.length === 0) break;
    Object.assign(raised, Object.fromEntries(halted));
  }
  return raised;
}

function raiseQuota(name: string, consultation: Consultation): Ranked[] {
  const quota = consultation.cluster.get("ResourceQuota", name, consultation.editable.target.namespace);
  const raised = quota ? figuresNeeded(consultation, quota) : {};
  const keys = Object.keys(raised);
  if (!quota || keys.length === 0) return [];
  const wish = `quota ${name} to ${listed(keys.map((key) => `${key}: ${raised[key]}`))}`;
  const old = Object.fromEntries(keys.map((key) => [key, quota.spec?.hard?.[key]]));
  return [
    advise(COST.addNodes, {
      title: `Raise ${wish}`,
      ...setFields(targetOf(quota), ["spec", "hard"], old, raised),
      ...checkWith(consultation, [withHard(quota, raised)]),
      notes: [RETRY_NOTE],
      ...askPlatform(consultation, `raise ${wish}`, "its pods would exceed it"),
    }),
  ];
}

function createClass(kind: string, name: string, consultation: Consultation): Ranked {
  const asking = askPlatform(consultation, `create ${kind} ${name}`, "it names that class, which does not exist");
  const draft = { title: `Create ${kind} ${name}`, target: { kind, name }, ...asking };
  if (kind !== "PriorityClass") return advise(COST.addNodes, draft);
  return advise(COST.addNodes, {
    ...draft,
    command: kubectl("create", draft.target, "--value=1000"),
    undo: kubectl("delete", draft.target),
    alsoNeeds: ["The value 1000 is a guess. Pods of this class evict those with a lower one."],
    notes: [RETRY_NOTE],
  });
}

export const allowCreation: Adviser = (cause, consultation) => {
  if (cause.code === "create-failed" && cause.by === "service-account" && cause.name) {
    const target = { kind: "ServiceAccount", namespace: consultation.editable.target.namespace, name: cause.name };
    const alsoNeeds = ["A new account has no permissions. If the name is a slip, correct serviceAccountName instead."];
    const command = kubectl("create", target);
    const draft = { title: `Create ServiceAccount ${cause.name}`, target, command, undo: kubectl("delete", target) };
    return [advise(COST.mendOther, { ...draft, alsoNeeds, notes: [RETRY_NOTE] })];
  }
  if (cause.code !== "refused") return [];
  const { refusal } = cause;
  if (refusal.code === "quota-exceeded") return raiseQuota(refusal.quota, consultation);
  return refusal.code === "class-missing" ? [createClass(refusal.kind, refusal.name, consultation)] : [];
};
