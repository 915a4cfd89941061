import { setImmediate } from "node:timers/promises";
import { isRecord, type JsonObject, recordOf } from "@/lib/base/json-tree";
import type { Api } from "./api";
import { statusError } from "./api-error";

/** Something that can be listed and watched. */
export interface Collection {
  apiVersion: string;
  kind: string;
  plural: string;
  namespace?: string;
  fieldSelector?: string;
  labelSelector?: string;
}

export interface WatchEvent {
  type: string;
  object: JsonObject;
}

/** A short first page shows progress soon. Later ones are longer, since each page has a high fixed cost for the server. */
const PAGE_SIZE = { first: "500", later: "1000" };
/** Built-in kinds put the list's metadata first, so the next page can be asked for before this one is parsed. */
const EARLY_TOKEN = /^\{[^{]*"metadata":\{[^{}]*"continue":"([\w=+/-]+)"/;

export function groupPath(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion.split("/").map(encodeURIComponent).join("/")}`;
}

export function pathOf({ apiVersion, namespace, plural }: Collection): string {
  const scope = namespace === undefined ? "" : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${groupPath(apiVersion)}${scope}/${encodeURIComponent(plural)}`;
}

function typed(raw: JsonObject, { apiVersion, kind }: Collection): JsonObject {
  raw.apiVersion = apiVersion;
  raw.kind = kind;
  return raw;
}

/** Reads a whole list, page by page, and gives the version to watch from. */
export async function listPages(
  api: Api,
  collection: Collection,
  take: (items: JsonObject[]) => void,
): Promise<string> {
  const { fieldSelector, labelSelector } = collection;
  function request(token?: string): Promise<string> {
    const query = { limit: PAGE_SIZE[token ? "later" : "first"], continue: token, fieldSelector, labelSelector };
    const page = api.persist(() => api.text(pathOf(collection), query, api.timing.slowAnswer));
    // It may fail while the page before it is still being read, and is awaited only then.
    page.catch(() => {});
    return page;
  }
  for (let page = request(); ; ) {
    const body = await page;
    const early = EARLY_TOKEN.exec(body.slice(0, 2 ** 12))?.[1];
    if (early) page = request(early);
    await setImmediate();
    const { metadata, items } = recordOf(JSON.parse(body));
    if (items !== null && !Array.isArray(items)) throw new SyntaxError("The answer is not a list.");
    take((items ?? []).filter(isRecord).map((item: JsonObject) => typed(item, collection)));
    const { continue: token, resourceVersion } = recordOf(metadata);
    if (!token) return String(resourceVersion ?? "");
    if (!early) page = request(String(token));
  }
}

export interface Watcher {
  opened(): void;
  take(events: WatchEvent[]): void;
}

/** Follows a collection from a version until the server ends the watch. An error event is thrown. */
export async function watch(api: Api, collection: Collection, from: string, watcher: Watcher): Promise<void> {
  const seconds = Math.ceil((api.timing.watch * (1 + Math.random() / 4)) / 1000);
  const query = {
    watch: "true",
    resourceVersion: from,
    allowWatchBookmarks: "true",
    timeoutSeconds: String(seconds),
    fieldSelector: collection.fieldSelector,
  };
  const body = await api.open(pathOf(collection), query, seconds * 1000 + api.timing.watchGrace);
  watcher.opened();
  let unfinished = "";
  for await (const chunk of body.setEncoding("utf8")) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop() ?? "";
    const events = lines.filter((line) => line.trim()).map((line) => recordOf(JSON.parse(line)));
    const failure = events.find(({ type }) => type === "ERROR");
    const changes = events.filter(({ type, object }) => type !== "ERROR" && isRecord(object));
    watcher.take(
      changes.map(({ type, object }) => ({ type: String(type), object: typed(recordOf(object), collection) })),
    );
    if (failure) throw statusError(Number(recordOf(failure.object).code) || 500, failure.object);
  }
}
