import { distance } from "fastest-levenshtein";
import { unique } from "@/lib/k8s/collections";
import { UserError } from "@/lib/k8s/user-error";

const MOST_NEAR = 3;
const MOST_LISTED = 12;

function nearNames(name: string, known: readonly string[]): string[] {
  const typed = name.toLowerCase();
  const editsTo = (other: string): number =>
    other.includes(typed) || typed.includes(other) ? 1.5 : distance(typed, other);
  return known
    .map((other) => ({ other, edits: editsTo(other.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.max(2, name.length / 4))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_NEAR)
    .map(({ other }) => other);
}

/** The error for a name that is not there, with what may have been meant. */
export function noSuch(what: string, name: string, names: readonly string[]): UserError {
  const known = unique(names);
  const near = nearNames(name, known);
  const listed = known.slice(0, MOST_LISTED).join(", ") + (known.length > MOST_LISTED ? ", …" : "");
  const next =
    near.length > 0 ? `Did you mean ${near.join(" or ")}?` : listed ? `Choose from ${listed}.` : "None is known.";
  return new UserError(`There is no ${what} ${JSON.stringify(name)}. ${next}`);
}
