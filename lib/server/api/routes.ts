import * as z from "zod";
import { historyReportSchema, historyRequest } from "@/lib/features/history/report";
import { auditSchema, checkSchema, pinSchema, reportSchema, whatIfSchema } from "./schemas";

/** A route for scripts. Its schemas validate the request, type the answer, and make the OpenAPI file. */
export interface ApiRoute {
  summary: string;
  params: z.ZodObject;
  /** The parameter that is the body of a POST. Without one, the route is a GET. */
  body?: string;
  result: z.ZodObject;
}

const name = z.string().max(1000);
const nodes = z.boolean().default(false).describe("Adds the verdict node by node.");
const fixes = z.boolean().default(true).describe("Searches for fixes.");

/** By the name after `/api/`. */
export const API_ROUTES = {
  report: {
    summary: "Explains one pod or workload, or every Pending pod",
    params: z.object({
      pod: name.optional().describe("NS/NAME of a pod or a workload."),
      nodes,
      scores: z.boolean().default(false).describe("Adds each plugin's score for each feasible node."),
      fixes,
    }),
    result: reportSchema,
  },
  check: {
    summary: "Says whether manifests would schedule. Nothing is applied",
    params: z.object({
      manifests: z.string().describe("YAML or JSON, as kubectl apply takes it."),
      namespace: name.optional().describe("For manifests that name none."),
      nodes,
      fixes,
    }),
    body: "manifests",
    result: checkSchema,
  },
  pin: {
    summary: "Gives the fixes that confine a workload, or a whole Helm release, to one pool",
    params: z.object({
      pod: name.optional().describe("NS/NAME of a pod or a workload. Give either this or release."),
      release: name.optional().describe("NS/NAME of a Helm release."),
      pool: name,
      preferred: z.boolean().default(false).describe("Lets the pods run elsewhere when the pool is full."),
      nodes,
    }),
    result: pinSchema,
  },
  whatif: {
    summary: "Says what a change would break or cure",
    params: z.object({
      change: z.array(name).min(1).max(100).describe("As in the page's address, such as drain:node-1. Repeatable."),
      nodes,
      fixes,
    }),
    result: whatIfSchema,
  },
  audit: {
    summary: "Says who would not come back after a failure, a restart, a rollout or a drain",
    params: z.object({
      pod: name.optional().describe("NS/NAME of a pod or a workload."),
      rule: z.array(name).optional().describe("Only this rule. Repeatable."),
      fixes,
    }),
    result: auditSchema,
  },
  history: {
    summary: "Says who waited, why, and what changed just before",
    params: historyRequest,
    result: historyReportSchema,
  },
} satisfies Record<string, ApiRoute>;

export type ApiName = keyof typeof API_ROUTES;
export type ApiParams<Name extends ApiName> = z.output<(typeof API_ROUTES)[Name]["params"]>;
export type ApiResult<Name extends ApiName> = z.input<(typeof API_ROUTES)[Name]["result"]>;

export function isApiName(text: string): text is ApiName {
  return Object.hasOwn(API_ROUTES, text);
}
