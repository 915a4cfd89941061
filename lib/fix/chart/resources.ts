import { groupBy } from "@/lib/base/collections";
import { formatPath, type JsonObject, recordOf, valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { definitionOf, schemaAt, schemaOf } from "@/lib/cluster/definitions";
import type { DefinitionSpec, Schema } from "@/lib/k8s/readers/custom-resource";
import { apiVersionOf, contentOf, type RenderedDocument } from "@/lib/k8s/readers/rendered";
import { parseYaml } from "@/lib/k8s/yaml";
import { operatorEntry } from "../owners/catalogue/lookup";
import { findSlots } from "../owners/layout/find-slots";
import { type Layout, slotsOf } from "../owners/layout/layout";
import { operandLayouts } from "../owners/operands";
import type { RenderableChart } from "./renderable";

/** Keys between a part of a resource and its placement. */
const WRAPPER = /^(placement|scheduling|spec|(pod)?template|pod(spec)?)$/i;

/** The chart's own CRDs, by kind. They run to megabytes, so they stay text until one is needed. */
export function definitionTexts(chart: RenderableChart, base: RenderedDocument[]): Map<string, string> {
  const rendered = base.filter(({ kind }) => kind === "CustomResourceDefinition").map(({ text }) => text);
  const texts = [...rendered, ...chart.definitions.flatMap((text) => text.split(/^---.*$/m))];
  return new Map(texts.map((text) => [/^ +names:\n(?: .*\n)*? +kind: *["']?(\w+)/m.exec(text)?.[1] ?? "", text]));
}

/** The resource's own tolerations, and those of each part that it has. */
function layoutsBySchema(schema: Schema | undefined, resource: JsonObject): Layout[] {
  const found = findSlots(schemaAt(schema, ["spec"]), resource.spec, ["spec"]).filter(({ assumed }) => !assumed);
  const isPresent = ({ at }: Layout): boolean => {
    const part = at.slice(0, at.findLastIndex((step, index) => index === 0 || !WRAPPER.test(String(step))) + 1);
    return part.length === 1 || valueAt(resource, part) !== undefined;
  };
  return [...groupBy(found, ({ at }) => formatPath(at)).values()]
    .map((slots): Layout => ({ at: slots[0]?.at ?? [], slots: slotsOf(slots) }))
    .filter((layout) => layout.slots.tolerations && isPresent(layout));
}

/** Where an operator's resource places pods: by the catalogue, or else by its CRD. Undefined if neither is known. */
export function resourceLayouts(
  cluster: Cluster,
  document: RenderedDocument,
  definitions: Map<string, string>,
): Layout[] | undefined {
  const text = definitions.get(document.kind);
  const type = { apiVersion: apiVersionOf(document), kind: document.kind };
  if (operatorEntry(cluster, type)) return operandLayouts(cluster, contentOf(document));
  if (text !== undefined && !text.includes("olerations")) return [];
  const definition = text ? (recordOf(parseYaml(text)).spec as DefinitionSpec) : definitionOf(cluster, type);
  return definition && layoutsBySchema(schemaOf(definition, type.apiVersion), contentOf(document));
}

/** Whether a resource of an unknown operator has the settings that pods have. */
export function mayRunPods({ text }: RenderedDocument): boolean {
  return /^ {2,6}(replicas|replicaCount|instances|image|requests):/m.test(text.slice(text.search(/^spec:/m)));
}
