import * as z from "zod";

// The fields that scripts can rely on. docs/report.md describes these and the others, which the schemas let pass.

const texts = z.array(z.string());
const verdict = z.enum(["fits", "blocked", "unknown"]);
const named = { kind: z.string(), namespace: z.string(), name: z.string() };
const exitCode = z.number().describe("The exit code that the command of the same name would give.");

const fix = z
  .object({
    title: z.string(),
    format: z.string(),
    target: z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() }),
    paths: texts.describe("The fields that it changes."),
    yaml: z.string().describe("What goes into the user's file."),
    command: z.string().describe("Every step, in bash."),
    warning: z.string().optional().describe("What the command disrupts, in a few words."),
    undo: z.string().optional(),
    undoWarning: z.string().optional(),
    verified: z.boolean().describe("The changed pod was evaluated again, and fits."),
    poolsAfter: texts,
    disrupts: texts,
    notes: texts,
  })
  .meta({ id: "Fix" });

const entry = z
  .object({
    ...named,
    kind: z.string().optional().describe("Only under workloads."),
    verdict,
    summary: z.string(),
    cause: z.string(),
    actor: z.string(),
    pool: z.string().optional(),
    pools: z.array(z.object({ name: z.string(), fit: z.number(), total: z.number(), reasons: texts })),
    feasibleNodes: texts.optional(),
    rejectedBy: z.record(z.string(), texts).optional(),
    message: z.string().optional(),
    replicas: z.number().optional(),
    placed: z.number().optional(),
    fixes: z.array(fix).describe("Best first."),
  })
  .meta({ id: "Entry" });

export const reportSchema = z.object({
  version: z.literal(1),
  warnings: texts,
  pools: z.array(z.object({ name: z.string(), nodes: texts })),
  pods: z.array(entry),
  workloads: z.array(entry),
});

export const checkSchema = reportSchema.extend({ exitCode, skipped: texts.describe("Kinds that were not judged.") });

export const pinSchema = reportSchema.extend({
  releases: z
    .array(
      z.object({
        namespace: z.string(),
        name: z.string(),
        workloads: z.array(z.object({ kind: z.string(), name: z.string(), result: z.string(), summary: z.string() })),
        fixes: z.array(fix),
      }),
    )
    .optional()
    .describe("Only for a release."),
});

export const whatIfSchema = reportSchema.extend({
  exitCode,
  whatIf: z.object({
    changes: texts,
    verdict,
    summary: z.string(),
    orderDependent: z.boolean(),
    workloads: z.array(z.object({ ...named, before: z.number(), after: z.number() })),
  }),
});

export const auditSchema = reportSchema.extend({
  exitCode,
  findings: z.array(
    z.object({
      ...named,
      rule: z.string(),
      severity: z.enum(["outage", "degraded", "blocked", "note"]),
      changes: texts.describe("The what-if that shows it, as /api/whatif takes it."),
      summary: z.string(),
      fixes: z.array(fix),
    }),
  ),
});

export const failureSchema = z
  .object({ error: z.string().describe("The cause, and the next step.") })
  .meta({ id: "Failure" });
