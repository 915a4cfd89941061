import { isRecord } from "@/lib/base/json-tree";
import type { Subject } from "@/lib/cluster/subject";
import { wordsOf } from "@/lib/k8s/readers/placement-fields";
import { labelValue } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { identityOf } from "../../plan/fields";

/** A name that a pod goes by, and how much it counts when a key equals it, or is a part of it. */
interface Clue {
  words: string[];
  whole: number;
  part: number;
}

/** What a pod shows about the component, list item or map key that made it. */
export interface Clues {
  names: Clue[];
  labels: Labels;
  spec: PodSpec;
  workloadKind?: string;
  ownerKind: string;
}

/** The least strength at which a key counts as naming the pod. */
export const STRONG = 2;
const EXACT_LABEL = 4;

const NAMES_COMPONENT = /(component|role|group|pool|set|tier|type|rack)([-_.]?name)?$/i;
const SAYS_NOTHING =
  /hash$|index$|uid$|version$|generation$|pod-name$|[/.](part-of|managed-by|created-by|instance|chart)$|^(chart|release|heritage)$/;

function stems(name: string): string[] {
  return wordsOf(name).map((word) => word.replace(/(?<=\w{2}[^s])s$/, ""));
}

/** A name without its owners' names, which every component shares. */
function remainder(name: string, owners: string[]): string[] {
  const strip = (text: string, owner: string): string => text.replace(` ${stems(owner).join(" ")} `, " ");
  return wordsOf(owners.reduce(strip, ` ${stems(name).join(" ")} `));
}

export function cluesFor({ pod, workload }: Subject, owners: string[], ownerKind = ""): Clues {
  const labels = { ...workload?.metadata.labels, ...pod.metadata.labels };
  const clue = (name: string, whole: number, part: number): Clue[] => [
    { words: remainder(name, owners), whole, part },
    { words: stems(name), whole: Math.min(whole, 1), part: Math.min(part, 0.5) },
  ];
  const fromLabel = ([key, value]: [string, string]): Clue[] => {
    if (SAYS_NOTHING.test(key)) return [];
    if (NAMES_COMPONENT.test(key)) return [{ words: stems(value), whole: 5, part: 0 }, ...clue(value, 5, 2.5)];
    return /(^|\/)(name|app)$/.test(key) ? clue(value, 3, 2) : clue(value, EXACT_LABEL, 2);
  };
  const names = [
    ...Object.entries(labels).flatMap(fromLabel),
    { words: stems(ownerKind), whole: 1, part: 1 },
    ...clue((workload ?? pod).metadata.name, 4.5, 3),
    ...pod.spec.containers.flatMap(({ name }, index) => (index === 0 ? clue(name, 2.5, 1) : clue(name, 0.3, 0))),
  ];
  return { names, labels, spec: pod.spec, workloadKind: workload?.kind, ownerKind };
}

/** Whether a word starts as one of the pod's own does, as `storage` and `store` do. */
export function resembles(word: string, { names }: Clues): boolean {
  const start = word.slice(0, 4);
  return names.some(({ words, whole }) => whole >= STRONG && words.some((each) => each.slice(0, 4) === start));
}

/** Uses only this label as a clue, if the pod has it. */
export function narrowedTo(clues: Clues, label: string): Clues {
  const value = labelValue(clues.labels, label);
  return value === undefined ? clues : { ...clues, names: [{ words: stems(value), whole: 5, part: 0 }] };
}

function hasRun(words: string[], joined: string): boolean {
  return words.some((_, start) =>
    words.some((_, last) => last >= start && words.slice(start, last + 1).join("") === joined),
  );
}

/** How surely `name` is one of the pod's names. Of two that match, such as `hot` and `hot-large`, the longer wins. */
export function strengthOf(name: string, { names }: Clues): number {
  const wanted = stems(name);
  const joined = wanted.join("");
  const strength = ({ words, whole, part }: Clue): number => {
    if (words.join("") === joined) return whole;
    return hasRun(words, joined) ? part : 0;
  };
  const best = joined === "" ? 0 : Math.max(0, ...names.map(strength));
  return best >= STRONG ? best + 0.3 * (wanted.length - 1) : best;
}

function listItems(value: unknown): unknown[] {
  if (Array.isArray(value)) return [...value, ...value.flatMap(listItems)];
  return isRecord(value) ? Object.values(value).flatMap(listItems) : [];
}

/** Adds what the pod's own list item refers to, as when a node with the pod's id names a group. */
export function followingReferences(clues: Clues, document: unknown): Clues {
  const referred = listItems(document).flatMap((item) => {
    const { id, name = id, ...references } = identityOf(item);
    const isOwn = [id, name].some((value) => value !== undefined && strengthOf(String(value), clues) >= EXACT_LABEL);
    return isOwn ? Object.values(references) : [];
  });
  const names = referred.map((name) => ({ words: stems(String(name)), whole: 5, part: 0 }));
  return { ...clues, names: [...clues.names, ...names] };
}
