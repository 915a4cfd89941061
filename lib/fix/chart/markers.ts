import { isRecord, type JsonObject, recordOf, valueAt } from "@/lib/base/json-tree";
import type { PlacementField } from "@/lib/k8s/readers/placement-fields";
import { parseYaml, printYaml } from "@/lib/k8s/yaml";
import { PREFERRED } from "../plan/spec-edits";
import type { ValuesKey } from "./keys";

// A marker is a harmless value of a field's own form, whose name says which key it was put under.

export const MARKER = /podfit-marker-\d+-x/g;

export function markerName(index: number): string {
  return `podfit-marker-${index}-x`;
}

export function markersIn(value: unknown): string[] {
  return JSON.stringify(value ?? "").match(MARKER) ?? [];
}

/** A value, or what its text holds. Undefined for text that is not plain YAML, such as a template. */
export function parsed(value: unknown): unknown {
  if (typeof value !== "string") return value ?? undefined;
  try {
    const content = value.includes("{{") ? undefined : parseYaml(value);
    return typeof content === "object" ? content : undefined;
  } catch {
    return undefined;
  }
}

export function listOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** The value as its key takes it: a structure, or YAML in a string. */
export function written({ text }: Pick<ValuesKey, "text">, value: unknown): unknown {
  return text && typeof value === "object" ? printYaml(value) : value;
}

function withMarker(field: PlacementField, present: unknown, marker: string): unknown {
  const map = recordOf(present);
  switch (field) {
    case "tolerations":
      return [...listOf(present), { key: marker, operator: "Exists", effect: "NoSchedule" }];
    case "topologySpreadConstraints":
      return [...listOf(present), { topologyKey: marker, maxSkew: 1, whenUnsatisfiable: "ScheduleAnyway" }];
    case "nodeSelector":
      return { ...map, [marker]: "x" };
    case "affinity":
      return { ...map, nodeAffinity: withMarker("nodeAffinity", map.nodeAffinity, marker) };
    case "nodeAffinity":
      return {
        ...map,
        [PREFERRED]: [{ weight: 1, preference: { matchExpressions: [{ key: marker, operator: "Exists" }] } }],
      };
    case "resources":
      return { ...map, requests: { ...recordOf(map.requests), [marker]: "1" } };
    default:
      return marker;
  }
}

/** What the key holds now, with a marker added. */
export function marked(key: ValuesKey, values: JsonObject, marker: string): unknown {
  return written(key, withMarker(key.field, parsed(valueAt(values, key.path)), marker));
}

/** The markers that a rendered field holds in their proper form, and not as stray text. */
export function markersArrived(field: PlacementField, value: unknown): string[] {
  if (field.endsWith("Name")) return markersIn(value);
  if (field === "tolerations") return markersIn(listOf(value).map(({ key }) => key));
  if (field === "nodeSelector") return markersIn(Object.keys(recordOf(value)));
  return typeof value === "object" ? markersIn(value) : [];
}
