import { ensure } from "@/lib/base/collections";

export interface NamePart {
  text: string;
  /** `alike`: other names have it too, so it is cut first. `distinguishing`: names differ here, so it is never cut. */
  role: "alike" | "distinguishing" | "own";
}

interface Branch {
  next: Map<string, Branch>;
  names: number;
}

const SHORTEST_CUT = 3;

function wordsOf(name: string): string[] {
  return name.match(/[^-_./:@ ]+[-_./:@ ]*|[-_./:@ ]+/g) ?? [];
}

/** Splits any of these names into the parts that tell it from the others, and those that can be cut. */
export function nameParts(names: Iterable<string>): (name: string) => NamePart[] {
  const newBranch = (): Branch => ({ next: new Map(), names: 0 });
  const root = newBranch();
  for (const name of new Set(names)) {
    let branch = root;
    for (const word of [...wordsOf(name), ""]) {
      branch = ensure(branch.next, word, newBranch);
      branch.names++;
    }
  }
  return (name) => {
    const parts: NamePart[] = [];
    let branch: Branch | undefined = root;
    for (const text of wordsOf(name)) {
      const isFork = branch !== root && (branch?.next.size ?? 0) > 1;
      branch = branch?.next.get(text);
      const role = isFork ? "distinguishing" : (branch?.names ?? 0) > 1 ? "alike" : "own";
      const last = parts.at(-1);
      if (last?.role === role) last.text += text;
      else parts.push({ text, role });
    }
    return parts;
  };
}

/** The name in at most `width` characters, for a terminal. */
export function shortened(parts: NamePart[], width: number): string {
  const texts = parts.map(({ text }) => text);
  for (const role of ["alike", "own", "distinguishing"]) {
    for (const [index, { text, role: its }] of parts.entries()) {
      const excess = texts.join("").length - width;
      const kept = Math.max(SHORTEST_CUT, text.length - excess - 1);
      if (its === role && excess > 0 && kept + 1 < text.length) texts[index] = `${text.slice(0, kept)}…`;
    }
  }
  return texts.join("");
}

/** As people count: `web-2` before `web-10`. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

export function withoutPrefix(parts: NamePart[], prefix: string): NamePart[] {
  const name = parts.map(({ text }) => text).join("");
  if (!name.startsWith(prefix) || name === prefix) return parts;
  let start = 0;
  return parts.flatMap(({ text, role }) => {
    const kept = text.slice(Math.max(0, prefix.length - start));
    start += text.length;
    return kept ? { text: kept, role } : [];
  });
}
