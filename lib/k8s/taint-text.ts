import type { Taint, TaintEffect } from "./types/node";

export const TAINT_EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"] as const satisfies TaintEffect[];

/** Reads kubectl's notation, `key=value:Effect` or `key:Effect`. */
export function parseTaint(text: string): Taint | undefined {
  const [, key, value, written] = /^([^=:]+)(?:=([^=:]*))?:(\w+)$/.exec(text) ?? [];
  const effect = TAINT_EFFECTS.find((known) => known === written);
  return key && effect ? { key, ...(value && { value }), effect } : undefined;
}
