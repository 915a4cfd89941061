import { type Path, valueAt } from "@/lib/base/json-tree";
import { mayMakePods } from "@/lib/k8s/readers/helm-release";
import { PLACEMENT_FIELDS, type PlacementField } from "@/lib/k8s/readers/placement-fields";
import { contentOf } from "@/lib/k8s/readers/rendered";
import type { Site } from "./sites";
import type { ChartTrace } from "./trace";

/** A value that rendering showed to reach a field of an object. */
export interface FieldSource {
  field: PlacementField;
  /** In the values. */
  path: Path;
  /** In the object. */
  at: Path;
  /** The value is YAML in a string. */
  text?: boolean;
  container?: string;
}

export interface TracedObject {
  kind: string;
  name: string;
  sources: FieldSource[];
}

const FIRST: PlacementField[] = ["tolerations", "nodeSelector"];
const OTHERS = PLACEMENT_FIELDS.filter((field) => !FIRST.includes(field) && !field.startsWith("pod"));

/** Which value feeds each placement field of each object, for the fixes of single workloads. It holds no value. */
export async function tracePaths(trace: ChartTrace): Promise<TracedObject[]> {
  await Promise.all([trace.follow(FIRST), trace.follow(OTHERS)]);
  const sites = trace.sites();
  const isReached = (site: Site): boolean => FIRST.every((field) => trace.routesTo(site, field).length > 0);
  await trace.searchFurther(FIRST, () => sites.every(isReached));
  // The key that reaches the fewest other pods comes first.
  const routes = PLACEMENT_FIELDS.flatMap((field) => trace.routes(field)).sort(
    (a, b) => a.reaches.length - b.reaches.length,
  );
  return trace.base.filter(mayMakePods).flatMap((document) => {
    const sources = routes.flatMap(({ key: { field, path, text }, reaches }) =>
      reaches
        .filter(({ site }) => site.document.id === document.id)
        .map(({ at, container }): FieldSource => ({ field, path, text, at, container })),
    );
    const isSettled = !trace.isCutShort && sites.some((site) => site.document.id === document.id);
    const name = String(valueAt(contentOf(document), ["metadata", "name"]));
    return sources.length > 0 || isSettled ? { kind: document.kind, name, sources } : [];
  });
}
