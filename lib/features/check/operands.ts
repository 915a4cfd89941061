import { formatPath, type JsonObject, valueAt } from "@/lib/base/json-tree";
import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { parsed } from "@/lib/fix/chart/markers";
import { parsePath } from "@/lib/fix/owners/catalogue/layouts";
import { chartEntry } from "@/lib/fix/owners/catalogue/lookup";
import { isSet, type Layout } from "@/lib/fix/owners/layout/layout";
import { isComplete, mapFields } from "@/lib/fix/owners/layout/map-fields";
import { estimatedWorkload, operandLayouts } from "@/lib/fix/owners/operands";
import { withoutCommands } from "@/lib/fix/plan/direct";
import { fieldPaths, withFields } from "@/lib/fix/plan/fields";
import { isInList } from "@/lib/fix/plan/resource-patch";
import { targetOf } from "@/lib/fix/plan/target";
import { renderFix } from "@/lib/fix/render/render";
import { kindKey, namespaceOf } from "@/lib/k8s/kinds";
import { subchartsOf } from "@/lib/k8s/readers/rendered";
import type { Workload } from "@/lib/k8s/types/workload";
import { WORKLOAD_KINDS } from "@/lib/k8s/workloads";
import { printYaml } from "@/lib/k8s/yaml";
import type { CheckEntry } from "./assessment";
import { asValuesFix, bestChange, templateOfItem } from "./helm/values-fixes";
import { type FileFix, textEdit } from "./manifests/file-fixes";
import type { Item } from "./manifests/input";
import { rewritten } from "./manifests/rewrite";
import { outcomeOf } from "./outcome";

interface Part {
  layout: Layout;
  workload: Workload;
}

function fieldOf({ slots }: Layout, resource: JsonObject, field: keyof Layout["slots"]): unknown {
  const { path, fallback } = slots[field] ?? {};
  return [path, fallback].map((at) => at && parsed(valueAt(resource, at))).find(isSet);
}

function placementOf(layout: Layout, resource: JsonObject): JsonObject {
  const [tolerations, nodeSelector, affinity, nodeAffinity] = (
    ["tolerations", "nodeSelector", "affinity", "nodeAffinity"] as const
  ).map((field) => fieldOf(layout, resource, field));
  // Rules about other pods need the labels that the operator gives its own.
  const ofNodes = nodeAffinity ?? valueAt(affinity, ["nodeAffinity"]);
  return { tolerations, nodeSelector, affinity: ofNodes && { nodeAffinity: ofNodes } };
}

/** Its pods may run already, and must not be counted twice. */
function exists(cluster: Cluster, { object }: Item): boolean {
  const { name, namespace } = object.metadata;
  const owners = WORKLOAD_KINDS.flatMap((kind) =>
    cluster.list(kind, namespace).flatMap(({ metadata }) => metadata.ownerReferences ?? []),
  );
  return (
    cluster.get(kindKey(object), name, namespace) !== undefined ||
    owners.some((owner) => owner.kind === object.kind && owner.name === name)
  );
}

function partsOf(cluster: Cluster, item: Item): Part[] {
  const resource = { ...item.manifest.raw, metadata: { ...item.object.metadata, namespace: namespaceOf(item.object) } };
  const layouts = operandLayouts(cluster, resource);
  const placed = layouts.filter((layout) => Object.values(placementOf(layout, resource)).some(isSet));
  // A part that sets nothing may inherit from one that does.
  return (placed.length > 0 ? placed : layouts.slice(0, 1)).flatMap((layout) => {
    const requests = exists(cluster, item) ? undefined : fieldOf(layout, resource, "resources");
    const holder = layout.slots.tolerations?.path.slice(0, -1) ?? layout.at;
    const workload = estimatedWorkload(resource, holder, placementOf(layout, resource), requests);
    return workload ? { layout, workload } : [];
  });
}

function fixesFor(cluster: Cluster, item: Item, { layout, workload }: Part): FileFix[] {
  const { manifest, object } = item;
  const { plan, change } = bestChange(cluster, workload) ?? {};
  const mapping = change && mapFields(change, layout, { document: manifest.raw, complete: true }, "catalogue");
  if (!plan || !mapping || !isComplete(mapping)) return [];
  const { fields } = mapping;
  const inFile: FileFix = {
    ...renderFix({ ...withoutCommands(plan), steps: [], target: targetOf(object), basis: "catalogue" }, cluster),
    ...textEdit(manifest, rewritten(manifest, withFields(manifest.raw, fields))),
    paths: fieldPaths(fields),
    yaml: printYaml(
      fields.some(isInList)
        ? Object.fromEntries(fields.map(({ path, value }) => [formatPath(path), value]))
        : withFields({}, fields),
    ),
  };
  const template = templateOfItem(item) ?? "";
  const prefix = subchartsOf(template);
  const at = chartEntry(cluster, prefix.at(-1) ?? template.split("/")[0])?.resources?.[object.kind];
  if (at === undefined || fields.some(isInList)) return [inFile];
  const inValues = fields.map((edit) => ({ ...edit, path: [...prefix, ...parsePath(at), ...edit.path.slice(1)] }));
  return [asValuesFix(cluster, plan, object, { ...mapping, fields: inValues }), inFile];
}

/** Judges a catalogued operator's resource by the pods that it describes. Its entry is that of its worst part. */
export function operandEntry(
  cluster: Cluster,
  item: Item,
  { nodes, fixes }: { nodes?: boolean; fixes: boolean },
): CheckEntry | undefined {
  const judged = partsOf(cluster, item).map((part) => ({ part, ...outcomeOf(cluster, part.workload, { nodes }) }));
  const failing = judged.find(({ entry }) => entry.verdict === "blocked" || entry.policyBreach);
  const worst = failing ?? judged.find(({ entry }) => entry.verdict === "unknown") ?? judged[0];
  if (!worst) return undefined;
  const { entry, part, orderDependent } = worst;
  const { kind, metadata } = item.object;
  const summary = `Judged by the pods that its ${code(formatPath(part.layout.at))} describes: ${entry.summary}`;
  return {
    ...entry,
    ...{ kind, name: metadata.name, summary, outcome: summary, orderDependent, problems: [] },
    source: item.manifest.locate([]),
    notes: ["These pods are podfit's estimate. The operator may add containers, volumes and placement of its own."],
    fixes: failing && fixes ? fixesFor(cluster, item, part) : [],
  };
}
