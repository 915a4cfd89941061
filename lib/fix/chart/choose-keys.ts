import { maxBy } from "@/lib/base/collections";
import { child, isSameJson, type JsonObject, recordOf, valueAt } from "@/lib/base/json-tree";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Toleration } from "@/lib/k8s/types/pod";
import { sameToleration } from "../owners/layout/rank";
import type { FieldEdit } from "../plan/fields";
import { listOf, markersIn, parsed, written } from "./markers";
import type { NodeFields, Site } from "./sites";
import type { ChartTrace, Reach, Route } from "./trace";

export type NodeField = keyof NodeFields;

/** A site's placement fields as they are, and as the fix wants them. */
export interface Wish {
  site: Site;
  before: NodeFields;
  after: NodeFields;
  /** The labels of the pool that it is meant for. Without them, no key may change which nodes it selects. */
  poolLabels?: Labels;
}

/** A value to set, and the sites that get it. */
export interface ChosenKey {
  route: Route;
  edit: FieldEdit;
}

export function missingTolerations(wanted: Toleration[] = [], present: Toleration[] = []): Toleration[] {
  return wanted.filter(
    (each, index) => ![...present, ...wanted.slice(0, index)].some((other) => sameToleration(each, other)),
  );
}

export function differs(field: NodeField, a: NodeFields, b: NodeFields): boolean {
  if (field !== "tolerations") return !isSameJson(a[field] ?? {}, b[field] ?? {});
  return missingTolerations(a[field], b[field]).length + missingTolerations(b[field], a[field]).length > 0;
}

interface Candidate {
  value: unknown;
  was: unknown;
  /** How many sites get tolerations that they do not need. */
  spill: number;
}

interface Option extends Candidate {
  route: Route;
  /** It also changes something that is no site of the release. */
  elsewhere: boolean;
  sites: string[];
}

type Reached = Reach & { wish: Wish };

/** The key's own list, and then what its sites need or would lose: a list replaces the chart's fallback too. */
function tolerationsFor(own: unknown, reached: Reached[], served: ReadonlySet<string>): Candidate {
  const was = listOf(own) as Toleration[];
  // Where several markers arrived, the chart adds its keys up, so a site keeps what an earlier key gave it.
  const needs = ({ wish, seen }: Reached): Toleration[] | undefined =>
    (served.has(wish.site.id) && markersIn(seen.tolerations).length > 1 ? wish.before : wish.after).tolerations;
  const added = missingTolerations(
    reached.flatMap((each) => missingTolerations(needs(each), each.seen.tolerations)),
    was,
  );
  const spill = reached.filter(({ wish }) => missingTolerations(added, wish.after.tolerations).length > 0).length;
  return { value: [...was, ...added], was, spill };
}

function selectorFor(own: unknown, reached: Reached[]): Candidate | undefined {
  const labels = (pick: (each: Reached, label: [string, string]) => boolean, side: "before" | "after"): Labels =>
    Object.fromEntries(
      reached.flatMap((each) =>
        Object.entries(each.wish[side].nodeSelector ?? {}).filter((label) => pick(each, label)),
      ),
    );
  const added = labels(({ seen }, [key, value]) => child(seen.nodeSelector, key) !== value, "after");
  const dropped = labels(({ wish }, [key]) => child(wish.after.nodeSelector, key) === undefined, "before");
  const suits = ({ wish: { after, poolLabels } }: Reached): boolean =>
    poolLabels !== undefined &&
    Object.entries(added).every(([key, value]) => child({ ...poolLabels, ...after.nodeSelector }, key) === value) &&
    Object.keys(dropped).every((key) => child(after.nodeSelector, key) === undefined);
  if (!reached.every(suits)) return undefined;
  const kept = Object.entries(recordOf(own)).filter(([key]) => !Object.hasOwn(dropped, key));
  return { value: { ...Object.fromEntries(kept), ...added }, was: { ...recordOf(own), ...dropped }, spill: 0 };
}

/** Affinity is often a component's own, so a shared key will do only if all its sites want the same. */
function affinityFor({ key }: Route, own: unknown, reached: Reached[]): Candidate | undefined {
  const [value, ...others] = reached.map(({ wish: { after }, seen }): JsonObject => {
    const { nodeAffinity, ...rest } = after.affinity ?? {};
    if (key.field === "nodeAffinity") return { ...nodeAffinity };
    const displaced = Object.entries(rest).filter(([part]) => !child(seen.affinity, part));
    return { ...recordOf(own), ...Object.fromEntries(displaced), nodeAffinity };
  });
  const suits = reached.every(({ wish }) => wish.poolLabels) && others.every((other) => isSameJson(other, value));
  return suits ? { value, was: recordOf(own), spill: 0 } : undefined;
}

/**
 * The fewest keys that give these sites the wanted value of a field. A chart-wide key is taken where it changes just
 * what should change. Tolerations reach other sites only as a last resort, and a selector never does.
 */
export function chooseKeys(trace: ChartTrace, field: NodeField, needy: Wish[], all: Wish[]): ChosenKey[] {
  const wishes = new Map(all.map((wish) => [wish.site.id, wish]));
  const served = new Set<string>();
  const optionOf = (route: Route): Option | undefined => {
    const reached = route.reaches.flatMap((reach) => {
      const wish = wishes.get(reach.site.id);
      return wish ? { ...reach, wish } : [];
    });
    const own = parsed(valueAt(trace.values, route.key.path));
    const candidate =
      field === "tolerations"
        ? tolerationsFor(own, reached, served)
        : field === "nodeSelector"
          ? selectorFor(own, reached)
          : affinityFor(route, own, reached);
    const elsewhere = route.leaks || reached.length < route.reaches.length;
    return candidate && { ...candidate, route, elsewhere, sites: reached.map(({ site }) => site.id) };
  };
  const chosen: ChosenKey[] = [];
  const gain = ({ sites }: Option): number =>
    needy.filter(({ site: { id } }) => !served.has(id) && sites.includes(id)).length;
  const merit = (option: Option): number =>
    gain(option) -
    1e6 * option.spill -
    1e3 * Number(option.elsewhere) -
    option.sites.length / 1e3 -
    Number(option.route.key.invented ?? 0) / 1e6;
  for (;;) {
    const options = trace.routes(field).flatMap((route) => optionOf(route) ?? []);
    const best = maxBy(options.filter(gain), merit);
    if (!best) return chosen;
    const { route, value, was } = best;
    const feeds = { field: ["template", "spec", field], was };
    chosen.push({ route, edit: { path: route.key.path, value: written(route.key, value), feeds } });
    for (const id of best.sites) served.add(id);
  }
}
