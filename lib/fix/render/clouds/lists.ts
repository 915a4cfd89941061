import type { Labels } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import { outputOf, shellLine, type Word } from "../shell";

export function labelWords(labels: Labels): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

/** gcloud refuses a taint without `=`, even if it has no value. */
export function taintWord({ key, value = "", effect }: Taint): string {
  return `${key}=${value}:${effect}`;
}

/** The lines that `read` prints, less some and with others added, as one word with commas. */
export function editedList(read: string, removed: string[], added: string[]): Word {
  const lines = added.length > 0 ? `{ ${read}; ${shellLine("printf", "%s\\n", ...added)}; }` : read;
  const filter = shellLine("grep", "-vxF", ...["", ...removed].flatMap((line) => ["-e", line]));
  return outputOf(`${lines} | ${filter} | sort -u | paste -sd, -`);
}

/** The larger of a shell variable and a number, inside double quotes. */
export function atLeast(variable: string, least: number): string {
  return `$((${variable} > ${least} ? ${variable} : ${least}))`;
}
