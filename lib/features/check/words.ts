import { groupBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { formatPath } from "@/lib/base/json-tree";
import { code, codes } from "@/lib/base/prose";
import type { Addition } from "@/lib/simulate/admission/admit";
import type { Rollout } from "@/lib/simulate/controllers/rollout";
import type { ClassTypo } from "./manifests/class-typos";
import type { FieldProblem } from "./manifests/field-problems";
import type { Refusal } from "./validation/field";

function describeProblem(found: FieldProblem): string {
  const field = code(formatPath(found.path));
  switch (found.problem) {
    case "misplaced":
      return `${field}: no such field; it belongs under ${found.belongs.slice(0, 3).map(code).join(" or ")}.`;
    case "misspelt":
      return `${field}: no such field. Did you mean ${code(found.meant)}?`;
    case "unknown":
      return `${field}: no such field.`;
    case "bad-value":
      return `${field} is ${code(found.value)}, and must be one of ${found.allowed.map(code).join(", ")}.`;
    case "not-text":
      return `${field} must be text, and YAML reads it as ${code(found.value)}. Put it in quotes.`;
    case "wrong-form":
      return `${field} must be ${found.wants}.`;
  }
}

export function refusalFor(problem: FieldProblem): Refusal {
  return { path: problem.path, message: describeProblem(problem) };
}

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/** Leads into the cause of the first failure. */
export function describeShortfall({ replicas, placed }: Rollout, isUpdate: boolean, isUnknown: boolean): string {
  if (replicas === 1 && !isUpdate) return "";
  if (placed.length === 0 && !isUpdate) return isUnknown ? "" : `None of its ${replicas} replicas fits. `;
  const next = `${ORDINALS[placed.length] ? `the ${ORDINALS[placed.length]}` : `number ${placed.length + 1}`} ${isUnknown ? "cannot be judged" : "fails"}`;
  const share = `${placed.length} of ${counted(replicas, "replica")}`;
  return isUpdate
    ? `The rollout stops at ${share}; ${next}. `
    : `${share} ${placed.length === 1 ? "fits" : "fit"}; ${next}. `;
}

export function describeSuccess({ replicas, restarted }: Rollout, pools: string[]): string {
  if (replicas === 0) return "It asks for no pods.";
  const fits = replicas === 1 ? "It fits" : `All ${replicas} replicas fit`;
  const rollout =
    restarted.length > 0 ? ` The rollout finishes, and replaces ${counted(restarted.length, "running pod")}.` : "";
  return `${fits}, most likely in ${codes(pools)}.${rollout}`;
}

const SOURCES: Record<Addition["by"], string> = {
  limits: "A missing request takes the limit's value:",
  hostNetwork: "The host network makes each container port a host port:",
  LimitRange: "LimitRange",
  PriorityClass: "PriorityClass",
  RuntimeClass: "RuntimeClass",
  defaults: "",
  matchLabelKeys: "The pod's own labels join a selector:",
};

/** What the pod gets that the manifest does not say. The tolerations that every pod gets are left out. */
export function describeAdditions(additions: Addition[]): string[] {
  const told = additions.filter(({ by }) => by !== "defaults");
  return [...groupBy(told, ({ by, name }) => (name ? `${SOURCES[by]} ${code(name)} adds` : SOURCES[by]))].map(
    ([source, added]) => `${source} ${listed(unique(added.map(({ field, value }) => code(`${field}: ${value}`))))}.`,
  );
}

export function describeSkipped(kinds: string[]): string {
  return [...groupBy(kinds, (kind) => kind)]
    .map(([kind, all]) => (all.length > 1 ? `${kind} ×${all.length}` : kind))
    .join(", ");
}

export function describeClassTypo({ written, meant, isNear }: ClassTypo): string {
  const instead = isNear ? `Did you mean ${code(meant)}?` : `The default class is ${code(meant)}.`;
  return `It names StorageClass ${code(written)}, which does not exist, so its claim would never get a volume. ${instead}`;
}
