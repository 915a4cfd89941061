import { ensure, groupBy } from "@/lib/base/collections";
import { isUserError, messageOf } from "@/lib/base/errors";
import { isSameJson, type JsonObject, type Path } from "@/lib/base/json-tree";
import { applyMergePatch } from "@/lib/k8s/patch";
import type { PlacementField } from "@/lib/k8s/readers/placement-fields";
import { contentOf, type RenderedDocument, splitRendered } from "@/lib/k8s/readers/rendered";
import { inventedKeys, keyId, namedKeys, nearbyKeys, onePerPath, overlayKeys, type ValuesKey } from "./keys";
import { MARKER, marked, markerName } from "./markers";
import { type RenderableChart, valuesWith } from "./renderable";
import { type Arrival, arrivalsIn, fieldsAt, type NodeFields, podSpecSite, type Site } from "./sites";

/** A site that a key's marker reached. */
export interface Reach extends Pick<Arrival, "at" | "container"> {
  site: Site;
  /** The site's fields while the key was set. The key has replaced any usual value that is missing here. */
  seen: NodeFields;
}

export interface Route {
  key: ValuesKey;
  reaches: Reach[];
  /** The marker also showed up where it places no pod. */
  leaks: boolean;
}

/** What the catalogue knows of a chart and of the operator resources that it makes. */
export interface Hints {
  keys: ValuesKey[];
  /** The fields that operators are known to read. */
  resourceFields: { site: Site; at: Path }[];
  /** The ids of the resources whose operators are known, and the other resources that may make pods. */
  known: Set<string>;
  unknown: RenderedDocument[];
}

/** Ends the search for the markers that break a chart. */
const MOST_RENDERS = 48;

/** The field of the pod that a key of this kind feeds. */
function podField(field: PlacementField): PlacementField {
  return field === "nodeAffinity" ? "affinity" : field;
}

/** Finds out which values reach which pods, by rendering a chart with a marker under each key that might. */
export class ChartTrace {
  /** The user's values over the chart's. */
  readonly values: JsonObject;
  /** The chart as it renders now. */
  readonly base: RenderedDocument[];
  /** Some keys were never tried, so a field without a route may yet have one. */
  isCutShort = false;
  private readonly found = new Map<string, Route>();
  private readonly tried = new Set<string>();
  /** Keys that broke the chart, or whose marker came out mangled. They may want text instead of a structure. */
  private readonly misfits: ValuesKey[] = [];
  private readonly searches = new Map<string, Promise<void>>();
  private readonly resourceSites = new Map<string, Site>();
  private readonly hints: Hints;
  private renders = 0;

  constructor(
    readonly chart: RenderableChart,
    hintsFor: (base: RenderedDocument[], values: JsonObject) => Hints,
  ) {
    this.values = applyMergePatch(chart.defaults, chart.values);
    this.base = splitRendered(chart.output);
    this.hints = hintsFor(this.base, this.values);
  }

  routes(field: PlacementField): Route[] {
    return [...this.found.values()].filter(({ key }) => podField(key.field) === field);
  }

  routesTo({ id }: Site, field: PlacementField): Route[] {
    return this.routes(field).filter(({ reaches }) => reaches.some(({ site }) => site.id === id));
  }

  /** Every pod spec, and every part of an operator's resource that is known to place pods. */
  sites(): Site[] {
    return [...this.base.flatMap((document) => podSpecSite(document) ?? []), ...this.resourceSites.values()];
  }

  /** Resources that look as if they make pods, and in which nothing is known to place them. */
  unplacedResources(): RenderedDocument[] {
    const placed = new Set(this.sites().map(({ document }) => document.id));
    return this.hints.unknown.filter(({ id }) => !placed.has(id));
  }

  /** Tries the keys that are named after these fields. Those that another key overrides show in a second rendering. */
  follow(fields: PlacementField[]): Promise<void> {
    return ensure(this.searches, `named ${fields}`, async () => {
      const keys = namedKeys(this.chart, this.values, fields);
      await this.probe(keys);
      const hidden = keys.filter((key) => !this.found.has(keyId(key)) && !this.misfits.includes(key));
      if (hidden.length < keys.length) await this.probe(hidden);
      const traced = new Set([...this.resourceSites.values()].map(({ document }) => document.id));
      for (const { site } of this.hints.resourceFields) {
        if (!traced.has(site.document.id)) this.resourceSites.set(site.id, site);
      }
    });
  }

  /** Tries the keys for these fields that the catalogue or a CRD suggests. */
  followHints(fields: PlacementField[]): Promise<void> {
    const untried = this.hints.keys.filter((key) => fields.includes(key.field) && !this.tried.has(keyId(key)));
    return ensure(this.searches, `hints ${fields}`, () => this.probe(onePerPath(untried)));
  }

  /** Tries less likely keys, each kind only while `isEnough` says that some site still lacks a route. */
  async searchFurther(fields: PlacementField[], isEnough: () => boolean): Promise<void> {
    const { chart, values } = this;
    const ofFields = (keys: ValuesKey[]): ValuesKey[] => keys.filter(({ field }) => fields.includes(field));
    const rounds = {
      otherForm: () => ofFields(this.misfits).map((key) => ({ ...key, text: !key.text })),
      otherName: () => [...ofFields(this.hints.keys), ...nearbyKeys(chart, values, fields)],
      invented: () => inventedKeys(chart, values, fields),
      overlay: () => overlayKeys(values, fields),
    };
    for (const [name, keys] of Object.entries(rounds)) {
      if (isEnough()) return;
      const untried = (): ValuesKey[] => onePerPath(keys().filter((key) => !this.tried.has(keyId(key))));
      await ensure(this.searches, `${name} ${fields}`, () => this.probe(untried()));
    }
  }

  /** Renders with a marker under each of these keys and no others, and notes where they arrive. */
  async probe(keys: ValuesKey[]): Promise<void> {
    if (keys.length === 0) return;
    if (++this.renders > MOST_RENDERS) {
      this.isCutShort = true;
      return;
    }
    const edits = keys.map((key, index) => ({ path: key.path, value: marked(key, this.values, markerName(index)) }));
    const rendering = this.chart.render(valuesWith(this.values, edits), { validate: false }).then(splitRendered);
    // Only a refusal says something about the keys. A Helm that is gone or out of time ends the search.
    const outcome = await rendering.catch((error) => (isUserError(error) ? Promise.reject(error) : messageOf(error)));
    for (const key of keys) this.tried.add(keyId(key));
    const ids = (documents: RenderedDocument[]): string[] => documents.map(({ id }) => id).sort();
    // A marker that makes objects appear or vanish was taken for something else, such as the name of a group.
    if (typeof outcome !== "string" && isSameJson(ids(outcome), ids(this.base))) return this.record(keys, outcome);
    if (keys.length === 1) return void this.misfits.push(...keys);
    await Promise.all(halves(keys, typeof outcome === "string" ? outcome : "").map((half) => this.probe(half)));
  }

  private record(keys: ValuesKey[], rendered: RenderedDocument[]): void {
    const markedDocuments = rendered.filter(({ text }) => text.search(MARKER) >= 0);
    const markers = markedDocuments.flatMap(({ text }) => text.match(MARKER) ?? []);
    const sightings = groupBy(markers, String);
    const arrivals = groupBy(markedDocuments.flatMap(arrivalsIn), ({ marker }) => marker);
    const baseOf = new Map(this.base.map((document) => [document.id, document]));
    for (const [index, key] of keys.entries()) {
      const own = (arrivals.get(markerName(index)) ?? []).filter((arrival) => this.counts(key, arrival));
      const leaks = (sightings.get(markerName(index))?.length ?? 0) > own.length;
      if (own.length === 0 && leaks && !key.invented) this.misfits.push(key);
      if (own.length === 0) continue;
      const route = ensure(this.found, keyId(key), () => ({ key, reaches: [], leaks }));
      for (const { site: marked, at, container } of own) {
        const site = { ...marked, document: baseOf.get(marked.document.id) as RenderedDocument };
        if (site.isResource && key.field === "tolerations") this.resourceSites.set(site.id, site);
        const others = route.reaches.filter((reach) => reach.site.id !== site.id || reach.container !== container);
        route.reaches = [...others, { site, at, container, seen: fieldsAt(site, contentOf(marked.document)) }];
      }
    }
  }

  /** A chart may copy any key into a custom resource, so there an invented one counts only if the operator reads it. */
  private counts(key: ValuesKey, { site, field, at }: Arrival): boolean {
    if (podField(field) !== podField(key.field)) return false;
    const isRead = (known: Hints["resourceFields"][number]): boolean =>
      known.site.document.id === site.document.id && isSameJson(known.at, at);
    if (!site.isResource || !key.invented || this.hints.resourceFields.some(isRead)) return true;
    return (
      !this.hints.known.has(site.document.id) &&
      this.chart.templates.some(
        ({ text }) => text.includes(`kind: ${site.document.kind}`) && text.includes(`${at.at(-1)}:`),
      )
    );
  }
}

/** Splits the keys of a failed rendering. Helm's message often names the one at fault, which saves many halvings. */
function halves(keys: ValuesKey[], complaint: string): ValuesKey[][] {
  const suspects = keys.filter(({ path }) => path.length > 1 && complaint.includes(path.slice(-2).join(".")));
  const first = suspects.length > 0 && suspects.length < keys.length ? suspects : keys.slice(0, keys.length >> 1);
  return [first, keys.filter((key) => !first.includes(key))];
}
