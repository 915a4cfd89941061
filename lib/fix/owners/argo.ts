import { child, formatPath, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { inSource } from "../plan/direct";
import { type EditPlan, withNotes } from "../plan/plan";
import type { ObjectEdit } from "../plan/steps";
import type { Declared } from "./chart";
import { decoded, expand, isSet } from "./layout/layout";
import type { FieldMapping } from "./layout/map-fields";
import { describeOwner } from "./lineage";
import { keeperOf, type Manager, syncsByItself } from "./managers";
import { managedPatchPlan } from "./manifest-plans";
import { inlineValuesPlan, valuesTextPlan } from "./values-plans";

/** The source of an Application that renders one object. */
export interface ArgoSource extends Declared {
  at: Path;
  type: "Helm" | "Kustomize" | "Directory" | "Plugin";
}

const DRY_SOURCE = ["spec", "sourceHydrator", "drySource"];

/** `chart` is the chart that the object's labels name, if they do. */
export function argoSource({ object }: Manager, chart: string | undefined): ArgoSource {
  const only = object?.spec?.sourceHydrator ? DRY_SOURCE : ["spec", "source"];
  const paths = Array.isArray(object?.spec?.sources) ? expand(["spec", "sources", "*"], object) : [only];
  const sources = paths.map((at, index): ArgoSource => {
    const source = recordOf(valueAt(object, at));
    // A hydrated Application reports the type of its output, which is always plain manifests.
    const status = at === DRY_SOURCE ? undefined : object?.status;
    const reported = valueAt(status, ["sourceTypes", index]) ?? status?.sourceType;
    const isPlugin = source.plugin || reported === "Plugin";
    const isKustomize = source.kustomize || reported === "Kustomize";
    const isHelm =
      source.chart || source.helm || reported === "Helm" || (!isKustomize && !reported && chart && paths.length === 1);
    const values = child(source.helm, "valuesObject") ?? decoded(child(source.helm, "values"));
    const type = isPlugin ? "Plugin" : isHelm ? "Helm" : isKustomize ? "Kustomize" : "Directory";
    return { at, type, chart: source.chart, path: source.path, values };
  });
  const likeliest =
    sources.find((source) => chart && source.chart === chart) ??
    sources.find(({ type, path }) => (chart ? type === "Helm" : type !== "Helm" && path));
  return likeliest ?? sources[0] ?? { at: ["spec", "source"], type: "Directory" };
}

function syncNotes(application: Manager): string[] {
  const isManual = application.object && !syncsByItself(application);
  return isManual ? [`${describeOwner(application)} does not sync by itself: sync it afterwards.`] : [];
}

/** Where an edit of an Application lasts: an ApplicationSet writes its Applications again from its template. */
function holderOf(cluster: Cluster, application: Manager): { holder: Manager; root: Path; notes: string[] } {
  const set = keeperOf(cluster, application);
  if (set?.type !== "argo-set") return { holder: application, root: [], notes: [] };
  const { apiVersion, kind, name, namespace } = set;
  // The Application shows what the template gives it, if the set itself cannot be read.
  const spec = { template: { spec: application.object?.spec } };
  const object = set.object?.spec?.template ? set.object : { apiVersion, kind, metadata: { name, namespace }, spec };
  const note = `${describeOwner(set)} writes ${describeOwner(application)} from its template, so the change goes there. It reaches every Application of the set, in every cluster.`;
  return { holder: { ...set, object }, root: ["spec", "template"], notes: [note] };
}

export function argoValuesPlan(
  cluster: Cluster,
  application: Manager,
  { at }: ArgoSource,
  mapping: FieldMapping,
): EditPlan {
  const helm = valueAt(application.object, [...at, "helm"]);
  const overriding = expand(["parameters", "*", "name"], helm)
    .map((path) => String(valueAt(helm, path)))
    .filter((name) => mapping.fields.some(({ path }) => name.startsWith(formatPath(path))))
    .map((name) => `The parameter \`${name}\` wins over these values. Change or remove it too.`);
  const unread = application.object
    ? []
    : [
        "The Application was not read. If it has `helm.values`, merge these there: Argo CD ignores that text once `valuesObject` is set.",
      ];
  // Argo CD reads only `valuesObject` when both are set.
  const usesText = isSet(child(helm, "values")) && !child(helm, "valuesObject");
  const { holder, root, notes } = holderOf(cluster, application);
  const plan = usesText
    ? valuesTextPlan(cluster, holder, [...root, ...at, "helm", "values"], mapping)
    : inlineValuesPlan(cluster, holder, [...root, ...at, "helm", "valuesObject"], mapping);
  return withNotes(plan, ...notes, ...overriding, ...unread, ...syncNotes(application));
}

export function argoManifestPlan(
  cluster: Cluster,
  application: Manager,
  { at, type, path }: ArgoSource,
  direct: EditPlan<ObjectEdit>,
): EditPlan {
  const source = path ? `\`${path}\` of its repository` : "its repository";
  if (type === "Kustomize") {
    const { holder, root, notes } = holderOf(cluster, application);
    const plan = managedPatchPlan(cluster, holder, [...root, ...at, "kustomize", "patches"], direct, source);
    return withNotes(plan, ...notes, ...syncNotes(application));
  }
  const [owner, edited] = [describeOwner(application), describeOwner(direct.target)];
  const where =
    type === "Plugin"
      ? `${owner} runs a plugin on ${source}. Change the plugin's input there so that ${edited} gets these lines, and commit it.`
      : at === DRY_SOURCE
        ? `${owner} is hydrated from its \`drySource\`, ${source}. Make this edit to ${edited} there. An edit in the hydrated branch is overwritten.`
        : `${owner} applies the manifests in ${source} as they are. Make this edit to ${edited} there, and commit it.`;
  return withNotes({ ...direct, target: application, steps: [inSource(direct)] }, where, ...syncNotes(application));
}
