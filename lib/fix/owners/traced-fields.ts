import { isSameJson } from "@/lib/base/json-tree";
import { parsed, written } from "../chart/markers";
import type { FieldSource } from "../chart/paths";
import type { PlacementChange } from "../plan/placement";
import { type Layout, slotsOf } from "./layout/layout";
import { type FieldMapping, mapFields } from "./layout/map-fields";
import { isCustom } from "./lineage";
import type { Ownership } from "./ownership";
import { resourceFields } from "./resource-fields";

/** Rendering tries every likely key for these, so a chart in which none arrives has none. */
const SEARCHED = ["tolerations", "nodeSelector"];

function throughResource(ownership: Ownership, sources: FieldSource[], change: PlacementChange): FieldMapping {
  const mapping = resourceFields(ownership, ownership.top, change);
  const moved = mapping.fields.map((edit) => ({ edit, source: sources.find(({ at }) => isSameJson(at, edit.path)) }));
  const fields = moved.flatMap(({ edit, source }) =>
    source ? { ...edit, path: source.path, value: written(source, parsed(edit.value) ?? edit.value) } : [],
  );
  const lost = moved.flatMap(({ edit, source }) => (source ? [] : String(edit.feeds?.field.at(-1))));
  return {
    ...mapping,
    fields,
    missing: [...mapping.missing, ...lost],
    basis: mapping.basis === "guess" ? "guess" : "release",
  };
}

function layoutOf(sources: FieldSource[]): Layout {
  const containers = sources.flatMap(({ container: name, path }) => (name ? { name, path } : []));
  return { at: [], slots: slotsOf(sources.toReversed()), containers };
}

/** A change through the keys that rendering showed to reach the object. Undefined if rendering does not settle it. */
export function tracedFields(
  ownership: Ownership,
  sources: FieldSource[],
  change: PlacementChange,
  values: unknown,
): FieldMapping | undefined {
  const mapping = isCustom(ownership.top)
    ? throughResource(ownership, sources, change)
    : mapFields(change, layoutOf(sources), { document: values, complete: false }, "release");
  if (mapping.missing.length === 0) return mapping;
  const isAbsent = (field: string): boolean =>
    SEARCHED.includes(field) && !sources.some((source) => source.field === field);
  return mapping.missing.some(isAbsent) ? { ...mapping, basis: "render" } : undefined;
}
