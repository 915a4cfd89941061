import { child, formatPath, isRecord, type JsonObject, keysOfBoth, type Path, recordOf } from "@/lib/base/json-tree";

/** One value to set in an owner's document: a custom resource, or a chart's values. */
export interface FieldEdit {
  path: Path;
  /** As it is written there. Undefined removes it. */
  value: unknown;
  /** The field of the `Placement` that it feeds, and what the owner gave that field until now. */
  feeds?: {
    field: Path;
    was: unknown;
    /** What the pod then gets, if the owner writes it in a notation of its own. */
    gives?: unknown;
  };
}

/** What names a list item. A reduced object keeps no other plain values there. */
export function identityOf(item: unknown): JsonObject {
  const isName = ([key, value]: [string, unknown]): boolean =>
    typeof value !== "object" && !/(Class|scheduler)Name$/.test(key) && /^[\w.-]+$/.test(String(value));
  return Object.fromEntries(Object.entries(recordOf(item)).filter(isName));
}

/** A copy of the document with a value set or, if undefined, removed. Missing parents are made. */
export function withValue(document: unknown, path: Path, value: unknown): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const inner = withValue(child(document, step), rest, value);
  if (typeof step === "number") return Object.assign(Array.isArray(document) ? [...document] : [], { [step]: inner });
  const entries = Object.entries({ ...recordOf(document), [step]: inner });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => path[index] === step);
}

/** Maps are merged with the ones before, so a key is removed only by `null`. */
export function withRemovals(was: unknown, value: unknown): unknown {
  if (!isRecord(was) || !isRecord(value)) return value ?? null;
  return Object.fromEntries(
    keysOfBoth(value, was).map((key) => [key, withRemovals(child(was, key), child(value, key))]),
  );
}

export function withFields(document: JsonObject, fields: FieldEdit[]): JsonObject {
  return fields.reduce((result, { path, value }) => withValue(result, path, value) as JsonObject, document);
}

/** The document with what the pod has in place of the defaults that podfit cannot see. */
export function withPresentValues(document: JsonObject, fields: FieldEdit[]): JsonObject {
  const known = fields.filter(({ value, feeds }) => feeds?.was !== undefined && typeof value !== "string");
  return withFields(
    document,
    known.map(({ path, feeds }) => ({ path, value: feeds?.was })),
  );
}

/** The values file that makes these edits. */
export function valuesFile(fields: FieldEdit[]): JsonObject {
  return withFields(
    {},
    fields.map(({ path, value, feeds }) => ({ path, value: withRemovals(feeds?.was, value) })),
  );
}

export function removesKeys(fields: FieldEdit[]): boolean {
  const hasNull = (value: unknown): boolean =>
    value === null || (isRecord(value) && Object.values(value).some(hasNull));
  return hasNull(valuesFile(fields));
}

export function fieldPaths(fields: FieldEdit[]): string[] {
  return fields.filter(({ feeds }) => feeds).map(({ path }) => formatPath(path));
}
