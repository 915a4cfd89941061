import { formatPath, type JsonObject, nest, type Path, valueAt } from "@/lib/base/json-tree";
import { controllerRef } from "@/lib/cluster/ownership";
import { mergePatch } from "@/lib/k8s/patch";
import type { ResourceClaim, ResourceClaimSpec, ResourceClaimTemplate } from "@/lib/k8s/types/device";
import type { Pod } from "@/lib/k8s/types/pod";
import { managersOf } from "../owners/managers";
import { withValue } from "../plan/fields";
import { replacesDeletedPods, unscheduledPods } from "../plan/patch-target";
import type { PlanDraft } from "../plan/plan";
import { deletePods, SERVER_METADATA, type Step } from "../plan/steps";
import { targetOf } from "../plan/target";
import { type AdviceContext, type Adviser, firstAdvice, ifItWorks, type Ranked } from "./adviser";
import { type ClaimEdit, claimEdits } from "./claim-edits";

type Holder = ResourceClaim | ResourceClaimTemplate;

/** Where a claim's spec is written. */
interface ClaimSource {
  object: Holder;
  /** For a template, the claims that were made from it and still wait. */
  copies: ResourceClaim[];
}

function specPath({ kind }: Holder): string[] {
  return kind === "ResourceClaim" ? ["spec"] : ["spec", "spec"];
}

function specOf(object: Holder): ResourceClaimSpec {
  return valueAt(object, specPath(object)) as ResourceClaimSpec;
}

function edited<Edited extends Holder>(object: Edited, { path, value }: ClaimEdit): Edited {
  return withValue(object, [...specPath(object), ...path], value) as Edited;
}

function claimMadeFor({ status }: Pod, entry: string): string | undefined {
  return status?.resourceClaimStatuses?.find(({ name }) => name === entry)?.resourceClaimName;
}

function sourceOf(claimName: string, { cluster, target }: AdviceContext): ClaimSource | undefined {
  const { pod } = target.subject;
  const { namespace } = target.ref;
  const entry = pod.spec.resourceClaims?.find(
    ({ name, resourceClaimTemplateName }) =>
      resourceClaimTemplateName && (claimMadeFor(pod, name) ?? `${pod.metadata.name}-${name}`) === claimName,
  );
  const object = entry
    ? cluster.get("ResourceClaimTemplate", entry.resourceClaimTemplateName ?? "", namespace)
    : cluster.get("ResourceClaim", claimName, namespace);
  const copies = unscheduledPods(target)
    .flatMap((each) => cluster.get("ResourceClaim", (entry && claimMadeFor(each, entry.name)) ?? "", namespace) ?? [])
    .filter(({ status }) => !status?.allocation);
  return object && { object, copies };
}

function recreate(object: Holder, after: ResourceClaimSpec): Step {
  const spec = nest(specPath(object), mergePatch(specOf(object), after)) as JsonObject;
  return {
    type: "recreate",
    object: targetOf(object),
    patch: { metadata: SERVER_METADATA, status: null, ...spec },
    notes: [
      `The spec of a ${object.kind} cannot be edited, so it is deleted and created again from its own live manifest.`,
    ],
    warnings: [`Recreates the ${object.kind}`],
  };
}

/** A pod keeps the claim that was made for it, so either the pod or that claim must be created again. */
function renewCopies(copies: ResourceClaim[], edit: ClaimEdit, { target }: AdviceContext): Step[] {
  if (copies.length === 0) return [];
  if (replacesDeletedPods(target)) return deletePods(unscheduledPods(target));
  return copies.map((claim) => recreate(claim, specOf(edited(claim, edit))));
}

function adviceOn({ object, copies }: ClaimSource, edit: ClaimEdit, context: AdviceContext): Ranked[] {
  const path: Path = [...specPath(object), ...edit.path];
  const before = nest(specPath(object), specOf(object)) as JsonObject;
  const inFile = { type: "resource" as const, object: targetOf(object), before, fields: [{ path, value: edit.value }] };
  const keeper = managersOf(context.cluster, object).at(-1) ?? controllerRef(object);
  const isTemplate = object.kind === "ResourceClaimTemplate";
  // A claim that a pod holds cannot be deleted, so only a template can be put back.
  const undo = isTemplate ? [recreate(edited(object, edit), specOf(object))] : undefined;
  const notes = [
    keeper &&
      `${keeper.kind} ${keeper.name} keeps this ${object.kind}, and may put it back. Make the same edit in its source.`,
    isTemplate && "Every new pod that uses this template gets the change. Running pods keep their devices.",
  ];
  const draft: PlanDraft = {
    title: `${edit.title}, in ${object.kind} ${object.metadata.name}`,
    target: targetOf(object),
    paths: [formatPath(path)],
    steps: [
      { type: "in-source", object: inFile.object, edit: inFile },
      { ...recreate(object, specOf(edited(object, edit))), undo },
      ...renewCopies(copies, edit, context),
    ],
    lasts: keeper === undefined,
    notes: notes.filter((note) => typeof note === "string"),
    weakens: edit.weakens ? [edit.weakens] : [],
  };
  const changed = [object, ...copies].map((each) => edited(each, edit));
  return ifItWorks(edit.cost, draft, context, changed);
}

/** Edits the claim, or the template that it was made from. Only an edit with which every replica runs is offered. */
export const mendDeviceClaim: Adviser = (cause, context) => {
  if (cause.code !== "devices") return [];
  const source = sourceOf(cause.reason.claim, context);
  if (!source) return [];
  return claimEdits(context.cluster, cause.reason, specOf(source.object)).flatMap((edits) =>
    firstAdvice(edits, (edit) => adviceOn(source, edit, context)),
  );
};
