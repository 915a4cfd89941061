import { uniqueBy } from "@/lib/base/collections";
import { formatPath, type JsonObject, type Path, recordOf, valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { slim } from "@/lib/k8s/readers/slim";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload } from "@/lib/k8s/workloads";
import { layoutAt, parsePath } from "./catalogue/layouts";
import { operatorEntry } from "./catalogue/lookup";
import { expand, type Layout } from "./layout/layout";

/** Where a catalogued operator's resource places each kind of pod that it makes. It needs no pod to look at. */
export function operandLayouts(cluster: Cluster, resource: JsonObject): Layout[] {
  const entry = operatorEntry(cluster, { apiVersion: String(resource.apiVersion), kind: String(resource.kind) });
  const layouts = (entry?.components ?? [])
    .filter(({ when }) => !when?.set && !when?.has)
    .flatMap((component) =>
      expand(parsePath(component.at), resource)
        // An optional part makes pods only if the resource has it.
        .filter((at) => !component.when || at.length === 1 || valueAt(resource, at) !== undefined)
        .map((at) => layoutAt(at, component)),
    )
    .filter(({ slots }) => slots.tolerations);
  return uniqueBy(layouts, ({ slots }) => formatPath(slots.tolerations?.path ?? []));
}

const COUNTS = ["replicas", "instances", "count", "size", "replicaCount"];
const RUNS_ON_EACH_NODE = /daemon-?set|fluent-?bit|node-?agent/i;

function countAt(resource: JsonObject, holder: Path): number {
  const counts = holder.flatMap((_, index) =>
    COUNTS.map((key) => valueAt(resource, [...holder.slice(0, holder.length - index), key])),
  );
  return counts.find((count) => typeof count === "number") ?? 1;
}

/**
 * The workload that an operator can be expected to make from one part of a resource: its count, its requests and its
 * placement. The operator may add to any of them.
 */
export function estimatedWorkload(
  resource: JsonObject,
  holder: Path,
  placement: object,
  resources: unknown,
): Workload | undefined {
  const { name, namespace, labels, annotations } = recordOf(resource.metadata);
  const isAgent = RUNS_ON_EACH_NODE.test([resource.kind, ...holder, valueAt(resource, ["spec", "mode"])].join(" "));
  const own = [resource.kind, name, ...holder.slice(1)].join("-").toLowerCase();
  const matchLabels = { "podfit.dev/operand": own.slice(0, 63) };
  const withRequests = (requested: unknown): KubeObject | undefined =>
    slim({
      apiVersion: "apps/v1",
      kind: isAgent ? "DaemonSet" : "Deployment",
      metadata: { name: own, namespace, labels, annotations },
      spec: {
        replicas: isAgent ? undefined : countAt(resource, holder),
        selector: { matchLabels },
        template: {
          metadata: { labels: matchLabels },
          spec: { ...placement, containers: [{ name: "main", resources: requested }] },
        },
      },
    });
  const workload = withRequests(resources) ?? withRequests(undefined);
  return workload && isWorkload(workload) ? workload : undefined;
}
