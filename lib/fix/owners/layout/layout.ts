import { child, type Path } from "@/lib/base/json-tree";
import { type PlacementField, placementField } from "@/lib/k8s/readers/placement-fields";
import { UNREADABLE } from "@/lib/k8s/readers/placement-values";
import { parseYaml } from "@/lib/k8s/yaml";

/** Where an owner's document, a custom resource or a chart's values, holds one field of a pod. */
export interface Slot {
  path: Path;
  /** It holds YAML in a string. */
  text?: boolean;
  /** The field that applies while this one is unset. */
  fallback?: Path;
  form?: "flink";
}

export type Slots = Partial<Record<PlacementField | "strategy", Slot>>;

/** Where an owner's document holds the fields of one component's pods. */
export interface Layout {
  /** The path to the component, which identifies it. */
  at: Path;
  slots: Slots;
  /** The resources of each container, by a pattern of its name. Without it, the slot is the main container's. */
  containers?: { name: string; path: Path }[];
  /** A whole pod spec, which also takes the fields that have no slot. */
  podSpec?: Path;
  /** Fields that these pods do not take from the owner. */
  ignored?: PlacementField[];
  advice?: string[];
}

/** Of several slots for one field, the last wins. */
export function slotsOf(found: (Slot & { field: PlacementField })[]): Slots {
  return Object.fromEntries(found.map(({ field, path, text }) => [field, { path, text }]));
}

/** Whether podfit keeps the value at this path. It knows placement fields by their names. */
export function isKept(path: Path): boolean {
  return path.some((step) => placementField(String(step)));
}

export function isSet(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** A slot's value as the pod would get it. Undefined if podfit could not read its text. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/[\n{[]/.test(value)) return value === "" ? undefined : value;
  return value === UNREADABLE ? undefined : parseYaml(value);
}

/** Every path in the document that fits a pattern in which `*` is any key or item. */
export function expand(pattern: Path, document: unknown): Path[] {
  const [step, ...rest] = pattern;
  if (step === undefined) return [[]];
  const steps = step !== "*" ? [step] : Array.isArray(document) ? [...document.keys()] : Object.keys(document ?? {});
  return steps.flatMap((next) => expand(rest, child(document, next)).map((path) => [next, ...path]));
}
