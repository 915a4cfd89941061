import { ensure } from "./collections";

export type JsonObject = Record<string, unknown>;
/** Map keys and list positions, from the root down. */
export type Path = readonly (string | number)[];

export function isRecord(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value as a map, or an empty one, for a look at fields that may not be there. */
export function recordOf(value: unknown): JsonObject {
  return isRecord(value) ? value : {};
}

/** Safe for keys such as `constructor`, which are valid labels. */
export function child(value: unknown, step: string | number): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, step)
    ? (value as JsonObject)[step]
    : undefined;
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(child, value);
}

/** `{a: {b: value}}` for the keys `a` and `b`. */
export function nest(keys: readonly string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

export function keysOfBoth(a: object | undefined, b: object | undefined): string[] {
  return [...new Set([...Object.keys(a ?? {}), ...Object.keys(b ?? {})])];
}

/** Whether two values would give the same JSON, in any order of keys. It is on the load path, so it allocates little. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((x, at) => isSameJson(x, b[at]));
  if (!isRecord(a) || !isRecord(b)) return false;
  let unmatched = 0;
  for (const key in a) {
    const value = a[key];
    if (value === undefined) continue;
    // What `b` only inherits is never equal to a string or a number, so those need no test of ownership.
    if (typeof value === "object" ? !isSameJson(value, child(b, key)) : value !== b[key]) return false;
    unmatched--;
  }
  for (const key in b) if (b[key] !== undefined) unmatched++;
  return unmatched === 0;
}

const texts = new WeakMap<object, string>();

/** The JSON of a value that never changes, made once. */
export function jsonOf(value: object): string {
  return ensure(texts, value, () => JSON.stringify(value));
}

/** As in `spec.pools[2].tolerations`. */
export function formatPath(path: Path): string {
  return path.map((step, i) => (typeof step === "number" ? `[${step}]` : i === 0 ? step : `.${step}`)).join("");
}

/** The outermost places where two trees differ. */
export function changedPaths(a: unknown, b: unknown, path: Path = []): Path[] {
  if (isSameJson(a ?? null, b ?? null)) return [];
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return [path];
  const steps = keysOfBoth(a, b).map((key) => (Array.isArray(a) ? Number(key) : key));
  return steps.flatMap((step) => changedPaths(child(a, step), child(b, step), [...path, step]));
}
