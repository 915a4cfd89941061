import { listed } from "@/lib/base/english";
import { code, codes, flatten, quote } from "@/lib/base/prose";
import type { Holder, Scope } from "@/lib/diagnose/cause";

export function poolList(pools: readonly string[]): string {
  return `${pools.length === 1 ? "pool" : "pools"} ${codes(pools)}`;
}

type Named = Pick<Holder, "kind" | "namespace" | "name"> & { own?: boolean };

export function holderName({ kind, namespace, name }: Named): string {
  return `${kind === "Pod" ? "pod" : flatten(kind)} ${code(`${namespace}/${name}`)}`;
}

export function holderList(holders: readonly Named[]): string {
  const names = holders.map((holder) => (holder.own ? "its own replicas" : holderName(holder)));
  return listed(names, "and", 3);
}

/** Another program's message in brackets, to follow a clause. Empty if there is none. */
export function quoteIfAny(message: string | undefined): string {
  return message ? ` (${quote(message)})` : "";
}

/** Follows "does not exist", if something of a similar name does. */
export function similarName(meant: string | undefined): string {
  return meant ? ` (${code(meant)} does)` : "";
}

/** A scope as the subject or object of a clause, with the verb forms that agree with it. */
export interface Place {
  name: string;
  is: string;
  has: string;
  plural: boolean;
}

export function place({ pool, nodes, of, narrowed }: Scope): Place {
  const [only] = nodes;
  const where = `pool ${code(pool)}`;
  if (only && nodes.length === 1)
    return { name: `node ${code(only.name)} in ${where}`, is: "is", has: "has", plural: false };
  const share = nodes.length < of ? `${nodes.length} of the ${of}` : of === 2 ? "both" : `all ${of}`;
  return { name: `${share} nodes${narrowed ? " left to it" : ""} in ${where}`, is: "are", has: "have", plural: true };
}
