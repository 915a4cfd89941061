import { setMaxListeners } from "node:events";
import http from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { describeFailure, isPassing, retryAfter, statusError, timedOut } from "./api-error";
import { type Credentials, obtainCredentials } from "./credentials";
import { findTarget, type KubeconfigOptions, type Target } from "./kubeconfig";
import { isLoopback } from "./proxy";
import { backoff, pause, type Timing } from "./timing";

export type Query = Record<string, string | undefined>;

const ATTEMPTS = 5;
/** A server that says when to come back is healthy, and only busy. */
const ATTEMPTS_WHEN_TOLD = 12;

async function readAll(body: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

async function refusal(response: http.IncomingMessage): Promise<Error> {
  const status = await readAll(unpacked(response))
    .then(JSON.parse)
    .catch(() => undefined);
  return statusError(response.statusCode ?? 0, status, response.headers);
}

function unpacked(response: http.IncomingMessage): Readable {
  return response.headers["content-encoding"] === "gzip" ? pipeline(response, createGunzip(), () => {}) : response;
}

/** The only way to the API server. It sends nothing but GET. */
export class Api {
  private target: Target;
  private readonly stopping = new AbortController();
  readonly signal = this.stopping.signal;
  /** One promise for all requests, so that a credential plugin runs once. */
  private pending: Promise<Credentials> | undefined;
  private held: Credentials | undefined;
  private renewableAt = 0;
  private renewals = 0;

  constructor(
    private readonly options: KubeconfigOptions,
    readonly timing: Timing,
  ) {
    this.target = findTarget(options);
    setMaxListeners(0, this.signal);
  }

  get context(): Pick<Target, "context" | "namespace" | "user"> {
    return this.target;
  }

  describe(error: unknown): string {
    return describeFailure(error, this.target, this.held?.usesProxy ?? false);
  }

  stop(): void {
    this.stopping.abort();
    this.held?.agent.destroy();
  }

  /** The body of a 200 answer. It fails if `patience` milliseconds pass without a byte. */
  async open(path: string, query: Query, patience: number): Promise<Readable> {
    const credentials = await this.credentials();
    let response = await this.send(path, query, patience, credentials);
    if (response.statusCode === 401) {
      const renewed = await this.credentials(credentials).finally(() => response.resume());
      if (renewed !== credentials) response = await this.send(path, query, patience, renewed);
    }
    if (response.statusCode !== 200) throw await refusal(response);
    this.renewals = 0;
    return unpacked(response);
  }

  async text(path: string, query: Query = {}, patience = this.timing.answer): Promise<string> {
    return readAll(await this.open(path, query, patience));
  }

  /** Tries again, a few times, after a fault that is likely to pass. */
  async persist<Result>(work: () => Promise<Result>, mayPass = isPassing): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        const told = retryAfter(error);
        if (attempt >= (told ? ATTEMPTS_WHEN_TOLD : ATTEMPTS) || !mayPass(error) || this.signal.aborted) throw error;
        await pause(told || backoff(attempt, this.timing), this.signal);
      }
    }
  }

  json(path: string, query?: Query): Promise<unknown> {
    return this.persist(async () => JSON.parse(await this.text(path, query)));
  }

  private credentials(refused?: Credentials): Promise<Credentials> {
    const { held } = this;
    const isSpent = !held || held === refused || held.expiresAt <= Date.now();
    if (this.pending && !(isSpent && Date.now() >= this.renewableAt)) return this.pending;
    const isFirst = !this.pending;
    this.renewableAt = Number.POSITIVE_INFINITY;
    this.pending = this.renew(isFirst).finally(() => {
      this.renewableAt = this.renewals++ === 0 && this.held ? 0 : Date.now() + backoff(this.renewals, this.timing);
    });
    return this.pending;
  }

  private async renew(isFirst: boolean): Promise<Credentials> {
    const { env = process.env } = this.options;
    this.held = undefined;
    // The user may have logged in again meanwhile. A context that now means another server is not followed.
    if (!isFirst) {
      const reread = findTarget({
        ...this.options,
        context: this.target.isInCluster ? undefined : this.target.context,
      });
      if (reread.server.href === this.target.server.href) this.target = reread;
    }
    this.held = await obtainCredentials(this.target, { env, signal: this.signal, timeout: this.timing.plugin });
    return this.held;
  }

  private send(path: string, query: Query, patience: number, credentials: Credentials): Promise<http.IncomingMessage> {
    const { server, cluster } = this.target;
    const url = new URL(server);
    url.pathname = server.pathname.replace(/\/$/, "") + path;
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const compress = !query.watch && !cluster["disable-compression"] && !isLoopback(server);
    const headers = {
      ...credentials.headers,
      Accept: "application/json",
      "User-Agent": "podfit",
      ...(compress && { "Accept-Encoding": "gzip" }),
    };
    const options = { ...credentials.options, method: "GET", agent: credentials.agent, headers, signal: this.signal };
    return new Promise((resolve, reject) => {
      const request = (url.protocol === "http:" ? http : https).request(url, options);
      let response: http.IncomingMessage | undefined;
      // A socket's own timeout does not cover connecting through a proxy.
      const unanswered = setTimeout(() => request.emit("timeout"), patience).unref();
      request.setTimeout(patience, () => {
        reject(timedOut());
        (response ?? request).destroy(timedOut());
      });
      request.on("error", reject).on("close", () => clearTimeout(unanswered));
      request.on("response", (answer) => {
        clearTimeout(unanswered);
        response = answer;
        resolve(answer);
      });
      request.end();
    });
  }
}
