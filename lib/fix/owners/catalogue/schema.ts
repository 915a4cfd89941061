import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { UserError } from "@/lib/base/errors";
import { PLACEMENT_FIELDS } from "@/lib/k8s/readers/placement-fields";
import type { CustomResource } from "@/lib/k8s/types/meta";

const path = z
  .string()
  .regex(/^(\/?[\w*-]+(\[\*\])?(\.[\w*-]+(\[\*\])?)*)?$/, "expected a path such as spec.pools[*].template");
const labels = z.record(z.string(), z.string());
const sources = z.array(z.string()).optional();

const slot = z.union([
  path,
  z.strictObject({
    path,
    /** The field holds YAML in a string. */
    text: z.boolean().optional(),
    /** The field that applies while this one is unset. */
    fallback: path.optional(),
    /** The field is not written as in Kubernetes. `flink` is `{ cpu: 0.5, memory: 2048m }`. */
    form: z.literal("flink").optional(),
  }),
  /** The pods do not take this field, whatever the schema says. */
  z.null(),
]);

const component = z.strictObject({
  /** `*` is a map key and `[*]` a list item, which podfit picks for the pod. */
  at: path,
  when: z
    .strictObject({
      labels: labels.optional(),
      /** Any of these, in the pod's component label or its workload's name. */
      names: z.array(z.string()).optional(),
      /** Only where the object at `at` already sets a placement field. */
      set: z.boolean().optional(),
      /** Only where this path, below `at`, holds something. */
      has: path.optional(),
    })
    .optional(),
  /** The pod label that names the key or item. */
  itemLabel: z.string().optional(),
  /** Relative to `at`. Without it: `tolerations`, `nodeSelector`, `affinity` and `resources`. */
  fields: z.partialRecord(z.enum(PLACEMENT_FIELDS), slot).optional(),
  /** Where each container takes its resources, by its name. `*` stands for any text. */
  containers: z.record(z.string(), path).optional(),
  /** `at` is a whole pod spec, with `containers`. */
  podSpec: z.boolean().optional(),
  /** A chart's hook that runs on every upgrade. It is mostly gone by the time that podfit looks. */
  hook: z.boolean().optional(),
  advice: z.array(z.string()).optional(),
});

const operator = z.strictObject({
  kind: z.string().min(1),
  groups: z.array(z.string()).min(1),
  components: z.array(component),
  /** For an operator that sets no owner references: the labels of its pods, and the one that names the resource. */
  recognise: z.strictObject({ version: z.string(), labels, nameLabel: z.string() }).optional(),
  /** Until `unless` is set, the fields below it come from the resource of this kind that the label names. */
  inherits: z.strictObject({ kind: z.string(), nameLabel: z.string(), unless: path }).optional(),
  /** The resource refuses edits once it has pods. */
  immutable: z.boolean().optional(),
  /** Part of the name of the workload that runs the operator. */
  runsAs: z.string().optional(),
  advice: z.array(z.string()).optional(),
  sources,
});

const chart = z.strictObject({
  name: z.string().min(1),
  /** As given to `helm upgrade`, for a hint. */
  reference: z
    .string()
    .regex(/^[\w./:@-]+$/)
    .optional(),
  components: z.array(component),
  /** The values that become the `spec` of each kind of custom resource. */
  resources: z.record(z.string(), path).optional(),
  subcharts: z.array(z.string()).optional(),
  advice: z.array(z.string()).optional(),
  sources,
});

const catalogue = z.strictObject({ operators: z.array(operator).default([]), charts: z.array(chart).default([]) });

export type Component = z.infer<typeof component>;
export type OperatorEntry = z.infer<typeof operator>;
export type ChartEntry = z.infer<typeof chart>;
export type Catalogue = z.infer<typeof catalogue>;

export const CATALOGUE_KIND = "Catalogue.podfit.dev";

/** Checks a user's catalogue, and wraps it as an object so that snapshots carry it. */
export function parseCatalogue(document: unknown, name = "catalogue"): CustomResource {
  const { data, error } = catalogue.safeParse(document);
  if (data) return { apiVersion: "podfit.dev/v1", kind: "Catalogue", metadata: { name }, spec: data };
  const faults = error.issues.map(({ path, message }) => `${toDotPath(path) || "the top level"}: ${message}`);
  throw new UserError(`This is not a valid catalogue. ${faults.join("; ")}. See docs/catalogue.md for the form.`);
}

/** A stored catalogue may come from an edited snapshot, so it is checked again. */
export function storedCatalogue({ spec }: CustomResource): Catalogue | undefined {
  return catalogue.safeParse(spec).data;
}
