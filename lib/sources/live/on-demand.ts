import * as z from "zod";
import { ensure } from "@/lib/base/collections";
import { recordOf } from "@/lib/base/json-tree";
import type { Wanted } from "@/lib/cluster/wanted";
import { apiGroup, isBuiltInKind, type KindKey, kindKey } from "@/lib/k8s/kinds";
import { RELEASE_DIGEST } from "@/lib/k8s/readers/helm-release";
import { isReleaseSecret, NewestReleases } from "../helm-releases";
import { statusOf } from "./api-error";
import { type Collection, groupPath, listPages, pathOf } from "./collection";
import { type Connection, Feed } from "./feed";
import { Holdings } from "./store";

type Type = { apiVersion: string; kind: string };
type Resource = Collection & { namespaced: boolean };

const resourceList = z.object({
  resources: z.array(z.object({ name: z.string(), kind: z.string(), namespaced: z.boolean() })),
});

const DEFINITIONS = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };
const AT_ONCE = 6;
/** Each takes a connection. Objects past this many are read again when they are asked for and have aged. */
const MOST_WATCHED = 100;

export interface OnDemandOptions {
  watch: boolean;
  readHelmReleases?: boolean;
}

/** Reads the custom owners, definitions and Helm releases that an answer needs, and no others. */
export class OnDemand {
  private readonly asked = new Map<string, { at: number; done: Promise<void> }>();
  private readonly discovered = new Map<string, { at: number; answer: Promise<unknown> }>();
  private readonly refused = new Set<KindKey>();
  private readonly watched = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly options: OnDemandOptions,
  ) {}

  async fetch(wanted: readonly Wanted[]): Promise<boolean> {
    const { store, api } = this.connection;
    const { revision } = store.cluster;
    const queue = [...wanted];
    let anyNew = false;
    const work = async (): Promise<void> => {
      for (let next = queue.pop(); next && !api.signal.aborted; next = queue.pop()) {
        if (await this.fetchOnce(next)) anyNew = true;
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    const isChanged = anyNew && store.cluster.revision !== revision;
    if (isChanged) store.changed();
    return isChanged;
  }

  private async fetchOnce(wanted: Wanted): Promise<boolean> {
    const key = JSON.stringify(wanted);
    const known = this.asked.get(key);
    const { api, store } = this.connection;
    const isFresh = known && (this.watched.has(key) || Date.now() - known.at < api.timing.recheck);
    // In an outage an answer from the last good state is better than a wait.
    if (store.outages.size > 0) return false;
    if (isFresh) return known.done.then(() => false);
    const done = this.read(wanted, key).catch(() => {});
    this.asked.set(key, { at: Date.now(), done });
    return done.then(() => true);
  }

  private async read(wanted: Wanted, key: string): Promise<void> {
    if (wanted.type === "helm-release") return this.readRelease(wanted.release);
    // A Secret, or a kind that is listed whole.
    if (apiGroup(wanted.apiVersion) === "" || isBuiltInKind(kindKey(wanted))) return;
    const resource = await this.discover(wanted);
    if (!resource) return;
    if (wanted.type === "definition") {
      const name = `${resource.plural}.${apiGroup(resource.apiVersion)}`;
      return void (await this.readObject({ ...DEFINITIONS, plural: "customresourcedefinitions" }, name));
    }
    const collection = { ...resource, namespace: resource.namespaced ? wanted.namespace : undefined };
    if (resource.namespaced && !wanted.namespace) return;
    if (await this.readObject(collection, wanted.name)) this.follow(collection, wanted.name, key);
  }

  private async discover({ apiVersion, kind }: Type): Promise<Resource | undefined> {
    const served = this.connection.pulse.versionsOf(apiGroup(apiVersion)) ?? [];
    for (const version of new Set([apiVersion, ...served])) {
      const { resources = [] } = resourceList.safeParse(await this.resourcesOf(version)).data ?? {};
      const found = resources.find((resource) => resource.kind === kind && !resource.name.includes("/"));
      if (found) return { apiVersion: version, kind, plural: found.name, namespaced: found.namespaced };
    }
    return undefined;
  }

  private resourcesOf(apiVersion: string): Promise<unknown> {
    const { api } = this.connection;
    if (Date.now() - (this.discovered.get(apiVersion)?.at ?? 0) > api.timing.pulse) this.discovered.delete(apiVersion);
    const ask = () => ({ at: Date.now(), answer: api.json(groupPath(apiVersion)).catch(() => undefined) });
    return ensure(this.discovered, apiVersion, ask).answer;
  }

  /** Says whether the object exists and may be read. */
  private async readObject(collection: Collection, name: string): Promise<boolean> {
    const { api, store } = this.connection;
    const { apiVersion, kind, namespace, plural } = collection;
    const holdings = new Holdings(store, collection);
    try {
      const raw = recordOf(await api.json(`${pathOf(collection)}/${encodeURIComponent(name)}`));
      holdings.put({ ...raw, apiVersion, kind });
      this.closeGap(kindKey(collection));
      return true;
    } catch (error) {
      if (statusOf(error) === 404) holdings.remove({ metadata: { namespace, name } });
      else this.noteGap(kindKey(collection), `${plural}.${apiGroup(apiVersion)}`, error);
      return false;
    }
  }

  private follow(collection: Collection, name: string, key: string): void {
    if (!this.options.watch || this.watched.size >= MOST_WATCHED) return;
    this.watched.add(key);
    const feed = new Feed(this.connection, {
      type: collection,
      collection: () => ({ ...collection, fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}` }),
      settled: (reading) => {
        if (reading === "read") return;
        feed.end();
        this.watched.delete(key);
      },
    });
    void feed.load().then(() => feed.follow());
  }

  private async readRelease({ name, namespace }: { name: string; namespace?: string }): Promise<void> {
    if (!this.options.readHelmReleases || !namespace || !/^[\w.-]+$/.test(name)) return;
    const { api, store } = this.connection;
    const labelSelector = `owner=helm,name=${name},status!=superseded`;
    const secrets = { apiVersion: "v1", kind: "Secret", plural: "secrets", namespace, labelSelector };
    const releases = new NewestReleases();
    try {
      await listPages(api, secrets, (items) => {
        for (const item of items) if (isReleaseSecret(item)) releases.offer(item);
      });
    } catch (error) {
      return this.noteGap(RELEASE_DIGEST, "secrets", error);
    }
    this.closeGap(RELEASE_DIGEST);
    const [digest] = releases.digests((fault) => store.faults.set(`${RELEASE_DIGEST} ${namespace}/${name}`, fault));
    if (digest) store.cluster.put(digest);
    else store.cluster.remove({ kind: RELEASE_DIGEST, namespace, name });
  }

  private closeGap(kind: KindKey): void {
    if (this.refused.delete(kind)) this.connection.store.cover(kind, "all");
  }

  /** The detail names the resource as a role would, such as `awxs.awx.ansible.com`. */
  private noteGap(kind: KindKey, resource: string, error: unknown): void {
    if (statusOf(error) !== 403) return;
    this.refused.add(kind);
    this.connection.store.cover(kind, { cause: "forbidden", detail: resource });
  }
}
