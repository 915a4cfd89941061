import { formatPath, valueAt } from "@/lib/base/json-tree";
import { definitionOf, misfits, schemaAt, schemaOf } from "@/lib/cluster/definitions";
import type { Schema } from "@/lib/k8s/readers/custom-resource";
import { type FieldEdit, fieldPaths, startsWith } from "../plan/fields";
import { changedFields, type PlacementChange } from "../plan/placement";
import { cataloguedLayout } from "./catalogue/layouts";
import { operatorEntry } from "./catalogue/lookup";
import { inheritedFrom, replacesInherited } from "./inheritance";
import { cluesFor } from "./layout/clues";
import { discover } from "./layout/discover";
import { type FoundSlot, findSlots } from "./layout/find-slots";
import { isSet, type Layout, slotsOf } from "./layout/layout";
import { type FieldMapping, isComplete, mapFields } from "./layout/map-fields";
import { type BasedChoice, choiceNotes } from "./layout/rank";
import { describeOwner, type Owner } from "./lineage";
import { managersOf } from "./managers";
import type { Ownership } from "./ownership";

/** A catalogue entry as this cluster's CRD has it: less the fields that it lacks, and with those that it has besides. */
function fittedTo(schema: Schema | undefined, found: FoundSlot[], layout: Layout): Layout {
  if (!schema) return layout;
  const holder = layout.slots.tolerations?.path.slice(0, -1) ?? layout.at;
  const isBeside = ({ at, field }: FoundSlot): boolean =>
    at.length === holder.length && startsWith(at, holder) && !/^(nodeSelector|affinity|resources)$/.test(field);
  const known = Object.entries(layout.slots).filter(([, { path }]) => schemaAt(schema, path));
  return { ...layout, slots: { ...slotsOf(found.filter(isBeside)), ...Object.fromEntries(known) } };
}

function findLayout(
  { cluster, subject }: Ownership,
  owner: Owner,
  schema: Schema | undefined,
): BasedChoice | undefined {
  const { object } = owner;
  const clues = cluesFor(subject, [owner.name], owner.kind);
  const found = findSlots(schemaAt(schema, ["spec"]), object?.spec, ["spec"]);
  const entry = operatorEntry(cluster, owner);
  const listed = entry && cataloguedLayout(entry.components, [], object, clues);
  const layout = listed && fittedTo(schema, found, listed.layout);
  if (layout && Object.keys(layout.slots).length > 0 && listed.matched)
    return { ...listed, layout, basis: "catalogue" };
  const discovered = discover(found, object, clues);
  if (!discovered) return layout && { ...listed, layout, basis: "guess" };
  return { ...discovered, basis: schema && discovered.matched && !discovered.assumed ? "schema" : "guess" };
}

function unreadNotes(owner: Owner, schema: Schema | undefined): string[] {
  const notes = [];
  if (!owner.object) notes.push(`${describeOwner(owner)} was not read, so what it sets now is taken from the pod.`);
  if (!schema) {
    notes.push(
      `The CRD of ${owner.kind} was not read, so no field was checked against it. kubectl only warns of an unknown field: read the resource back.`,
    );
  }
  return notes;
}

/** The resource that takes its defaults from this one. */
function heirOf({ cluster, lineage }: Ownership, owner: Owner): Owner | undefined {
  const below = lineage[lineage.indexOf(owner) - 1];
  return below && inheritedFrom(cluster, below) ? below : undefined;
}

/** Fields of the change that an heir sets for itself, and so does not take from `owner`. */
function overriddenBelow(ownership: Ownership, owner: Owner, change: PlacementChange): FieldEdit[] {
  const heir = heirOf(ownership, owner);
  return heir
    ? resourceFields(ownership, heir, change).fields.filter(({ path }) => isSet(valueAt(heir.object, path)))
    : [];
}

/** Ends at the heir of the outermost resource if that can take the whole change, which then reaches fewer pods. */
export function narrowest(ownership: Ownership, change: PlacementChange): Ownership {
  const { cluster, lineage, top } = ownership;
  const heir = heirOf(ownership, top);
  if (!heir || !isComplete(resourceFields(ownership, heir, change))) return ownership;
  return { ...ownership, lineage: lineage.slice(0, -1), top: heir, managers: managersOf(cluster, heir.object) };
}

/** How to make a change through a custom resource: by the catalogue, or else by its schema. */
export function resourceFields(ownership: Ownership, owner: Owner, change: PlacementChange): FieldMapping {
  const { cluster } = ownership;
  const schema = schemaOf(definitionOf(cluster, owner), owner.apiVersion);
  const entry = operatorEntry(cluster, owner);
  const choice = findLayout(ownership, owner, schema);
  const advice = entry?.advice ?? [];
  if (!choice) {
    const basis = entry?.components.length === 0 ? "catalogue" : schema && owner.object ? "schema" : "guess";
    return { change, fields: [], missing: changedFields(change).map(({ name }) => name), notes: advice, basis };
  }
  const known = { document: owner.object, complete: Boolean(owner.object) };
  const mapping = mapFields(change, choice.layout, known, choice.basis);
  const refused = mapping.fields.flatMap(({ path, value }) =>
    schema && value !== undefined ? misfits(schemaAt(schema, path), value, path) : [],
  );
  const inherited = mapping.fields.filter((field) => replacesInherited(cluster, owner, field));
  const overridden = overriddenBelow(ownership, owner, change);
  const unusable = [...inherited, ...overridden];
  return {
    ...mapping,
    ...(inherited.length > 0 && !owner.object && { fields: [], basis: "guess" }),
    missing: [...mapping.missing, ...refused.map(formatPath), ...fieldPaths(unusable)],
    notes: [...choiceNotes(choice), ...mapping.notes, ...advice, ...unreadNotes(owner, schema)],
  };
}
