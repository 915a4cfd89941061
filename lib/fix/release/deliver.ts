import { listed } from "@/lib/base/english";
import { type Path, valueAt } from "@/lib/base/json-tree";
import { applyMergePatch } from "@/lib/k8s/patch";
import { listAbove } from "../chart/renderable";
import type { ChartStudy } from "../chart/study";
import { mayShowList, type Retry, type UpgradeOptions, withWholeLists } from "../chart/upgrade";
import type { FieldMapping } from "../owners/layout/map-fields";
import type { ValuesHolder } from "../owners/values-holder";
import { fieldPaths } from "../plan/fields";
import type { PatchTarget } from "../plan/patch-target";
import { type EditPlan, withNotes } from "../plan/plan";
import type { ActionOf, Step } from "../plan/steps";
import { nameOf, refTo } from "../plan/target";

export interface Circumstances {
  study?: ChartStudy;
  options: UpgradeOptions;
  /** Why no command may be given. */
  withheld?: string;
}

const PRIVATE_LIST =
  "Helm replaces a list whole, and yours holds more than placement, so podfit does not print it. The comments say what to add to it.";

export function wouldHang(hooks: string[]): string | undefined {
  if (hooks.length === 0) return undefined;
  return `There is no command, because Helm would wait in vain for its hook ${listed(hooks)}, whose pod finds no node. Give it one first, then upgrade with these values.`;
}

function retryNotes({ of, stuck, status }: Retry, isByHand: boolean): string[] {
  const state =
    stuck.length > 0
      ? `The release's ${of} is stuck on its hook ${listed(stuck.map(nameOf))}.`
      : `The release's last ${of} ${status === "failed" ? "failed" : "has not finished"}.`;
  if (!isByHand) return [`${state} New values start another attempt.`];
  const pending =
    "If that Helm command is still running, stop it first: this one deletes Helm's record of a pending revision.";
  return [
    `${state} The command runs it again, with the values of that attempt and these.`,
    ...(status === "failed" ? [] : [pending]),
  ];
}

function upgradeStep(step: Step & ActionOf<"helm-upgrade">, options: UpgradeOptions): Step {
  const { retry, installs } = options;
  const warnings = retry && [`Runs the ${retry.of} again`];
  // There is no sound revision just before these to roll back to.
  return { ...step, options, warnings, undo: retry || installs ? undefined : step.undo };
}

/** Values in the form of whatever holds them, with each list of groups intact and any unfinished Helm run retried. */
export function delivered(
  holder: ValuesHolder,
  mapping: FieldMapping,
  { study, options, withheld }: Circumstances,
): EditPlan {
  const { chart } = study ?? {};
  const isHeld = (list: Path): boolean => valueAt(holder.values, list) !== undefined;
  const fields = chart
    ? withWholeLists(
        mapping.fields,
        applyMergePatch(chart.defaults, chart.values),
        (list) => !isHeld(list) && mayShowList(chart.values, list),
      )
    : mapping.fields;
  const plan = holder.plan({ ...mapping, fields });
  const [step, ...rest] = plan.steps;
  const isByHand = step.type === "helm-upgrade";
  const lists = fields.map(({ path }) => listAbove(path)).filter((list) => list !== undefined);
  const canEditLists = isByHand || lists.every((list) => step.type === "resource" && isHeld(list));
  const notes = [
    ...(withheld ? [withheld] : options.retry ? retryNotes(options.retry, isByHand) : []),
    ...(lists.length > 0 && (isByHand || !canEditLists) ? [PRIVATE_LIST] : []),
  ];
  const paths = fieldPaths(mapping.fields);
  if (withheld || !canEditLists) {
    const file: Step = { type: "values-file", object: refTo(plan.target), fields };
    return { ...plan, format: "helm-values", paths, steps: [file], notes: [...notes, ...mapping.notes] };
  }
  return withNotes(isByHand ? { ...plan, paths, steps: [upgradeStep(step, options), ...rest] } : plan, ...notes);
}

/** Whether a step needs no others around it: it has no command, or it deletes this stuck hook itself. */
export function coversEffect(step: Step, { ref }: PatchTarget): boolean {
  const stuck = step.type === "helm-upgrade" ? step.options?.retry?.stuck : undefined;
  return step.type === "values-file" || (stuck?.some((hook) => nameOf(hook) === nameOf(ref)) ?? false);
}
