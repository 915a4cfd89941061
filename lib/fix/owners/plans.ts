import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { codeList } from "../phrases";
import { inSource, workloadPlan } from "../plan/direct";
import type { PlacementChange } from "../plan/placement";
import { type EditPlan, type FixPlan, withNotes } from "../plan/plan";
import type { ObjectEdit } from "../plan/steps";
import { mappingToRetry, valuesPlanWithHooks } from "../release/single";
import { admissionPolicyPlan } from "./admission-policy";
import { argoManifestPlan } from "./argo";
import { undoneBy } from "./chain";
import { kustomizationPlan } from "./flux";
import { type FieldMapping, isComplete } from "./layout/map-fields";
import { describeOwner, isCustom, type Owner } from "./lineage";
import type { Manager } from "./managers";
import { isImmutable, kustomizePlan, resourcePlan } from "./manifest-plans";
import { type Ownership, ownershipOf } from "./ownership";
import { narrowest, resourceFields } from "./resource-fields";
import { valuesFields } from "./values-fields";
import { argoSourceOf, keeperNotes, valuesHolder } from "./values-holder";

/** In place of an edit: the owner has no field for the change. */
export interface NoField extends Pick<FixPlan, "target" | "basis" | "notes"> {
  format: "none";
  steps?: undefined;
}

export type OwnerPlan = EditPlan | NoField;

/** Says first that the owner has no field for the change, and then offers the way around it. */
function unsupported(ownership: Ownership, change: PlacementChange, why: Omit<NoField, "format">): OwnerPlan[] {
  const policy = admissionPolicyPlan(ownership, change);
  return [{ ...why, format: "none" }, ...(policy ? [policy] : [])];
}

/** The message distinguishes a field that podfit did not find from one that is known not to exist. */
function lacking(
  ownership: Ownership,
  owner: Owner,
  { change, fields, missing, basis, notes }: FieldMapping,
): OwnerPlan[] {
  const wanted = codeList(missing) || "this change";
  const unread =
    owner.apiVersion && fields.length === 0
      ? `, but could not read all of it and its CRD. Add them with \`kubectl get ${owner.kind.toLowerCase()},crd -A -o json\`, or read them live`
      : "";
  const reason =
    basis === "guess" || basis === "release"
      ? `podfit found no field for ${wanted} in ${describeOwner(owner)}${unread}.`
      : `${describeOwner(owner)} has no supported field for ${wanted}.`;
  return unsupported(ownership, change, { target: owner, basis, notes: [reason, ...notes] });
}

/** `direct` is the edit of the object that the manager applies. */
function throughManager(
  ownership: Ownership,
  manager: Manager,
  change: PlacementChange,
  direct: EditPlan<ObjectEdit>,
): OwnerPlan[] {
  const { cluster, top } = ownership;
  const holder = valuesHolder(ownership, manager);
  if (holder) {
    const mapping = valuesFields(ownership, holder.chart, change, holder.values);
    if (!mapping) return [];
    const usable = isComplete(mapping) ? mapping : mappingToRetry(ownership, holder, change);
    return usable
      ? [valuesPlanWithHooks(ownership, holder, usable)]
      : lacking(ownership, { ...manager, apiVersion: "" }, mapping);
  }
  switch (manager.type) {
    case "argo":
      return [argoManifestPlan(cluster, manager, argoSourceOf(ownership, manager), direct)];
    case "flux-kustomization":
      return [kustomizationPlan(cluster, manager, direct)];
    case "kustomize":
      return [kustomizePlan(cluster, direct)];
    default: {
      const note = `${describeOwner(top)} is a managed add-on, which has no supported field for this. ${undoneBy(manager)}`;
      return unsupported(ownership, change, { target: top, basis: "catalogue", notes: [note] });
    }
  }
}

function managed(
  ownership: Ownership,
  manager: Manager,
  change: PlacementChange,
  direct: EditPlan<ObjectEdit>,
): OwnerPlan[] {
  const [first, ...rest] = throughManager(ownership, manager, change, direct);
  return first ? [withNotes(first, ...keeperNotes(ownership, manager)), ...rest] : [];
}

function asStopgap(plan: EditPlan, why: string): EditPlan {
  return { ...withNotes(plan, why), lasts: false };
}

/** With no field at the top, a resource lower down may still have one. */
function innerStopgaps(ownership: Ownership, change: PlacementChange): EditPlan[] {
  const { cluster, lineage, top } = ownership;
  const stopgap = (owner: Owner): EditPlan[] => {
    const mapping = resourceFields(ownership, owner, change);
    const why = `The operator of ${describeOwner(top)} may undo this edit.`;
    return isComplete(mapping) && !isImmutable(cluster, owner)
      ? [asStopgap(resourcePlan(cluster, owner, mapping), why)]
      : [];
  };
  return lineage.slice(0, -1).filter(isCustom).reverse().flatMap(stopgap).slice(0, 1);
}

/** A change in the form of the pod's outermost owner, best first. Empty when the workload is its own owner. */
export function ownerPlans(cluster: Cluster, subject: Subject, change: PlacementChange): OwnerPlan[] {
  const ownership = narrowest(ownershipOf(cluster, subject), change);
  const { lineage, top, managers } = ownership;
  const manager = managers.at(-1);
  if (!isCustom(top)) {
    if (manager) return managed(ownership, manager, change, workloadPlan(top, change));
    // A custom resource may take its template from a workload, as an Argo Rollout does.
    return lineage.some(isCustom) ? [workloadPlan(top, change)] : [];
  }
  const mapping = resourceFields(ownership, top, change);
  if (!isComplete(mapping)) return [...lacking(ownership, top, mapping), ...innerStopgaps(ownership, change)];
  const direct = resourcePlan(cluster, top, mapping);
  if (isImmutable(cluster, top)) return [{ ...direct, steps: [inSource(direct)] }];
  if (!manager) return [direct];
  const lasting = managed(ownership, manager, change, direct);
  const byHand = lasting.length === 0 ? " Make the same edit to this list in the chart's values." : "";
  return [...lasting, asStopgap(direct, undoneBy(manager) + byHand)];
}
