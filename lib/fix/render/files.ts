import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { groupBy } from "@/lib/base/collections";
import { child, formatPath, isRecord, type JsonObject, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import { BUILT_IN_KINDS, isBuiltInKind } from "@/lib/k8s/kinds";
import { manifestFragment } from "@/lib/k8s/strategic-patch";
import { printYaml } from "@/lib/k8s/yaml";
import { type FieldEdit, identityOf, valuesFile, withFields, withPresentValues, withRemovals } from "../plan/fields";
import { manifestOf, workloadExcerpt, workloadPatch } from "../plan/placement";
import { editedResource, firstNewPath, isInList, resourcePatch } from "../plan/resource-patch";
import { type Setting, settingsFor, settingsOf } from "../plan/settings";
import type { Action, ActionOf, KustomizeEdit, ResourceEdit } from "../plan/steps";
import type { FixTarget } from "../plan/target";
import { valuesYaml } from "./helm";

/** What an action means for the user's files. */
interface FileText {
  yaml: string;
  diff?: string;
  terraform?: string;
}

const OPEN = "podfit-open-map";

/** Marks the empty maps that the other side fills. Printed as `spec: {}`, such a parent would look changed. */
function withOpenMaps(value: unknown, other: unknown): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withOpenMaps(item, child(other, index)));
  if (!isRecord(value) || !isRecord(other)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  if (entries.length === 0) return Object.values(other).some((inner) => inner !== undefined) ? OPEN : value;
  return Object.fromEntries(entries.map(([key, inner]) => [key, withOpenMaps(inner, other[key])]));
}

function diffSide(value: unknown, other: unknown): string {
  const marked = withOpenMaps(value, other);
  return marked === undefined || marked === OPEN ? "" : printYaml(marked).replaceAll(` ${OPEN}\n`, "\n");
}

/** A unified diff of two values as YAML. `file` names both sides. */
export function yamlDiff(before: unknown, after: unknown, file: string): string {
  const [old, next] = [diffSide(before, after), diffSide(after, before)];
  const options = { context: 6, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${file}`, `b/${file}`, old, next, undefined, undefined, options);
}

/** Just these paths of a document, with list items by their names. */
function excerpt(value: unknown, paths: Path[]): unknown {
  if (value === undefined || paths.some((path) => path.length === 0)) return value;
  const parts = [...groupBy(paths, (path) => path[0] as string | number)].map(([step, below]) => {
    const rest = below.map((path) => path.slice(1));
    return [step, excerpt(child(value, step), rest)] as const;
  });
  const present = parts.filter(([, part]) => part !== undefined);
  if (!Array.isArray(value)) return Object.fromEntries(present);
  return parts.flatMap(([index, part]) =>
    child(value, index) ? { ...identityOf(child(value, index)), ...(part as JsonObject) } : [],
  );
}

function resourceText(edit: ResourceEdit): FileText {
  const { object, before, fields } = edit;
  const after = editedResource(edit);
  const caution = fields.some(isInList)
    ? "# Merge this into the list. Its other items, and this item's other fields, stay.\n"
    : "";
  const shown = fields.map(({ path }) => firstNewPath(before, path));
  const removals = fields.map(({ path, feeds }) => ({ path, value: withRemovals(feeds?.was, valueAt(after, path)) }));
  return {
    yaml: caution + printYaml(excerpt(withFields(after, removals), shown)),
    diff: yamlDiff(excerpt(before, shown), excerpt(after, shown), `${object.name}.yaml`),
  };
}

function workloadText({ object: { kind, name }, change }: ActionOf<"workload">): FileText {
  const fragment = manifestFragment(manifestOf(kind, change.before), manifestOf(kind, change.after));
  return {
    // `null` is how a patch removes a key. Someone who edits a file by hand should delete the line.
    yaml: printYaml(fragment).replace(/: null$/gm, ": null # remove this"),
    diff: yamlDiff(workloadExcerpt(kind, change, "before"), workloadExcerpt(kind, change, "after"), `${name}.yaml`),
  };
}

/** An entry of a kustomization's `patches`. */
export function kustomizeEntry(edit: KustomizeEdit): { target: FixTarget; patch: string } {
  const { kind, name, namespace } = edit.object;
  const target = edit.inNamespace ? { kind, name, namespace } : { kind, name };
  const patch = edit.type === "workload" ? workloadPatch(kind, edit.change) : resourcePatch(edit);
  if (Array.isArray(patch)) return { target, patch: printYaml(patch) };
  const apiVersion =
    edit.type === "resource" ? edit.object.apiVersion : isBuiltInKind(kind) && BUILT_IN_KINDS[kind].apiVersion;
  const { metadata, ...body } = patch;
  return {
    target,
    patch: printYaml({ apiVersion, kind, metadata: { name, ...recordOf(metadata) }, ...body }),
  };
}

function terraform(settings: Setting[]): string {
  const quoted = (text: string): string => JSON.stringify(text).replace(/([$%])\{/g, "$1$1{");
  const lines = settings.map(([key, value]) => `  ${quoted(key)} = ${quoted(value)}\n`);
  return `# In azurerm_kubernetes_cluster_extension, beside the settings that it has.\nconfiguration_settings = {\n${lines.join("")}}\n`;
}

function settingsText(fields: FieldEdit[]): FileText {
  const [settings, present] = [settingsFor(fields), settingsOf(withPresentValues({}, fields))];
  const [before, after] = [present, [...present, ...settings]].map(Object.fromEntries);
  const diff = yamlDiff(before, after, "configuration-settings.yaml");
  return { yaml: printYaml(Object.fromEntries(settings)), diff, terraform: terraform(settings) };
}

export function yamlOf(action: Action): string {
  return fileText(action)?.yaml ?? "";
}

/** Undefined for an action that leaves nothing to keep in a file. */
export function fileText(action: Action): FileText | undefined {
  const values = "fields" in action ? valuesFile(action.fields) : {};
  switch (action.type) {
    case "workload":
      return workloadText(action);
    case "resource":
      return resourceText(action);
    case "in-source":
      return fileText(action.edit);
    case "kustomize":
      return { yaml: printYaml({ patches: action.edits.map(kustomizeEntry) }) };
    case "apply":
      return { yaml: action.manifests.map(printYaml).join("---\n") };
    case "helm-upgrade":
    case "values-file": {
      const isWhole = !action.fields.some(isInList);
      const diff = isWhole ? yamlDiff(withPresentValues({}, action.fields), values, "values.yaml") : undefined;
      return { yaml: valuesYaml(action.fields), diff };
    }
    case "values-text":
      return { yaml: `# Merge this into the text of ${formatPath(action.field)}.\n${printYaml(values)}` };
    case "new-chart-config": {
      const { kind, name, namespace } = action.object;
      const spec = { valuesContent: printYaml(values) };
      return { yaml: printYaml({ apiVersion: "helm.cattle.io/v1", kind, metadata: { name, namespace }, spec }) };
    }
    case "eks-addon":
      return { yaml: printYaml(values) };
    case "aks-extension":
      return settingsText(action.fields);
    default:
      return undefined;
  }
}
