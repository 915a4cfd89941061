import * as z from "zod";
import { isUserError } from "@/lib/base/errors";
import { defineQuery, type QueryContext } from "@/lib/features/query";
import { assess, type CheckEntry, definitionsWanted, type Problem } from "./assessment";
import type { CheckColumn } from "./columns";
import { BadManifest } from "./manifests/documents";
import { type Input, readInput } from "./manifests/input";

const EDITOR_FILE = "manifest.yaml";
const textParams = z.object({ text: z.string(), namespace: z.string().max(63).optional() });
type TextParams = z.output<typeof textParams>;

/** Half-typed YAML is an answer for the editor to show, not a failed request. */
function inputOf(context: QueryContext, { text, namespace }: TextParams): Input | Problem {
  try {
    return readInput([{ name: EDITOR_FILE, text }], namespace || context.namespace);
  } catch (error) {
    if (error instanceof BadManifest) return { ...error.position, message: error.fault };
    if (isUserError(error))
      return { file: EDITOR_FILE, line: 1, column: 1, message: "there is no Kubernetes object here yet." };
    throw error;
  }
}

export interface CheckRow extends CheckEntry {
  columns: CheckColumn[];
}

export interface CheckView {
  /** Why the text cannot be checked at all. */
  fault?: Problem;
  rows: CheckRow[];
  warnings: string[];
}

export const checkQueries = {
  check: defineQuery({
    params: textParams,
    wants(context, params) {
      const input = inputOf(context, params);
      return "message" in input ? [] : definitionsWanted(input);
    },
    answer(context, params): CheckView {
      const input = inputOf(context, params);
      if ("message" in input) return { fault: input, rows: [], warnings: [] };
      const { entries, warnings } = assess(context.cluster, input, { wantsFixes: () => false, columns: true });
      return { rows: entries.map((entry) => ({ ...entry, columns: entry.columns ?? [] })), warnings };
    },
  }),

  /** Asked apart, as they take longest. */
  checkFixes: defineQuery({
    params: textParams.extend({ line: z.number() }),
    answer(context, params) {
      const input = inputOf(context, params);
      if ("message" in input) return [];
      const { entries } = assess(context.cluster, input, { wantsFixes: ({ line }) => line === params.line });
      return entries.flatMap(({ fixes }) => fixes);
    },
  }),
};
