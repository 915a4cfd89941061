import { maxBy } from "@/lib/base/collections";
import { formatPath, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { definitionOf, schemaAt, schemaOf } from "@/lib/cluster/definitions";
import type { Schema } from "@/lib/k8s/readers/custom-resource";
import { placementField } from "@/lib/k8s/readers/placement-fields";
import type { CustomResource } from "@/lib/k8s/types/meta";
import { type FoundSlot, findSlots } from "./layout/find-slots";

/** A placement field in a custom resource that the API server would drop or refuse. */
export interface StrayField {
  path: string;
  problem: "unknown" | "wants-text" | "wants-structure";
  /** Where the schema has that field, the likeliest first. */
  belongs: string[];
}

function writtenFields(value: unknown, at: Path): Path[] {
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(recordOf(value));
  return entries.flatMap(([step, inner]) => {
    const field = placementField(String(step))?.field;
    const isGroup = field === "affinity" || field === undefined;
    return [...(field ? [[...at, step]] : []), ...(isGroup ? writtenFields(inner, [...at, step]) : [])];
  });
}

function homesOf(path: Path, found: FoundSlot[]): string[] {
  const wanted = placementField(String(path.at(-1)))?.field;
  const kin = wanted === "nodeSelector" || wanted?.endsWith("ffinity") ? ["affinity", "nodeAffinity"] : [];
  const [same, related] = [[wanted], kin].map((fields) => found.filter(({ field }) => fields.includes(field)));
  const closeness = (slot: FoundSlot): number =>
    slot.path.filter((step) => path.includes(step)).length - slot.path.length / 10;
  const homes = same?.length ? same : (related ?? []);
  const best = maxBy(homes, closeness);
  return [best, ...homes.filter((home) => home !== best)].flatMap((home) => (home ? formatPath(home.path) : []));
}

/** A value with one entry in every map and list, to show the homes of groups that the resource does not have yet. */
function outlineOf(schema: Schema | undefined): unknown {
  if (schema?.items) return [outlineOf(schema.items)];
  if (typeof schema?.additionalProperties === "object") return { NAME: outlineOf(schema.additionalProperties) };
  const groups = Object.entries(schema?.properties ?? {}).filter(([key]) => !placementField(key));
  return schema?.properties && Object.fromEntries(groups.map(([key, inner]) => [key, outlineOf(inner)]));
}

function problemAt(schema: Schema, resource: CustomResource, path: Path): StrayField["problem"] | undefined {
  const field = schemaAt(schema, path);
  if (!field) return "unknown";
  const isText = typeof valueAt(resource, path) === "string";
  if (!field.type || isText === (field.type === "string")) return undefined;
  return isText ? "wants-structure" : "wants-text";
}

/** Checks a reduced custom resource against its CRD in the cluster. Undefined if that CRD was not read. */
export function strayFields(cluster: Cluster, resource: CustomResource): StrayField[] | undefined {
  const schema = schemaOf(definitionOf(cluster, resource), resource.apiVersion);
  if (!schema) return undefined;
  const spec = schemaAt(schema, ["spec"]);
  const slotsIn = (value: unknown): FoundSlot[] =>
    findSlots(spec, value, ["spec"]).filter(({ path, assumed }) => !assumed && schemaAt(schema, path));
  const homes = (path: Path): string[] => {
    const written = homesOf(path, slotsIn(resource.spec));
    return written.length > 0 ? written : homesOf(path, slotsIn(outlineOf(spec)));
  };
  const strays = writtenFields(resource.spec, ["spec"]).flatMap((path): StrayField[] => {
    const problem = problemAt(schema, resource, path);
    return problem ? [{ path: formatPath(path), problem, belongs: problem === "unknown" ? homes(path) : [] }] : [];
  });
  return strays.filter(({ path }) => !strays.some((outer) => path.startsWith(`${outer.path}.`)));
}
