import type { ChangedField } from "@/lib/edits/changed-fields";
import { applyStrategicPatch } from "@/lib/edits/strategic";
import { formatPath, nest, type Tree, valueAt } from "@/lib/edits/tree";
import type { Placement } from "@/lib/edits/writing";
import { templatePath } from "@/lib/k8s/workloads";

// Where a placement lives in the manifest of each built-in kind.

function rootOf(kind: string): string[] {
  return kind === "Pod" ? [] : templatePath(kind);
}

function strategyPath(kind: string): string[] {
  return ["spec", kind === "Deployment" ? "strategy" : "updateStrategy"];
}

export function manifestOf(kind: string, { template, strategy }: Placement): Tree {
  const manifest = nest(rootOf(kind), template) as Tree;
  return strategy ? { spec: { ...(manifest.spec as Tree), [strategyPath(kind)[1] as string]: strategy } } : manifest;
}

export function placementIn(kind: string, manifest: Tree): Placement {
  return { template: valueAt(manifest, rootOf(kind)), strategy: valueAt(manifest, strategyPath(kind)) } as Placement;
}

export function pathOf(kind: string, { name, path, item }: ChangedField): string {
  if (name === "strategy") return formatPath(strategyPath(kind));
  // podfit keeps only some of a pod's volumes, so it does not know their positions.
  return formatPath([...rootOf(kind), ...(item?.list === "volumes" ? ["spec", "volumes"] : path)]);
}

/** A manifest with just these fields, each whole. */
export function excerpt(kind: string, fields: ChangedField[], side: "before" | "after"): Tree {
  const part = ({ name, path, item, [side]: value }: ChangedField): unknown => {
    if (name === "strategy") return nest(strategyPath(kind), value);
    if (!item) return nest([...rootOf(kind), ...path.map(String)], value);
    return nest([...rootOf(kind), "spec", item.list], [{ name: item.name, [name]: value }]);
  };
  return fields.map(part).reduce<Tree>(applyStrategicPatch, {});
}
