import { child, formatPath, isRecord, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import { apiGroup } from "@/lib/k8s/kinds";
import { type PlacementField, placementField } from "@/lib/k8s/readers/placement-fields";
import { apiVersionOf, contentOf, type RenderedDocument } from "@/lib/k8s/readers/rendered";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { templatePath, WORKLOAD_KINDS } from "@/lib/k8s/workloads";
import { listOf, markersArrived, parsed } from "./markers";

/** The fields with which a release is moved. */
export type NodeFields = Pick<PodSpec, "tolerations" | "nodeSelector" | "affinity">;
export const NODE_FIELDS = ["tolerations", "nodeSelector", "affinity"] as const;

/** A place in a rendered object that says where some pods run: a pod spec, or a part of an operator's resource. */
export interface Site {
  id: string;
  document: RenderedDocument;
  holder: Path;
  /** The component that the fields are named after, as in `web_tolerations`. */
  prefix: string;
  isResource: boolean;
}

/** A marker in a field of a site. */
export interface Arrival {
  marker: string;
  site: Site;
  field: PlacementField;
  at: Path;
  container?: string;
}

export function siteAt(document: RenderedDocument, holder: Path, prefix = "", isResource = true): Site {
  return { id: `${document.id} ${formatPath(holder)} ${prefix}`, document, holder, prefix, isResource };
}

function groupOf(document: RenderedDocument): string {
  return apiGroup(apiVersionOf(document));
}

/** The pod spec of a built-in workload or pod. */
export function podSpecSite(document: RenderedDocument): Site | undefined {
  const { kind } = document;
  if (kind !== "Pod" && !WORKLOAD_KINDS.some((each) => each === kind)) return undefined;
  if (groupOf(document).includes(".")) return undefined;
  return siteAt(document, [...(kind === "Pod" ? [] : templatePath(kind)), "spec"], "", false);
}

export function isCustomResource(document: RenderedDocument): boolean {
  const group = groupOf(document);
  return group.includes(".") && !/^(apiextensions|node|storage|admissionregistration)\.k8s\.io$/.test(group);
}

function arrivalsInPodSpec(site: Site): Arrival[] {
  const spec = recordOf(valueAt(contentOf(site.document), site.holder));
  const fields = Object.entries(spec).flatMap(([key, value]) => {
    const field = placementField(key)?.field;
    const markers = field === key ? markersArrived(field, value) : [];
    return markers.map((marker) => ({ marker, site, field: key as PlacementField, at: [...site.holder, key] }));
  });
  const containers = listOf(spec.containers).flatMap(({ name, resources }, index) =>
    markersArrived("resources", resources).map((marker): Arrival => {
      const at = [...site.holder, "containers", index, "resources"];
      return { marker, site, field: "resources", at, container: String(name) };
    }),
  );
  return [...fields, ...containers];
}

function arrivalsInResource(document: RenderedDocument, value: unknown, path: Path): Arrival[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => arrivalsInResource(document, item, [...path, index]));
  return Object.entries(recordOf(value)).flatMap(([key, inner]) => {
    const { field, prefix } = placementField(key) ?? {};
    const at = [...path, key];
    // Some operators group tolerations and selectors under `affinity`.
    const isGroup = field === "affinity" && (child(inner, "tolerations") ?? child(inner, "nodeSelector")) !== undefined;
    if (!field || isGroup) return arrivalsInResource(document, inner, at);
    const markers = markersArrived(field, field.endsWith("Name") ? inner : parsed(inner));
    return markers.map((marker) => ({ marker, site: siteAt(document, path, prefix), field, at }));
  });
}

export function arrivalsIn(document: RenderedDocument): Arrival[] {
  const site = podSpecSite(document);
  if (site) return arrivalsInPodSpec(site);
  return isCustomResource(document) ? arrivalsInResource(document, contentOf(document).spec, ["spec"]) : [];
}

/** The site's placement in one rendering of its object, by default the one with unchanged values. */
export function fieldsAt({ holder, prefix, isResource, document }: Site, content = contentOf(document)): NodeFields {
  const entries = Object.entries(recordOf(valueAt(content, holder)));
  const read = (field: PlacementField): unknown => {
    const isIt = (key: string): boolean =>
      placementField(key)?.field === field && placementField(key)?.prefix === prefix;
    const value = entries.find(([key]) => (isResource ? isIt(key) : key === field))?.[1];
    return isResource ? parsed(value) : value;
  };
  const labels = Object.entries(recordOf(read("nodeSelector"))).filter(([, value]) => value !== null);
  const nodeAffinity = read("nodeAffinity");
  const parts = Object.entries(isRecord(nodeAffinity) ? { nodeAffinity } : recordOf(read("affinity")));
  const affinity = parts.filter(([, part]) => Object.keys(part ?? {}).length > 0);
  const tolerations = listOf(read("tolerations"));
  return {
    tolerations: tolerations.length > 0 ? tolerations : undefined,
    nodeSelector:
      labels.length > 0 ? Object.fromEntries(labels.map(([key, value]) => [key, String(value)])) : undefined,
    affinity: affinity.length > 0 ? Object.fromEntries(affinity) : undefined,
  };
}
