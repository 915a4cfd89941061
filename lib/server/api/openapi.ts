import * as z from "zod";
import { description, version } from "@/package.json";
import { API_ROUTES, type ApiRoute } from "./routes";
import { failureSchema } from "./schemas";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** As input, an object's schema allows further fields, which later releases may add. */
function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: "input" });
  return JSON.parse(JSON.stringify(json).replaceAll('"#/$defs/', '"#/components/schemas/'));
}

/** Parts with a name go to `shared`, and are referred to. */
function responseOf(description: string, result: z.ZodType, shared: object): object {
  const { $defs, ...schema } = jsonSchemaOf(result);
  Object.assign(shared, $defs);
  return { description, content: { "application/json": { schema } } };
}

function operationOf(name: string, { summary, params, body, result }: ApiRoute, shared: object): object {
  const { properties = {}, required = [] } = jsonSchemaOf(params);
  const inQuery = Object.entries(properties).filter(([key]) => key !== body);
  const operation = {
    operationId: name,
    summary,
    parameters: inQuery.map(([key, schema]) => ({ name: key, in: "query", required: required.includes(key), schema })),
    requestBody: body && { required: true, content: { "application/yaml": { schema: properties[body] } } },
    responses: {
      200: responseOf("The answer.", result, shared),
      default: responseOf("A failure.", failureSchema, shared),
    },
  };
  return { [body ? "post" : "get"]: operation };
}

/** What `GET /api/openapi.json` serves, and `docs/openapi.json` holds. */
export function openApiDocument(): object {
  const schemas = {};
  const paths = Object.entries<ApiRoute>(API_ROUTES).map(([name, route]) => [
    `/api/${name}`,
    operationOf(name, route, schemas),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "podfit", description, version },
    security: [{}, { token: [] }],
    paths: Object.fromEntries(paths),
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
