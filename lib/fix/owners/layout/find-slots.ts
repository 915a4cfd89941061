import { child, keysOfBoth, type Path, recordOf } from "@/lib/base/json-tree";
import { keepsAnything, schemaBelow } from "@/lib/cluster/definitions";
import type { Schema } from "@/lib/k8s/readers/custom-resource";
import { type PlacementField, placementField, wordsOf } from "@/lib/k8s/readers/placement-fields";
import type { Slot } from "./layout";

/** A field that some component's pods may take. */
export interface FoundSlot extends Slot {
  field: PlacementField;
  /** The object that holds it, and then the component that its key names, as `web_tolerations` does. */
  at: Path;
  /** Its holder is a whole pod spec. */
  inPodSpec?: boolean;
  /** No schema and no value shows it: the holder takes any field. */
  assumed?: boolean;
}

const USUAL_FIELDS = ["tolerations", "nodeSelector", "affinity"] as const;
/** Lists inside a pod spec. What they hold is not a component. */
const INSIDE_POD = /^(containers|initContainers|ephemeralContainers|volumes|volumeClaimTemplates?|metadata)$/;

function slotAt(path: Path, field: PlacementField, text?: boolean): FoundSlot {
  const prefix = placementField(String(path.at(-1)))?.prefix;
  return { field, path, text, at: [...path.slice(0, -1), ...(prefix ? [prefix] : [])] };
}

function keysOf(schema: Schema | undefined, value: unknown): string[] {
  return keysOfBoth(schema?.properties, recordOf(value));
}

/** Tells the real field from one that only shares its name, such as an `affinity` that groups other settings. */
function isField(field: PlacementField, schema: Schema | undefined, value: unknown): boolean {
  const keys = keysOf(schema, value);
  const hasAny = (pattern: RegExp): boolean => keys.length === 0 || keys.some((key) => pattern.test(key));
  if (schema?.type === "boolean") return false;
  if (field === "affinity")
    return hasAny(/^(node|pod|podAnti)Affinity$/) && !keys.some((key) => /^(tolerations|nodeSelector)$/.test(key));
  if (field === "resources") return schema?.type !== "array" && hasAny(/^(requests|limits)$/);
  if (field === "nodeSelector")
    return schema?.type !== "array" && !keys.some((key) => /^(match|nodeSelectorTerms)/.test(key));
  return !field.endsWith("Affinity") || hasAny(/DuringScheduling/);
}

/** In an object without a schema, the pod spec that its key or its content promises. */
function podSpecIn(path: Path, value: unknown): Path | undefined {
  const [key = "", parent = ""] = path
    .filter((step) => typeof step === "string")
    .reverse()
    .map((step) => wordsOf(step).join(" "));
  const isTemplate = (words: string): boolean => /(template|pod override)s?( spec)?$|^pod$/.test(words);
  if (child(value, "containers") || key.endsWith("pod spec") || (key === "spec" && isTemplate(parent))) return path;
  if (!isTemplate(key)) return undefined;
  return USUAL_FIELDS.some((field) => child(value, field)) ? path : [...path, "spec"];
}

function assumedSlots(path: Path, value: unknown, isRoot: boolean): FoundSlot[] {
  const podSpec = podSpecIn(path, value);
  const holdsPlacement = Object.keys(recordOf(value)).some((key) => placementField(key)?.prefix === "");
  const isPlacement = /placement|scheduling/i.test(String(path.at(-1)));
  if (!podSpec && !holdsPlacement && !isPlacement && !isRoot) return [];
  const at = podSpec ?? path;
  return USUAL_FIELDS.map((field) => ({
    field,
    at,
    path: [...at, field],
    inPodSpec: Boolean(podSpec),
    assumed: !podSpec,
  }));
}

/**
 * Every placement field that the schema declares or the document sets, for each list item and map key that the
 * document has. Without a schema, only the document counts.
 */
export function findSlots(schema: Schema | undefined, value: unknown, path: Path): FoundSlot[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => findSlots(schema?.items, item, [...path, index]));
  const keys = keysOf(schema, value);
  // Some operators put `containers` for sidecars beside the main container's `resources`.
  const inPodSpec =
    keys.includes("containers") && (!keys.includes("resources") || (path.length > 1 && path.at(-1) === "spec"));
  const found = keys.flatMap((key): FoundSlot[] => {
    const [inner, innerValue, innerPath] = [schemaBelow(schema, key), child(value, key), [...path, key]];
    const field = placementField(key)?.field;
    if (field && isField(field, inner, innerValue)) {
      if (field === "resources" && inPodSpec) return [];
      const text =
        !field.endsWith("Name") && (inner?.type === "string" || (!inner?.type && typeof innerValue === "string"));
      return [{ ...slotAt(innerPath, field, text), inPodSpec }];
    }
    if (field === "nodeSelector" && keysOf(inner, innerValue).includes("matchLabels")) {
      return [{ ...slotAt(innerPath, field), path: [...innerPath, "matchLabels"] }];
    }
    return INSIDE_POD.test(key) ? [] : findSlots(inner, innerValue, innerPath);
  });
  const isOpen = schema ? keepsAnything(schema) && !schema.properties : true;
  return isOpen ? [...found, ...assumedSlots(path, value, Boolean(schema) && path.length === 1)] : found;
}
