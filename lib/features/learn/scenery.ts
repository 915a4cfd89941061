import type { JsonObject, Path } from "@/lib/base/json-tree";
import { object } from "@/lib/k8s/builders/objects";
import { HOSTNAME_LABEL, ZONE_LABEL } from "@/lib/k8s/selectors";
import { parseTaint } from "@/lib/k8s/taint-text";
import type { Labels } from "@/lib/k8s/types/meta";
import { printYaml } from "@/lib/k8s/yaml";
import type { LessonFile, Read } from "./lesson";

export const POOL_LABEL = "pool";

interface PoolOptions {
  labels?: Labels;
  /** In kubectl's notation. */
  taints?: string[];
  allocatable?: Labels;
  /** The number of its first node. */
  from?: number;
}

/** A node in each of these zones, named `<pool>-1` and so on. */
export function pool(name: string, zones: string[], { taints = [], from = 1, ...more }: PoolOptions = {}): object[] {
  return zones.map((zone, index) => {
    const host = `${name}-${from + index}`;
    const labels = { [POOL_LABEL]: name, [HOSTNAME_LABEL]: host, [ZONE_LABEL]: zone, ...more.labels };
    const status = { allocatable: { cpu: "4", memory: "8Gi", pods: "30", ...more.allocatable } };
    return object("v1", "Node", host, { spec: { taints: taints.map(parseTaint) }, status }, { labels });
  });
}

/** Someone else's running pod. */
export function neighbour(app: string, nodeName: string, requests: Labels, more: JsonObject = {}): object {
  const spec = { nodeName, containers: [{ name: app, image: app, resources: { requests } }], ...more };
  return object("v1", "Pod", `default/${app}-${nodeName}`, { spec, status: { phase: "Running" } }, { labels: { app } });
}

interface WorkloadOptions {
  kind?: "Deployment" | "StatefulSet" | "Job";
  replicas?: number;
  labels?: Labels;
  resources?: JsonObject;
  /** More of the workload's spec, and of its pods'. */
  spec?: JsonObject;
  pod?: JsonObject;
}

export function workload(name: string, options: WorkloadOptions = {}): JsonObject {
  const { kind = "Deployment", replicas = 1, resources = { requests: { cpu: "500m" } } } = options;
  const labels = { app: name };
  const template = {
    metadata: { labels },
    spec: {
      ...(kind === "Job" && { restartPolicy: "Never" }),
      ...options.pod,
      containers: [{ name, image: name, resources }],
    },
  };
  const counted = kind === "Job" ? options.spec : { replicas, ...options.spec, selector: { matchLabels: labels } };
  return {
    apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
    kind,
    metadata: { name, ...(options.labels && { labels: options.labels }) },
    spec: { ...counted, template },
  };
}

export function manifestFile(name: string, manifest: JsonObject, whyIgnored?: string): LessonFile {
  return { name, text: printYaml(manifest), ignored: whyIgnored ? [{ under: [], why: whyIgnored }] : undefined };
}

/** The named fields of a map in a file, as an owner copies them into its pods. */
export function copied(read: Read, file: string, at: Path, names: string[]): JsonObject {
  const fields = names.map((name) => [name, read(file, ...at, name)] as const);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** An `affinity` for one pod of an app to a node. */
export function antiAffinityRule(app: string, strength: "required" | "preferred"): JsonObject {
  const term = { topologyKey: HOSTNAME_LABEL, labelSelector: { matchLabels: { app } } };
  const rule = strength === "required" ? term : { weight: 100, podAffinityTerm: term };
  return { podAntiAffinity: { [`${strength}DuringSchedulingIgnoredDuringExecution`]: [rule] } };
}
