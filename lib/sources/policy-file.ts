import * as z from "zod";
import { noSuch } from "@/lib/base/did-you-mean";
import { UserError } from "@/lib/base/errors";
import { formatPath, type Path, valueAt } from "@/lib/base/json-tree";
import type { Policy } from "@/lib/cluster/policy";
import { readSettingsFile } from "./settings-file";

/** YAML reads `2024` and `true` as a number and a boolean, and people write one name without the brackets. */
const text = z.union([z.string().min(1), z.number(), z.boolean()], "must be text").transform(String);
const names = z.preprocess(
  (value) => (value == null || Array.isArray(value) ? value : [value]),
  z.array(text, "must be a list of names").min(1, "cannot be empty"),
);

const match = {
  namespaces: names.optional(),
  releases: names.optional(),
  kinds: names.optional(),
  names: names.optional(),
  labels: z.record(z.string(), text, "must be a map of labels").optional(),
};
const rule = { ...match, pools: names };
const acceptance = { ...match, rule: text, reason: text };

function listOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>[]> {
  return z
    .array(z.strictObject(shape), "must be a list, with a dash before each entry")
    .nullish()
    .transform((list) => list ?? []);
}

const top = {
  poolLabel: text.nullish().transform((label) => label ?? undefined),
  placement: listOf(rule),
  accepted: listOf(acceptance),
};
const policy = z.strictObject(top, "must be a map with the key placement");

/** A misspelt key is an error: to ignore it would make a rule match every workload. */
export function parsePolicy(content: unknown): Policy {
  const { data, error } = policy.safeParse(content);
  if (data) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? (error.issues[0] as z.core.$ZodIssue);
  const where = formatPath(issue.path as Path) || "the policy";
  if (issue.code !== "unrecognized_keys")
    throw new UserError(
      `${where} ${valueAt(content, issue.path as Path) === undefined && issue.path.length > 0 ? "is missing" : issue.message}.`,
    );
  const known = issue.path[0] === "placement" ? rule : issue.path[0] === "accepted" ? acceptance : top;
  throw noSuch(`field of ${where} named`, issue.keys[0] ?? "", Object.keys(known));
}

export function readPolicy(file: string): Policy {
  return readSettingsFile("The policy", file, parsePolicy);
}
