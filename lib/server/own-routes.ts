import type { IncomingMessage, ServerResponse } from "node:http";
import { openApiDocument } from "./api/openapi";
import { API_ROUTES, type ApiRoute, isApiName } from "./api/routes";
import type { Backend } from "./backend";
import { readMessageJson, readMessageText, readParameters } from "./request-body";
import type { Answer } from "./session/calls";
import { failureOf, RequestError } from "./session/request-error";
import { visitWith } from "./visit";

interface OwnRoute {
  method: "GET" | "POST";
  contentType?: string;
  answer(backend: Backend, request: IncomingMessage, signal: AbortSignal): Promise<Answer>;
}

/**
 * The routes that are served without Next. Every open page asks several queries at each revision, and Next would
 * spend many times longer on each than the shared answer takes.
 */
export function ownRouteFor({ url }: IncomingMessage): OwnRoute | undefined {
  const { pathname, searchParams } = new URL(`http://podfit${url}`);
  const [, query, name = ""] = /^\/api\/(query\/)?([^/]+)\/?$/.exec(pathname) ?? [];
  if (pathname === "/metrics")
    return {
      method: "GET",
      contentType: "text/plain; version=0.0.4; charset=utf-8",
      // Loading the Prometheus client would delay every start.
      answer: async (backend) => (await import("./metrics/scrape")).scrape(backend),
    };
  if (query) {
    return {
      method: "POST",
      answer: async (backend, request, signal) =>
        backend.ask({ call: "query", name, params: await readMessageJson(request) }, signal),
    };
  }
  if (name === "openapi.json") return { method: "GET", answer: async () => JSON.stringify(openApiDocument()) };
  if (!isApiName(name)) return undefined;
  const { params: schema, body }: ApiRoute = API_ROUTES[name];
  return {
    method: body ? "POST" : "GET",
    async answer(backend, request, signal) {
      const params = {
        ...readParameters(searchParams, schema),
        ...(body && { [body]: await readMessageText(request) }),
      };
      return backend.ask({ call: "api", name, params }, signal);
    },
  };
}

export async function serveOwnRoute(
  route: OwnRoute,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const left = new AbortController();
  response.on("close", () => response.writableEnded || left.abort());
  try {
    const method = request.method === "HEAD" ? "GET" : request.method;
    if (method !== route.method) throw new RequestError(405, `Ask this route with ${route.method}.`);
    const { backend } = await visitWith(request.url ?? "", request.headers.cookie);
    const body = await route.answer(backend, request, left.signal);
    response.writeHead(200, { "Content-Type": route.contentType ?? "application/json" }).end(body);
  } catch (error) {
    const { httpStatus, message } = failureOf(error);
    response.writeHead(httpStatus, { "Content-Type": "application/json" }).end(JSON.stringify({ error: message }));
  }
}
