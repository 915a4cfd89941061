import { formatPath, type Path, valueAt } from "@/lib/base/json-tree";
import { capitalise } from "@/lib/base/prose";
import { applyMergePatch } from "@/lib/k8s/patch";
import { wordsOf } from "@/lib/k8s/readers/placement-fields";
import type { PlacementChange } from "../plan/placement";
import { isInList } from "../plan/resource-patch";
import { cataloguedLayout, parsePath } from "./catalogue/layouts";
import type { Chart } from "./chart";
import { type Clues, cluesFor } from "./layout/clues";
import { discover } from "./layout/discover";
import { findSlots } from "./layout/find-slots";
import type { Layout, Slot, Slots } from "./layout/layout";
import { type FieldMapping, mapFields } from "./layout/map-fields";
import { type BasedChoice, type Choice, choiceNotes, isShared as isSharedKey } from "./layout/rank";
import { isCustom } from "./lineage";
import type { Ownership } from "./ownership";
import { resourceFields } from "./resource-fields";
import { tracedFields } from "./traced-fields";

const COMPONENT = "app.kubernetes.io/component";
const CONVENTIONAL = [
  "tolerations",
  "nodeSelector",
  "affinity",
  "topologySpreadConstraints",
  "priorityClassName",
  "runtimeClassName",
  "schedulerName",
  "resources",
];

function conventionalSlots(at: Path, { workloadKind }: Clues): Slots {
  const strategy = { path: [...at, workloadKind === "Deployment" ? "strategy" : "updateStrategy"] };
  const annotations = { path: [...at, "podAnnotations"] };
  const usual = CONVENTIONAL.map((field) => [field, { path: [...at, field] }]);
  return { ...Object.fromEntries(usual), strategy, annotations };
}

function camelCase(words: string[]): string {
  return words.map((word, index) => (index === 0 ? word : capitalise(word))).join("");
}

/** A chart with one workload keeps its fields at the top, and one with several under each component's name. */
function byConvention({ top }: Ownership, chart: Chart, clues: Clues): BasedChoice {
  const shared = new Set([chart.release, chart.name ?? "", chart.installed.name ?? ""].flatMap(wordsOf));
  const suffix = wordsOf(top.name).filter((word) => !shared.has(word));
  const given = clues.labels[COMPONENT] ?? clues.labels.component;
  const sharing = chart.siblings.filter(({ metadata }) => given && metadata.labels?.[COMPONENT] === given);
  const label = sharing.length > 1 ? undefined : given;
  const component = camelCase(label ? wordsOf(label) : suffix);
  const layoutAt = (...keys: string[]): Layout => {
    const at = [...chart.prefix, ...keys];
    return { at, slots: conventionalSlots(at, clues) };
  };
  if (!component) return { layout: layoutAt(), rivals: [], matched: true, basis: "guess" };
  const hasSuffix = suffix.length > 0 && suffix.length < wordsOf(top.name).length;
  const isOneOfSeveral = chart.siblings.length > 1 ? suffix.length > 0 : hasSuffix && Boolean(label);
  const [layout, rival] = isOneOfSeveral ? [layoutAt(component), layoutAt()] : [layoutAt(), layoutAt(component)];
  return { layout, rivals: [rival], matched: true, basis: "guess" };
}

/** A part of a name may lead to a sibling's key, as `gateway` does for `index-gateway`. So every word must match. */
function accountsForName({ top }: Ownership, chart: Chart, { layout }: Choice, { labels }: Clues): boolean {
  const components = chart.entry?.components ?? [];
  const at = formatPath(layout.at.slice(chart.prefix.length));
  const chosen = components.filter((component) => component.at === at || component.at.includes("*"));
  const isShared = layout.at.some(isSharedKey) || (components.length === 1 && top.kind !== "Job");
  if (isShared || chosen.some(({ when }) => when?.labels)) return true;
  const names = [
    chart.release,
    chart.name,
    chart.installed.name,
    ...layout.at,
    ...chosen.flatMap(({ when }) => when?.names),
  ];
  const known = names.flatMap((name) => wordsOf(String(name ?? "")));
  const isKnown = (word: string): boolean => known.some((each) => each.startsWith(word) || word.startsWith(each));
  const label = labels[COMPONENT] || labels.component || labels["app.kubernetes.io/name"];
  return [top.name, label].some((name) => name && wordsOf(name).every(isKnown));
}

function findLayout(ownership: Ownership, chart: Chart, values: unknown, clues: Clues): BasedChoice {
  const listed = chart.entry && cataloguedLayout(chart.entry.components, chart.prefix, values, clues);
  if (listed?.matched && accountsForName(ownership, chart, listed, clues))
    return { ...listed, basis: chart.prefixGuessed ? "guess" : "catalogue" };
  // Helm copies `global` into every subchart's values, whether or not it is read there.
  const isOwn = ({ path }: Slot): boolean => chart.prefix.length === 0 || path[chart.prefix.length] !== "global";
  const seen = discover(findSlots(undefined, valueAt(values, chart.prefix), chart.prefix).filter(isOwn), values, clues);
  const conventional = byConvention(ownership, chart, clues);
  // Without the chart's defaults, the values may well lack the pod's own component.
  const isEvident = seen?.matched && (chart.digest || seen.layout.at.length >= conventional.layout.at.length);
  return isEvident ? { ...seen, basis: "guess" } : conventional;
}

/** The edits to a custom resource, moved to the values that the chart copies into its `spec`. */
function throughResource(ownership: Ownership, chart: Chart, change: PlacementChange): FieldMapping | undefined {
  const mapping = resourceFields(ownership, ownership.top, change);
  const listed = chart.entry?.resources?.[ownership.top.kind];
  const at = [...chart.prefix, ...parsePath(listed ?? "")];
  // Values replace a list whole, and podfit does not keep the other items.
  if (mapping.fields.some(isInList)) return undefined;
  const fields = mapping.fields.map((edit) => ({ ...edit, path: [...at, ...edit.path.slice(1)] }));
  const note = `This takes \`${formatPath(at) || "the top of the values"}\` to become the \`spec\` of the ${ownership.top.kind}.`;
  return listed === undefined
    ? { ...mapping, fields, basis: "guess", notes: [note, ...mapping.notes] }
    : { ...mapping, fields };
}

/** How to make a change through a chart's values. `inline` are the values that a manager gives the release. */
export function valuesFields(
  ownership: Ownership,
  chart: Chart,
  change: PlacementChange,
  inline?: unknown,
): FieldMapping | undefined {
  const values = [chart.digest?.defaults, chart.digest?.values, inline].reduce(
    (all, more) => applyMergePatch(all, more ?? {}),
    {},
  );
  const traced = chart.sources && tracedFields(ownership, chart.sources, change, values);
  if (traced) return traced;
  if (isCustom(ownership.top)) return throughResource(ownership, chart, change);
  const longestFirst = [chart.release, chart.name ?? ""].sort((a, b) => b.length - a.length);
  const clues = cluesFor(ownership.subject, longestFirst);
  const choice = findLayout(ownership, chart, values, clues);
  const known = { document: values, complete: false };
  const { layout } = choice;
  const wrapped = `If the folder holds a wrapper that has \`${chart.installed.name}\` as a dependency, put these values under that dependency's name.`;
  const notes = [...(chart.mayBeWrapped ? [wrapped] : []), ...choiceNotes(choice), ...(chart.entry?.advice ?? [])];
  const mapping = mapFields(change, layout, known, choice.basis);
  if (mapping.missing.length === 0) return { ...mapping, notes: [...notes, ...mapping.notes] };
  const holder = layout.slots.tolerations?.path.slice(0, -1) ?? layout.at;
  const beside = conventionalSlots(holder, clues);
  // A key that all components share holds no component's requests.
  if (holder.some(isSharedKey)) beside.resources = { path: [...chart.prefix, ownership.top.name, "resources"] };
  return { ...mapFields(change, { ...layout, slots: { ...beside, ...layout.slots } }, known, "guess"), notes };
}
