import { editDistance, nearNames } from "@/lib/base/did-you-mean";
import type { Typo } from "./kinds";

export interface Resemblance {
  text: string;
  typo: Typo;
}

const withoutSeparators = (text: string): string => text.replace(/[-_./]/g, "");
const wordsOf = (text: string): string[] => text.match(/[a-z]+|\d+/g) ?? [];

/** Pairs that are one letter apart and mean different things. */
const DISTINCT_WORDS = [/^[cgtx]pu$/, /^(ssd|hdd)$/, /^(amd|arm)$/, /^(east|west)$/, /^x*large$/];

/** `zone-1a` and `zone-1b`, or `m5.large` and `m6.large`, are two of a series, not a name and its typo. */
function areSiblings(a: string, b: string): boolean {
  if (a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return true;
  const [first, second] = [wordsOf(a), wordsOf(b)];
  if (first.length !== second.length) return false;
  return first.some((word, index) => {
    const other = second[index] ?? "";
    if (word === other) return false;
    return Math.max(word.length, other.length) <= 2 || DISTINCT_WORDS.some((set) => set.test(word) && set.test(other));
  });
}

/** 0 for another case, more for a worse typo, and undefined for another word. */
function typoDistance(written: string, candidate: string): number | undefined {
  const [a, b] = [written.toLowerCase(), candidate.toLowerCase()];
  if (a === b) return 0;
  if (withoutSeparators(a) === withoutSeparators(b)) return 0.5;
  // A long shared prefix, such as a label's domain, must not allow more typos in a short name.
  const length = Math.min(...[a, b].map((text) => text.length - text.lastIndexOf("/") - 1));
  const allowed = length >= 8 ? 2 : length >= 3 || a.includes("/") ? 1 : 0;
  if (Math.abs(a.length - b.length) > allowed || areSiblings(a, b)) return undefined;
  const distance = editDistance(a, b);
  return distance > allowed ? undefined : distance + (a[0] === b[0] ? 0 : 0.25);
}

/** The one candidate that `written` is a typo for. A tie gives none. */
export function closest(written: string, candidates: Iterable<string>): Resemblance | undefined {
  const editsTo = (name: string): number | undefined => (name === written ? undefined : typoDistance(written, name));
  const [best, next] = nearNames(written, candidates, editsTo);
  if (!best || best.edits === next?.edits) return undefined;
  return { text: best.name, typo: best.edits === 0 ? "case" : "spelling" };
}

const SYNONYMS = [
  ["", "true", "yes", "1", "on", "enabled", "present"],
  ["amd64", "x86_64", "x86-64", "x64", "x86"],
  ["arm64", "aarch64", "arm"],
].map((words) => new Set(words));

/** A value that says only that its key is there. */
export function isFlagValue(value: string): boolean {
  return SYNONYMS[0]?.has(value.toLowerCase()) ?? false;
}

export function closestValue(written: string, candidates: readonly string[]): Resemblance | undefined {
  const synonyms = SYNONYMS.find((words) => words.has(written.toLowerCase()));
  const text = candidates.find((candidate) => candidate !== written && synonyms?.has(candidate.toLowerCase()));
  return closest(written, candidates) ?? (text === undefined ? undefined : { text, typo: "value" });
}

const RENAMED_KEYS = new Map([
  ["node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"],
  ["beta.kubernetes.io/os", "kubernetes.io/os"],
  ["beta.kubernetes.io/arch", "kubernetes.io/arch"],
  ["beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"],
  ["failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"],
  ["failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"],
  ["karpenter.sh/provisioner-name", "karpenter.sh/nodepool"],
  ["agentpool", "kubernetes.azure.com/agentpool"],
  ["kubernetes.azure.com/scalesetpriority", "kubernetes.azure.com/priority"],
  ["cloud.google.com/gke-preemptible", "cloud.google.com/gke-spot"],
]);

const lastPart = (key: string): string => key.slice(key.lastIndexOf("/") + 1).toLowerCase();

/** The key that was meant: its successor, its right spelling, or the same name under another prefix. */
export function closestKey(written: string, keys: readonly string[]): Resemblance | undefined {
  const successor = RENAMED_KEYS.get(written);
  if (successor && keys.includes(successor)) return { text: successor, typo: "retired" };
  const predecessor = keys.find((key) => RENAMED_KEYS.get(key) === written);
  if (predecessor) return { text: predecessor, typo: "key" };
  const namesakes = keys.filter((key) => key !== written && lastPart(key) === lastPart(written));
  const namesake = namesakes.find((key) => !RENAMED_KEYS.has(key) && key.includes("kubernetes.io/")) ?? namesakes[0];
  return closest(written, keys) ?? (namesake === undefined ? undefined : { text: namesake, typo: "key" });
}
