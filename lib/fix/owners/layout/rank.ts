import { sumBy } from "@/lib/base/collections";
import { child, formatPath, isRecord, isSameJson, type Path, valueAt } from "@/lib/base/json-tree";
import { wordsOf } from "@/lib/k8s/readers/placement-fields";
import type { PodSpec, Toleration } from "@/lib/k8s/types/pod";
import { codeList } from "../../phrases";
import { identityOf } from "../../plan/fields";
import type { Basis } from "../../plan/plan";
import { type Clues, followingReferences, resembles, STRONG, strengthOf } from "./clues";
import { decoded, isKept, isSet, type Layout } from "./layout";

export interface Choice {
  layout: Layout;
  /** The pod's names lead to it, or it is the owner's main component. */
  matched: boolean;
  /** Other layouts that the evidence does not rule out. */
  rivals: Layout[];
}

export type BasedChoice = Choice & { basis: Basis };

const WRAPPER_WORD =
  /^(spec|template|pod|placement|scheduling|override|config|configuration|option|setting|policy|affinity|deployment|stateful|daemon|statefulset|daemonset|workload|kubernetes|kube|k8s|extra|additional|custom|advanced|constraint)s?$/;
const FILLER_WORD = /^(node|set|group|pool)s?$/;
const SHARED = /^(global|common|defaults?|all|shared)$/;
/** Components beside the main one, which a pod is not part of unless it says so. */
const AUXILIARY = /backup|restore|exporter|metrics|monitor|job|sidecar|init|hook|volume|upgrade|migrat|test/i;

// What a path to a component scores when none of the pod's names is in it. A name scores up to 5.
const MAIN_COMPONENT = 0.75;
const SHARED_FIELDS = 0.4;
const RESEMBLANCE = 0.2;
const NOT_NAMED = -3;
const TOO_CLOSE = 0.25;

/** Keys such as `podTemplate` and `nodePlacement` group fields, and name no component. */
export function isWrapper(step: string | number): boolean {
  const words = wordsOf(String(step));
  if (step === "jobTemplate") return true;
  return (
    words.some((word) => WRAPPER_WORD.test(word)) &&
    words.every((word) => WRAPPER_WORD.test(word) || /^(node|set)$/.test(word))
  );
}

export function isShared(step: string | number): boolean {
  return SHARED.test(String(step));
}

export function isAuxiliary({ at }: Layout): boolean {
  return at.some((step) => !isWrapper(step) && AUXILIARY.test(String(step)));
}

function keyStrength(key: string, clues: Clues): number {
  const core = wordsOf(key).filter((word) => !WRAPPER_WORD.test(word) && !FILLER_WORD.test(word));
  const partly = core.some((word) => resembles(word, clues)) ? RESEMBLANCE : 0;
  // `redisFollower` in a Redis names the follower.
  const distinct = core.filter((word) => !wordsOf(clues.ownerKind).includes(word));
  const shortened = [core, distinct].map((words) => strengthOf(words.join(" "), clues) - 0.3);
  return Math.max(strengthOf(key, clues), ...shortened, partly);
}

function itemStrength(item: unknown, index: number, clues: Clues): number {
  const { name, ...others } = identityOf(item);
  const strengths = Object.values(others).map((value) => strengthOf(String(value), clues));
  if (name !== undefined) return Math.max(strengthOf(String(name), clues), ...strengths.map((each) => each / 2));
  return strengths.length > 0 ? sumBy(strengths, Number) : strengthOf(String(index), clues);
}

function nameScore(at: Path, document: unknown, clues: Clues): number {
  const steps = at.flatMap((step, index) => {
    const parent = valueAt(document, at.slice(0, index));
    if (typeof step === "number") {
      const isOnlyItem = Array.isArray(parent) && parent.length === 1;
      return itemStrength(child(parent, step), step, clues) || (isOnlyItem ? 0.5 : 0);
    }
    if (isWrapper(step)) return [];
    return keyStrength(step, clues) || (isShared(step) ? SHARED_FIELDS : 0);
  });
  if (steps.length === 0) return MAIN_COMPONENT;
  // A key that leads to a match, as `pools` does to the pool's name, needs no match of its own.
  return sumBy(steps.entries(), ([index, strength]) => strength || (steps.slice(index).some(Boolean) ? 0 : NOT_NAMED));
}

/** The same toleration, whether or not the defaults are spelled out. */
export function sameToleration(a: Toleration, b: Toleration): boolean {
  const essence = (each: Toleration): unknown => [
    each?.key || "",
    each?.operator || "Equal",
    String(each?.value ?? ""),
    each?.effect || "",
  ];
  return isSameJson(essence(a), essence(b));
}

/** Whether the pod shows all that the owner sets in this field. */
export function isShownBy(spec: PodSpec, field: string, value: unknown): boolean {
  if (Array.isArray(value) && field === "tolerations") {
    return value.every((set) => spec.tolerations?.some((shown) => sameToleration(set, shown)));
  }
  const within = (part: unknown, whole: unknown): boolean => {
    if (Array.isArray(part))
      return Array.isArray(whole) && part.every((item) => whole.some((each) => within(item, each)));
    return isRecord(part)
      ? Object.entries(part).every(([key, item]) => within(item, child(whole, key)))
      : String(part) === String(whole);
  };
  if (field === "resources")
    return spec.containers.some(({ resources }) => within(child(value, "requests") ?? value, resources?.requests));
  return within(value, child(spec, field) ?? child(spec.affinity, field));
}

/** A layout scores for each of its values that the pod has, and loses for each that the pod lacks. */
function valueScore({ slots }: Layout, document: unknown, spec: PodSpec): number {
  const scores = Object.entries(slots).map(([field, { path }]) => {
    const value = decoded(valueAt(document, path));
    if (!isSet(value) || !isKept(path)) return 0;
    // Requests are often written in other units than the pod's.
    if (field === "resources") return isShownBy(spec, field, value) ? 0.5 : 0;
    return isShownBy(spec, field, value) ? 1.5 : -4;
  });
  return Math.max(-4, Math.min(2, sumBy(scores, Number)));
}

/** The layout that most likely made the pod. */
export function choose(layouts: Layout[], document: unknown, given: Clues): Choice | undefined {
  const clues = followingReferences(given, document);
  const [best, ...others] = layouts
    .map((layout) => {
      const names = nameScore(layout.at, document, clues);
      const values = valueScore(layout, document, clues.spec);
      const exists = isRecord(valueAt(document, layout.at)) ? 0.3 : 0;
      const aside = names < STRONG && isAuxiliary(layout) ? -2 : 0;
      return { layout, names, values, score: names + values + exists + aside };
    })
    .sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  const matched = best.names >= SHARED_FIELDS || best.values >= 1.5;
  const isRival = ({ score, values }: typeof best): boolean => (matched ? best.score - score < TOO_CLOSE : values >= 0);
  return { layout: best.layout, matched, rivals: others.filter(isRival).map(({ layout }) => layout) };
}

/** The catalogue's advice, and the other paths if the evidence left more than one. */
export function choiceNotes({ layout, rivals, matched }: Choice): string[] {
  const others = rivals.flatMap(({ slots }) => {
    const slot = slots.tolerations ?? Object.values(slots)[0];
    return slot ? formatPath(slot.path) : [];
  });
  const evidence = matched
    ? "The pod's names and values fit more than one place"
    : "Nothing on the pod names its component";
  const rest = others.length > 0 ? ` It may instead take its fields from beside ${codeList(others)}.` : "";
  return [
    ...(matched && others.length === 0 ? [] : [`${evidence}, so this path is the likeliest, not certain.${rest}`]),
    ...(layout.advice ?? []),
  ];
}
