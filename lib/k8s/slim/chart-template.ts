import { type PlacementField, placementField } from "./placement-fields";

/** A place in a chart's values. `*` stands for each key or item that a template loops over. */
type ValuesPath = string[];

export interface FieldSource {
  field: PlacementField;
  path: ValuesPath;
}

/** What `.` and the variables stand for, as paths from the template's root. Undefined is anything else. */
interface Scope {
  dot: string[] | undefined;
  variables: Map<string, string[] | undefined>;
}

const ACTION = /\{\{-?\s*([\s\S]*?)\s*-?\}\}/;
const OPENS_BLOCK = /^(if|with|range|define|block)\b/;
/** A field chain such as `$.Values.web`, perhaps with the quoted keys that `index` and `get` take. */
const REFERENCE = /(?<![\w)"])(\$\w*|(?=\.))((?:\.\w+)*|\.)(?![\w.])((?:\s+(?:"[^"]*"|\$\w+(?![\w.])))*)/g;
const MAX_INCLUDES = 4;

/** Text at even positions, actions at odd ones. */
function partsOf(template: string): string[] {
  return template.split(ACTION);
}

/** The bodies of all `define` blocks, by name. */
export function namedTemplates(templates: string[]): Map<string, string[]> {
  const named = new Map<string, string[]>();
  for (const parts of templates.map(partsOf)) {
    const open: number[] = [];
    for (let index = 1; index < parts.length; index += 2) {
      if (OPENS_BLOCK.test(parts[index] ?? "")) open.push(index);
      const start = parts[index] === "end" ? open.pop() : undefined;
      const name = start && /^define\s+"(.*)"/.exec(parts[start] ?? "")?.[1];
      if (start && name) named.set(name, parts.slice(start + 1, index));
    }
  }
  return named;
}

function referencesIn(action: string, { dot, variables }: Scope): string[][] {
  return [...action.matchAll(REFERENCE)].flatMap(({ 1: variable, 2: chain = "", 3: rest = "", index }) => {
    const base = variable ? variables.get(variable) : dot;
    const indexed = /\b(index|get)\s+$/.test(action.slice(0, index));
    const keys = indexed
      ? (rest.match(/"[^"]*"|\$\w+/g) ?? []).map((key) => (key[0] === "$" ? "*" : key.slice(1, -1)))
      : [];
    return base ? [[...base, ...chain.split(".").filter(Boolean), ...keys]] : [];
  });
}

/** In `a | default b` the value is `a`, and in `default b a` as well. */
function mainReference(expression: string, scope: Scope): string[] | undefined {
  const references = referencesIn(expression, scope);
  return /^\(?default\b/.test(expression) ? references.at(-1) : references[0];
}

/** Opens or closes a block and sets variables, as the action would. */
function follow(action: string, scopes: Scope[], scope: Scope): void {
  if (action === "end" && scopes.length > 1) scopes.pop();
  const [, keyword, variable, expression = ""] =
    /^(?:(if|with|range|define|block)\b\s*)?(?:(?:\$\w+\s*,\s*)?(\$\w+)\s*:?=\s*)?([\s\S]*)$/.exec(action) ?? [];
  const main = mainReference(expression, scope);
  const value = keyword === "range" && main ? [...main, "*"] : main;
  const inner = keyword ? { dot: keyword === "if" ? scope.dot : value, variables: new Map(scope.variables) } : scope;
  if (variable) inner.variables.set(variable, value);
  if (keyword) scopes.push(inner);
}

/** The placement field whose value the text leaves open, as `tolerations:` at its end does. */
function openField(text: string, before: PlacementField | undefined): PlacementField | undefined {
  if (text.trim() === "") return before;
  const key = /(\w+):\s*$/.exec(text)?.[1];
  return key ? placementField(key)?.field : undefined;
}

function scan(parts: string[], dot: string[] | undefined, named: Map<string, string[]>, depth: number): FieldSource[] {
  const scopes: Scope[] = [{ dot, variables: new Map([["$", dot]]) }];
  const found: FieldSource[] = [];
  let open: PlacementField | undefined;
  parts.forEach((part, index) => {
    const scope = scopes.at(-1);
    if (index % 2 === 0) open = openField(part, open);
    if (index % 2 === 0 || !scope || part.startsWith("/*")) return;
    const prints = !OPENS_BLOCK.test(part) && !/^(else|\$\w+\s*:?=)/.test(part);
    for (const [root, ...path] of referencesIn(part, scope)) {
      const field = placementField(path.at(-1) ?? "")?.field ?? (prints ? open : undefined);
      if (root === "Values" && field && path.length > 0 && path.at(-1) !== "*") found.push({ field, path });
    }
    const [, name = "", argument = ""] = /\b(?:include|template)\s+"([^"]+)"\s*(.*)/s.exec(part) ?? [];
    const body = depth < MAX_INCLUDES ? named.get(name) : undefined;
    if (body)
      found.push(
        ...scan(
          body,
          /^\(?(dict|list)\b/.test(argument) ? undefined : mainReference(argument, scope),
          named,
          depth + 1,
        ),
      );
    follow(part, scopes, scope);
  });
  return found;
}

/** The values from which a Helm template takes placement fields. It reads the template and does not run it. */
export function fieldSources(template: string, named: Map<string, string[]>): FieldSource[] {
  const found = scan(partsOf(template), [], named, 0);
  return [...new Map(found.map((source) => [JSON.stringify(source), source])).values()];
}
