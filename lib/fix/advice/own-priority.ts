import type { PriorityClass } from "@/lib/k8s/types/policy";
import { withPriorityClass, withSpec } from "../plan/spec-edits";
import { createObject } from "../plan/steps";
import { propose } from "../propose";
import { COST } from "../search/costs";
import { EVICTS } from "../search/remedies/priority";
import { outcomeOf } from "../search/trial";
import type { Adviser } from "./adviser";

/** Above what applications usually get, and far below the system's classes. */
const AGENT_PRIORITY = 1_000_000;

/** A node agent whose node is full gets a class of its own, so that it need not borrow one. */
export const createOwnPriority: Adviser = (cause, { cluster, target }) => {
  const { ref, before } = target;
  const isFull = cause.code === "pod-slots" || (cause.code === "full" && cause.leaving.length === 0);
  const object = { kind: "PriorityClass", name: `${ref.name}-priority` };
  if (!isFull || ref.kind !== "DaemonSet" || cluster.get("PriorityClass", object.name)) return [];
  const after = withSpec(before, withPriorityClass(before.template.spec, object.name));
  const priorityClass: PriorityClass = {
    apiVersion: "scheduling.k8s.io/v1",
    kind: "PriorityClass",
    metadata: { name: object.name },
    value: AGENT_PRIORITY,
  };
  const plans = cluster.suppose((cluster) => {
    cluster.assume(priorityClass);
    const outcome = outcomeOf(cluster, target, after);
    const edits = [{ title: `Give it a new priority class, ${object.name}`, weakens: EVICTS }];
    return outcome ? propose(cluster, target, { edits, after, outcome }) : [];
  });
  const create = createObject(object, `--value=${AGENT_PRIORITY}`);
  const whole = plans.map((plan) => (plan.steps.length > 0 ? { ...plan, steps: [create, ...plan.steps] } : plan));
  return whole.length > 0 ? [{ cost: COST.agentPriority + 0.5, plans: whole }] : [];
};
