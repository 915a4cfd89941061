import { groupBy, unique, uniqueBy } from "@/lib/base/collections";
import { isRecord, type JsonObject, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import { type PlacementField, placementField } from "@/lib/k8s/readers/placement-fields";
import type { RenderableChart } from "./renderable";

/** A key of a chart's values that may feed a placement field. Only rendering tells whether it does. */
export interface ValuesKey {
  field: PlacementField;
  path: Path;
  /** It takes YAML in a string. */
  text?: boolean;
  /** The chart does not name it. */
  invented?: boolean;
}

const DEEPEST = 12;
const LISTS: PlacementField[] = ["tolerations", "topologySpreadConstraints"];
/** Keys that show a map to be the settings of some pods. */
const OF_COMPONENT =
  /^(name|enabled|image|replicas|replicaCount|resources|affinity|tolerations|nodeSelector|podAnnotations|podLabels|schedule|args|command)$/;
const HOLDS_POD_SETTINGS = /^(global|common|defaults?)$|pod|spec|placement|schedul|override|deployment|job|hook/i;
const HOLDS_NO_POD_SETTINGS =
  /(labels|annotations|selector|env|envVars|context|probe|resources|image|service|ingress|serviceAccount|monitor|persistence|budget|secrets?|volumes|mounts|ports|containers|policy|rules|tolerations)$/i;

export function keyId({ path, text }: ValuesKey): string {
  return JSON.stringify([path, Boolean(text)]);
}

/** Of keys with the same path, the first. One rendering can hold only one value there. */
export function onePerPath(keys: ValuesKey[]): ValuesKey[] {
  return uniqueBy(keys, ({ path }) => JSON.stringify(path));
}

function* mapsIn(value: unknown, path: Path): Generator<{ path: Path; map: JsonObject }> {
  if (path.length > DEEPEST) return;
  if (isRecord(value)) yield { path, map: value };
  const entries = Array.isArray(value) ? value.entries() : Object.entries(recordOf(value));
  for (const [step, inner] of entries) yield* mapsIn(inner, [...path, step]);
}

/** Helm hands the top `global` to every subchart, so that is where a subchart's global is set. */
function hoisted(path: Path, { templates }: RenderableChart): Path {
  const own = templates.find(({ prefix }) => path[prefix.length] === "global" && prefix.every((s, i) => path[i] === s));
  return path.slice(own?.prefix.length ?? 0);
}

/** Undefined if what the key holds now cannot be this field. */
function keyAt(field: PlacementField, path: Path, values: JsonObject): ValuesKey | undefined {
  const blocked = path.some((_, end) => {
    const parent = valueAt(values, path.slice(0, end));
    return parent != null && (typeof parent !== "object" || Array.isArray(parent) !== (typeof path[end] === "number"));
  });
  const value = valueAt(values, path);
  if (blocked || typeof value === "boolean" || typeof value === "number") return undefined;
  if (field.endsWith("Name")) return isRecord(value) ? undefined : { field, path };
  if (typeof value === "string") return { field, path, text: true };
  // Charts often leave `tolerations: {}` or `nodeSelector: []` as a placeholder.
  const isEmpty = Object.keys(value ?? {}).length === 0;
  return isEmpty || Array.isArray(value) === LISTS.includes(field) ? { field, path } : undefined;
}

function pathsInTemplates({ templates }: RenderableChart, before = ""): Path[] {
  const pattern = new RegExp(`${before}\\.Values((?:\\.\\w+)+)`, "g");
  return templates.flatMap(({ prefix, text }) =>
    [...text.matchAll(pattern)].map(([, chain = ""]) => [...prefix, ...chain.slice(1).split(".")]),
  );
}

/** `tpl` takes only text. A key that is also given to `toYaml` takes either form. */
function pathsReadAsText(chart: RenderableChart): Set<string> {
  const [texts = [], structures = []] = ["tpl", "toYaml"].map((name) =>
    pathsInTemplates(chart, `${name} \\$?\\w*`).map((path) => JSON.stringify(hoisted(path, chart))),
  );
  return new Set(texts.filter((path) => !structures.includes(path)));
}

/** The keys that are named after one of these fields, in the values or in a template. */
export function namedKeys(chart: RenderableChart, values: JsonObject, fields: readonly PlacementField[]): ValuesKey[] {
  const inValues = [...mapsIn(values, [])].flatMap(({ path, map }) => Object.keys(map).map((key) => [...path, key]));
  const keys = [...inValues, ...pathsInTemplates(chart)].flatMap((path) => {
    const name = String(path.at(-1));
    const field = /olerat|elector|ffinity|pread|lass|cheduler|esource/.test(name) && placementField(name)?.field;
    return (field && fields.includes(field) && keyAt(field, hoisted(path, chart), values)) || [];
  });
  const texts = pathsReadAsText(chart);
  const isText = ({ path }: ValuesKey): boolean => valueAt(values, path) == null && texts.has(JSON.stringify(path));
  return onePerPath(keys).map((key) => (isText(key) ? { ...key, text: true } : key));
}

/** The words that templates use on the lines around a field, such as `allow` in `with .allow`. */
function wordsAround({ templates }: RenderableChart, field: PlacementField): Set<string> {
  const around = new RegExp(`^(?:.*\\n){0,2}.*\\b${field}:.*(?:\\n.*){0,2}`, "gm");
  const passages = templates.flatMap(({ text }) => text.match(around) ?? []);
  return new Set(passages.flatMap((passage) => passage.match(/(?<=[."])\w+\b(?!\.)/g) ?? []));
}

/** Keys with other names, which templates read close to one of these fields. */
export function nearbyKeys(chart: RenderableChart, values: JsonObject, fields: readonly PlacementField[]): ValuesKey[] {
  const maps = [...mapsIn(values, [])];
  const keys = fields.flatMap((field) => {
    const words = wordsAround(chart, field);
    const mayHold = (name: string, value: unknown): boolean =>
      words.has(name) &&
      !placementField(name) &&
      !HOLDS_NO_POD_SETTINGS.test(name) &&
      (LISTS.includes(field)
        ? Array.isArray(value) && value.every((item) => isRecord(item) && ("key" in item || "operator" in item))
        : isRecord(value) && Object.values(value).every((item) => typeof item === "string"));
    return maps.flatMap(({ path, map }) =>
      Object.entries(map).flatMap(([name, value]) => (mayHold(name, value) ? { field, path: [...path, name] } : [])),
    );
  });
  return onePerPath(keys);
}

/** These fields in each map that looks like a component's settings. A template may read them through a variable. */
export function inventedKeys(
  chart: RenderableChart,
  values: JsonObject,
  fields: readonly PlacementField[],
): ValuesKey[] {
  const holders = [...mapsIn(values, [])].flatMap(({ path, map }) => {
    const names = path.filter((step) => typeof step === "string");
    const isComponent = Object.keys(map).some((key) => OF_COMPONENT.test(key));
    const isAside = names.some((name) => HOLDS_NO_POD_SETTINGS.test(name) && !isComponent);
    const isDetail = HOLDS_NO_POD_SETTINGS.test(names.at(-1) ?? "") && !("image" in map || "resources" in map);
    return !isAside && !isDetail && (isComponent || HOLDS_POD_SETTINGS.test(names.at(-1) ?? "")) ? [path] : [];
  });
  const paths = [
    ...unique(chart.templates.map(({ prefix }) => prefix.join("/"))).map((key) => key.split("/").filter(Boolean)),
    ["global"],
    ...holders,
  ];
  const keys = paths.flatMap((path) =>
    fields.flatMap((field) => keyAt(field, hoisted([...path, field], chart), values) ?? []),
  );
  return onePerPath(keys).map((key) => ({ ...key, invented: true }));
}

/** Where values may hold a field of a custom resource: below any map named like a step on the way to it. */
export function copiedPaths(values: JsonObject): (field: Path) => Path[] {
  const byName = groupBy(mapsIn(values, []), ({ path }) => String(path.at(-1)).replace(/.*spec$/i, "spec"));
  return (field) =>
    field.slice(0, -1).flatMap((step, index) => {
      const maps = typeof step === "string" ? (byName.get(step) ?? []) : [];
      return maps.map(({ path }) => [...path, ...field.slice(index + 1)]);
    });
}

const OVERLAY =
  /^(merge|overrides?|overlay|patch)$|(pod|deployment|statefulset|daemonset|job|extra|additional)(template)?(spec|overrides?)$|podtemplate$/i;
const POD_SPEC_BELOW = [[], ["spec"], ["template", "spec"], ["spec", "template", "spec"]];

/** These fields in each map that a chart may lay over a pod spec, a pod template or a whole workload. */
export function overlayKeys(values: JsonObject, fields: readonly PlacementField[]): ValuesKey[] {
  const overlays = [...mapsIn(values, [])].filter(({ path }) => {
    const names = path.filter((step) => typeof step === "string");
    return OVERLAY.test(names.at(-1) ?? "") && !names.slice(0, -1).some((name) => HOLDS_NO_POD_SETTINGS.test(name));
  });
  const holders = POD_SPEC_BELOW.flatMap((below) => overlays.map(({ path }) => [...path, ...below]));
  const keys = holders.flatMap((path) => fields.flatMap((field) => keyAt(field, [...path, field], values) ?? []));
  return keys.map((key) => ({ ...key, invented: true }));
}
