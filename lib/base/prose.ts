import { boundedCache } from "./bounded-cache";
import { listed } from "./english";

// Sentences are plain text in which backticks mark names and values. Nothing from a cluster may bring its own.

export function flatten(text: string): string {
  return text.replace(/[\p{Cc}\s]+/gu, " ").replaceAll("`", "'");
}

export const code = boundedCache((text: string): string => `\`${flatten(text) || '""'}\``);

const LONGEST_QUOTE = 300;

/** Another program's message. */
export function quote(text: string): string {
  const line = flatten(text).trim().replace(/\.$/, "");
  return `“${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line}”`;
}

/** A sentence without its backticks, for a place that cannot style them. */
export function plainText(sentence: string): string {
  return sentence.replaceAll("`", "");
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function codes(items: readonly string[], conjunction = "and", most = 4): string {
  return listed(items.map(code), conjunction, most);
}
