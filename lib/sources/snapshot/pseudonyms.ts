import { compareText, ensure } from "@/lib/base/collections";
import { closest } from "@/lib/diagnose/near-misses/likeness";
import { publicEnd } from "./public-keys";
import { ID_WORDS, isPublicName, KEY_WORDS } from "./public-names";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const SHORTEST = 5;
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** A UUID, an address as in `10.0.1.7` and `ip-10-0-1-7`, or else a run of letters and digits. */
const WORD =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![\p{L}\d])|(?<![\p{L}\d])\d{1,3}(?:[.-]\d{1,3}){3}(?![\p{L}\d])|[\p{L}\d]+/gu;
/** Ordinals and the like. Twelve digits may be a cloud account. */
const SHORT_NUMBER = /^\d{1,11}$/;

/** The rank in fixed width, so that order is kept, then filler, so that no two look like typos of each other. */
function spell(rank: number, width: number, length: number): string {
  let word = "";
  for (let left = rank; word.length < width; left = Math.floor(left / 26)) word = LETTERS.charAt(left % 26) + word;
  for (let seed = rank + 1; word.length < length - 1; word += LETTERS.charAt((seed >>> 8) % 26)) {
    seed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) + 1;
  }
  return `x${word}`;
}

/** Spellings of a word that differ only in case keep differing only in case. */
function inCase(pseudonym: string, variant: number): string {
  return variant === 0 ? pseudonym : pseudonym.replace(/./g, (c, at) => (variant & (2 ** at) ? c.toUpperCase() : c));
}

/** The name with one letter doubled or in another case. Empty if every such typo is taken. */
function misspell(name: string, isOfCase: boolean, taken: ReadonlySet<string>): string {
  const start = name.lastIndexOf("/") + 1;
  const at = [...name].flatMap((letter, index) => (/[a-z]/i.test(letter) && index >= start ? index : []));
  // A typo in a short word, such as the `a` of `eu-1a`, would read as another of a series.
  const inLongWord = at.filter((index) => /^[a-z]{3}/i.test(name.slice(index)));
  const typos = (isOfCase ? at : inLongWord).map((index) => {
    const letter = name.charAt(index);
    const otherCase = letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
    return name.slice(0, index) + (isOfCase ? otherCase : letter + letter) + name.slice(index + 1);
  });
  return typos.find((typo) => !taken.has(typo)) ?? "";
}

/**
 * Replaces names word by word, and one to one. So equal names stay equal, and a name that Kubernetes builds from
 * others, such as a StatefulSet's claim, is still built from their replacements.
 * Every name is first shown to `rename` once, and then `settle` fixes the replacements.
 */
export class Pseudonyms {
  private readonly spellings = new Map<string, string[]>();
  private readonly typos = new Map<string, string>();
  private replacements: Map<string, string> | undefined;

  private readonly stems: ReadonlySet<string>;

  /** Other names are built from `stems`. So one that is kept, such as a StatefulSet `user`, is kept inside those too. */
  constructor(stems: string[]) {
    this.stems = new Set(stems.filter(isPublicName));
  }

  rename(name: string): string {
    const typo = this.typos.get(name);
    if (typo) return typo;
    if (isPublicName(name)) return name;
    const [domain = "", rest, deeper] = name.split("/");
    if (rest === undefined || deeper !== undefined) return this.everyWord(name);
    const end = publicEnd(domain);
    const kept = domain.includes(".") ? KEY_WORDS : undefined;
    return `${this.everyWord(domain.slice(0, domain.length - end.length))}${end}/${this.everyWord(rest, kept)}`;
  }

  everyWord(text: string, kept?: ReadonlySet<string>): string {
    const isKept = (word: string): boolean =>
      SHORT_NUMBER.test(word) || ID_WORDS.has(word) || this.stems.has(word) || kept?.has(word) === true;
    return text.replace(WORD, (word) => (isKept(word) ? word : this.whole(word)));
  }

  whole(word: string): string {
    if (this.replacements) return this.replacements.get(word) ?? "x";
    const spellings = ensure(this.spellings, word.toLowerCase(), () => []);
    if (!spellings.includes(word)) spellings.push(word);
    return word;
  }

  /** `typos` holds names that are typos of others. Their replacements are typos too. */
  settle(typos: ReadonlyMap<string, string>): void {
    const words = [...this.spellings.keys()].sort(compareText);
    const width = Math.ceil(Math.log(words.length + 1) / Math.log(26));
    this.replacements = new Map();
    for (const [rank, word] of words.entries()) {
      const pseudonym = UUID.test(word)
        ? `00000000-0000-0000-0000-${rank.toString(16).padStart(12, "0")}`
        : spell(rank, width, Math.max(word.length, SHORTEST, width + 3));
      const spellings = this.spellings.get(word)?.sort(compareText).reverse() ?? [];
      for (const [variant, spelling] of spellings.entries())
        this.replacements.set(spelling, inCase(pseudonym, variant));
    }
    const taken = new Set<string>();
    for (const [written, meant] of typos) {
      const [from, to] = [this.rename(written), this.rename(meant)];
      if (closest(from, [to]) || typos.has(meant)) continue;
      const typo = misspell(to, written.toLowerCase() === meant.toLowerCase(), taken);
      taken.add(typo);
      this.typos.set(written, typo);
    }
  }
}
