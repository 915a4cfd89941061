import { formatPath, type Path } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { applyMergePatch } from "@/lib/k8s/patch";
import { codeList } from "../phrases";
import { fieldPaths, removesKeys, valuesFile, withPresentValues } from "../plan/fields";
import { aksCluster } from "../plan/node-pool";
import { type EditPlan, type FixFormat, type Note, withNotes } from "../plan/plan";
import { NOT_TEXT, settingsFor, valuesOf } from "../plan/settings";
import { type Action, type ChartSource, kubectl, type Step, type ValuesDestination } from "../plan/steps";
import { refTo } from "../plan/target";
import type { Chart } from "./chart";
import { type FieldMapping, produced } from "./layout/map-fields";
import { describeOwner, type Owner } from "./lineage";
import { isKnownEksAddon, type Manager } from "./managers";
import { objectOf, resourcePlan } from "./manifest-plans";

const HELM_REMOVAL =
  "With `--reuse-values`, `null` does not remove a key that you set earlier, so the command needs Helm 3.14 or later. If the chart has the same key as a default, run it twice.";
const INLINE_REMOVAL =
  "If a key that this removes is one of the chart's defaults, the command cannot remove it: only the `null` in your file does.";
const AKS_LISTS =
  "A list replaces the default one, so its present items are repeated. That Azure passes lists on as Helm spells them is not confirmed.";
const AKS_GUESS =
  "This extension's chart is private, so the setting is a guess: look it up in the extension's documentation.";

/** `values` is what Helm lays over the present ones. */
function valuesPlan(
  format: FixFormat,
  mapping: FieldMapping,
  edit: ValuesDestination & Pick<Step, "undo">,
  values: unknown = valuesFile(mapping.fields),
): EditPlan {
  const { fields, basis, notes } = mapping;
  const produces = produced(mapping, applyMergePatch(withPresentValues({}, fields), values));
  return {
    format,
    target: edit.object,
    paths: fieldPaths(fields),
    steps: [{ ...edit, fields }],
    basis,
    notes,
    produces,
  };
}

function sourceOf({ release, installed: { name, version, entry } }: Chart, namespace?: string): ChartSource {
  return { release, namespace, version, example: entry?.reference ?? `REPO/${name ?? "NAME"}` };
}

/** Says that a path is a guess, with the command that settles it. */
export function guessNotes(chart: Chart, { basis, fields }: FieldMapping, namespace?: string): Note[] {
  if (basis !== "guess") return [];
  const better =
    namespace && !chart.digest
      ? " With `--read-helm-releases`, podfit renders the release's chart to find the path."
      : chart.digest && chart.prefix.length > 0
        ? " A release's Secret lacks its subcharts: give `podfit pin --release` the chart with `--chart`."
        : "";
  const command: Action = { type: "compare-renders", chart: sourceOf(chart, namespace), fields };
  return [
    `This path is a guess from convention, and Helm ignores a key that its chart does not read.${better}`,
    { text: "To confirm it, see that the new fields show up in:", command },
  ];
}

export function helmPlan(
  { kind, name, namespace = "default" }: Manager,
  chart: Chart,
  mapping: FieldMapping,
): EditPlan {
  const object = { kind, name, namespace };
  const undo: Action[] = [{ type: "call", tool: "helm", verb: "rollback", objects: [object], args: [] }];
  const plan = valuesPlan("helm-values", mapping, {
    type: "helm-upgrade",
    object,
    chart: sourceOf(chart, namespace),
    undo,
  });
  const keep = "Add these lines to your values file too: an upgrade without `--reuse-values` drops them.";
  const removal = removesKeys(mapping.fields) ? [HELM_REMOVAL] : [];
  return { ...plan, notes: [...guessNotes(chart, mapping, namespace), ...plan.notes, ...removal, keep] };
}

/** For values that a manager's object holds at `root`. */
export function inlineValuesPlan(cluster: Cluster, manager: Manager, root: Path, mapping: FieldMapping): EditPlan {
  const fields = mapping.fields.map((field) => ({ ...field, path: [...root, ...field.path] }));
  return withNotes(
    resourcePlan(cluster, manager, { ...mapping, fields }),
    ...(removesKeys(fields) ? [INLINE_REMOVAL] : []),
  );
}

/** For values that an object holds as YAML in a string. Writing the string would lose all that podfit did not keep. */
export function valuesTextPlan(cluster: Cluster, holder: Owner, field: Path, mapping: FieldMapping): EditPlan {
  const plan = valuesPlan("patch", mapping, { type: "values-text", object: objectOf(cluster, holder), field });
  const note = `${describeOwner(holder)} holds its values as one text. The command merges these into it, which drops its comments; to keep them, merge by hand.`;
  return { ...withNotes(plan, note), paths: [formatPath(field)] };
}

/** k3s rewrites its own HelmCharts at every start. Values last in a HelmChartConfig of the same name. */
export function k3sPlan(cluster: Cluster, config: Owner, mapping: FieldMapping): EditPlan {
  if (config.object) return valuesTextPlan(cluster, config, ["spec", "valuesContent"], mapping);
  const object = objectOf(cluster, config);
  const plan = valuesPlan("patch", mapping, { type: "new-chart-config", object, undo: [kubectl("delete", object)] });
  return { ...plan, paths: ["spec.valuesContent"] };
}

function nodeLabel(cluster: Cluster, key: string): string | undefined {
  return cluster.nodes.find(({ labels }) => labels[key])?.labels[key];
}

export function eksAddonPlan(cluster: Cluster, addon: Manager, mapping: FieldMapping): EditPlan {
  const name = nodeLabel(cluster, "alpha.eksctl.io/cluster-name");
  const plan = valuesPlan("command", mapping, { type: "eks-addon", object: refTo(addon), cluster: name });
  const notes = [
    ...(isKnownEksAddon(addon.name)
      ? []
      : ["The add-on's name is a guess from the workload's. `aws eks list-addons` shows the real one."]),
    "The keys differ between add-ons and versions, and EKS refuses one that it does not know. `aws eks describe-addon-configuration` lists them.",
    "An update replaces the add-on's whole configuration, so the command merges these values into the present ones.",
  ];
  return { ...plan, notes };
}

export function aksExtensionPlan(cluster: Cluster, extension: Manager, mapping: FieldMapping): EditPlan {
  const { fields, basis } = mapping;
  const label = nodeLabel(cluster, "kubernetes.azure.com/cluster");
  const isArc = !label && cluster.list("Deployment", "azure-arc").length > 0;
  const step: ValuesDestination = { type: "aks-extension", object: refTo(extension), ...aksCluster(label), isArc };
  const settings = settingsFor(fields);
  const retyped = settings.flatMap(([key, value]) =>
    key.includes(".nodeSelector.") && value !== "null" && NOT_TEXT.test(value) ? key : [],
  );
  const notes = [
    basis === "guess" && AKS_GUESS,
    settings.some(([key]) => key.includes("[")) && AKS_LISTS,
    retyped.length > 0 &&
      `Helm reads the value of ${codeList(retyped)} as a boolean or a number. Select the pool by another label.`,
  ];
  return withNotes(
    valuesPlan("aks-extension", mapping, step, valuesOf(settings)),
    ...notes.filter((note) => note !== false),
  );
}
