import { ensureWithin } from "@/lib/base/bounded-cache";
import { ensure } from "@/lib/base/collections";
import { contentOf, type RenderedDocument, splitRendered } from "@/lib/k8s/readers/rendered";
import { selectorAsAffinity } from "../owners/layout/map-fields";
import { withRemovals } from "../plan/fields";
import { type ChosenKey, chooseKeys, differs, missingTolerations, type NodeField, type Wish } from "./choose-keys";
import { valuesWith } from "./renderable";
import { type Difference, sideEffects } from "./side-effects";
import { fieldsAt, NODE_FIELDS, type NodeFields, type Site } from "./sites";
import type { ChartTrace } from "./trace";

/** A site as Helm renders it with the new values. */
export interface ProvenSite {
  site: Site;
  rendered: NodeFields;
  /** The keys that reach it. */
  keys: ChosenKey[];
  /** The wanted fields that no key sets for it alone, each with the other sites that its keys would also change. */
  unset: { field: NodeField; sharedWith: Site[] }[];
}

export interface Proof {
  keys: ChosenKey[];
  sites: ProvenSite[];
  /** Sites whose rendered placement differs from what tracing with markers predicted. */
  surprises: Site[];
  sideEffects: Difference[];
  /** Resources of unknown operators, whose pods the values may not move. */
  unplaced: RenderedDocument[];
  /** Some keys were never tried, so the chart may yet have one for a field that is unset. */
  isCutShort: boolean;
}

/** Says what a site should become. `needs` are the fields to write. */
export type WishFor = (site: Site, rendered: NodeFields) => Wish & { needs: NodeField[] };
type Needs = ReturnType<WishFor>;

/** Affinity is traced only if some site needs it. */
const FIRST_FIELDS: NodeField[] = ["tolerations", "nodeSelector"];
const MOST_ATTEMPTS = 3;
const MOST_REMEMBERED = 8;

function keysFor(keys: ChosenKey[], { id }: Site, field?: NodeField): ChosenKey[] {
  return keys.filter(
    ({ route, edit }) =>
      (!field || edit.feeds?.field.at(-1) === field) && route.reaches.some(({ site }) => site.id === id),
  );
}

function asAffinity(wish: Needs): Needs {
  const placement = (fields: NodeFields) => ({ template: { spec: { containers: [], ...fields } } });
  const change = selectorAsAffinity({ before: placement(wish.before), after: placement(wish.after) });
  const { nodeSelector, affinity } = change?.after.template.spec ?? {};
  return change ? { ...wish, after: { ...wish.after, nodeSelector, affinity }, needs: ["affinity"] } : wish;
}

/** Tolerations come first: a selector for a pool whose taint it cannot tolerate would leave a pod with no node. */
async function choose(trace: ChartTrace, wishFor: WishFor): Promise<{ keys: ChosenKey[]; wishes: Needs[] }> {
  const all = (): Needs[] => trace.sites().map((site) => wishFor(site, fieldsAt(site)));
  let wishes = all();
  const needing = (field: NodeField): Needs[] => wishes.filter(({ needs }) => needs.includes(field));
  const hasRoutes = (field: NodeField): boolean =>
    needing(field).every(({ site }) => trace.routesTo(site, field).length > 0);
  await trace.searchFurther(FIRST_FIELDS, () => FIRST_FIELDS.every(hasRoutes));
  wishes = all();
  const lacks = (keys: ChosenKey[], field: NodeField, { site, needs }: Needs): boolean =>
    needs.includes(field) && keysFor(keys, site, field).length === 0;

  const tolerations = chooseKeys(trace, "tolerations", needing("tolerations"), wishes);
  wishes = wishes.map((wish) =>
    lacks(tolerations, "tolerations", wish)
      ? { site: wish.site, before: wish.before, after: wish.before, needs: [] }
      : wish,
  );
  const selectors = chooseKeys(trace, "nodeSelector", needing("nodeSelector"), wishes);
  wishes = wishes.map((wish) => (lacks(selectors, "nodeSelector", wish) ? asAffinity(wish) : wish));
  if (needing("affinity").length > 0) {
    await trace.follow(["affinity", "nodeAffinity"]);
    await trace.followHints(["affinity", "nodeAffinity"]);
  }
  const affinities = chooseKeys(trace, "affinity", needing("affinity"), wishes);
  return { keys: [...tolerations, ...selectors, ...affinities], wishes };
}

/** Whether a field was rendered as wanted where a key reaches it, and as it was where none does. */
function isAsPromised(field: NodeField, wish: Wish, keys: ChosenKey[], rendered: NodeFields): boolean {
  const { site, after, poolLabels } = wish;
  if (keysFor(keys, site, field).length === 0) return !differs(field, fieldsAt(site), rendered);
  if (field === "tolerations") return missingTolerations(after.tolerations, rendered.tolerations).length === 0;
  const withPool = { nodeSelector: { ...poolLabels, ...after.nodeSelector } };
  return !differs(field, after, rendered) || (field === "nodeSelector" && !differs(field, withPool, rendered));
}

function unsetFields(trace: ChartTrace, { site, needs }: Needs, keys: ChosenKey[]): ProvenSite["unset"] {
  const has = (field: NodeField): boolean => keysFor(keys, site, field).length > 0;
  return needs
    .filter((field) => !has(field) && !(field === "nodeSelector" && has("affinity")))
    .map((field) => {
      const reached = trace.routesTo(site, field).flatMap(({ reaches }) => reaches.map((each) => each.site));
      return { field, sharedWith: reached.filter(({ id }) => id !== site.id) };
    });
}

const renderings = new WeakMap<ChartTrace, Map<string, Promise<RenderedDocument[]>>>();

/** A page asks for the same values again at every change of the cluster. */
function render(trace: ChartTrace, keys: ChosenKey[]): Promise<RenderedDocument[]> {
  const edits = keys.map(({ edit: { path, value, feeds } }) => ({ path, value: withRemovals(feeds?.was, value) }));
  const known = ensure(renderings, trace, () => new Map());
  const run = (): Promise<RenderedDocument[]> =>
    trace.chart.render(valuesWith(trace.values, edits), { validate: keys.length > 0 }).then(splitRendered);
  return ensureWithin(MOST_REMEMBERED, known, JSON.stringify(edits), run);
}

/** Finds the values that give each site its wanted placement, renders the chart with them, and says what changed. */
export async function prove(trace: ChartTrace, wishFor: WishFor): Promise<Proof> {
  await trace.follow(FIRST_FIELDS);
  const { base } = trace;
  for (let attempt = 1; ; attempt++) {
    const { keys, wishes } = await choose(trace, wishFor);
    const documents = keys.length > 0 ? await render(trace, keys) : base;
    const renderedAt = (site: Site): NodeFields =>
      fieldsAt(site, contentOf(documents.find(({ id }) => id === site.document.id) ?? site.document));
    const surprises = wishes
      .filter((wish) => !NODE_FIELDS.every((field) => isAsPromised(field, wish, keys, renderedAt(wish.site))))
      .map(({ site }) => site);
    // A key may be the fallback of another, which hid that reach while both held markers.
    if (surprises.length > 0 && attempt < MOST_ATTEMPTS) {
      await trace.probe(keys.map(({ route }) => route.key));
      continue;
    }
    const sites = wishes.map(({ site }) => ({
      site,
      rendered: renderedAt(site),
      keys: keysFor(keys, site),
      unset: unsetFields(trace, wishFor(site, fieldsAt(site)), keys),
    }));
    const effects = await sideEffects(base, documents, trace.sites(), () => render(trace, []));
    return {
      keys,
      sites,
      surprises,
      sideEffects: effects,
      unplaced: trace.unplacedResources(),
      isCutShort: trace.isCutShort,
    };
  }
}
