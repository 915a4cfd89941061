import { groupBy } from "@/lib/base/collections";
import { isRecord, isSameJson, type JsonObject, type Path, valueAt } from "@/lib/base/json-tree";
import { mapFields, placementOnly } from "@/lib/k8s/readers/placement-values";
import { type FieldEdit, withFields } from "../plan/fields";
import type { FixTarget } from "../plan/target";
import { listAbove } from "./renderable";

/** What a `helm upgrade` needs besides the new values. */
export interface UpgradeOptions {
  /** The chart as the user named it. One that is pulled has a version. */
  chart?: { reference: string; version?: string };
  valueFiles?: string[];
  /** The release may not exist yet. */
  installs?: boolean;
  /** The chart is not the installed one, so its own defaults must apply. */
  changesChart?: boolean;
  retry?: Retry;
}

/** An install or upgrade that did not finish, and must be run again in place of a new upgrade. */
export interface Retry {
  of: "install" | "upgrade";
  /** The hooks whose pods have no node. */
  stuck: FixTarget[];
  /** Helm's word for the newest revision, if its Secret was read. */
  status?: string;
}

function withoutCounts(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutCounts);
  const isCount = (inner: unknown, key: string): boolean =>
    typeof inner === "boolean" || (typeof inner === "number" && /replica/i.test(key));
  return isRecord(value)
    ? mapFields(value, (inner, key) => (isCount(inner, key) ? undefined : withoutCounts(inner)))
    : value;
}

/** Whether a list of the user's holds only placement, names and counts, and so may be shown. */
function holdsOnlyPlacement(list: unknown): boolean {
  const marked =
    Array.isArray(list) && list.map((item) => ({ ...(withoutCounts(item) as JsonObject), tolerations: [{ key: "" }] }));
  return isSameJson(placementOnly({ list: marked })?.list, marked);
}

/**
 * Helm replaces a list whole, so an edit inside a list of groups must repeat it. The user's own list may hold secrets,
 * so an edit inside that stays as it is, and the command reads the list from Helm.
 */
export function withWholeLists(fields: FieldEdit[], values: JsonObject, isShown: (list: Path) => boolean): FieldEdit[] {
  return [...groupBy(fields, ({ path }) => JSON.stringify(listAbove(path) ?? path)).values()].flatMap((edits) => {
    const path = listAbove(edits[0]?.path ?? []);
    if (!path || !isShown(path)) return edits;
    return { path, value: valueAt(withFields(values, edits), path), feeds: { field: [], was: valueAt(values, path) } };
  });
}

/** Whether a fix may print the list at this path: it is the chart's default, or the user's holds nothing private. */
export function mayShowList(userValues: JsonObject, path: Path): boolean {
  const own = valueAt(userValues, path);
  return own === undefined || holdsOnlyPlacement(own);
}
