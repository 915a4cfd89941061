import { isRecord, type JsonObject, recordOf } from "@/lib/base/json-tree";
import { kindKey } from "../kinds";
import { placementField } from "./placement-fields";
import { chartValues, mapFields, placementWithOutline, reduceText } from "./placement-values";

type Keep = (value: unknown) => unknown;

/** The part of an OpenAPI schema that says which fields exist. */
export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
  /** Without the fields that the API server fills in. */
  required?: string[];
  "x-kubernetes-preserve-unknown-fields"?: boolean;
}

export interface DefinitionSpec {
  group?: string;
  scope?: string;
  names?: { kind?: string; plural?: string };
  versions?: { name: string; served?: boolean; storage?: boolean; schema?: { openAPIV3Schema?: Schema } }[];
}

const scalar: Keep = (value) => (typeof value === "object" ? undefined : value);
const only =
  (shape: Record<string, Keep>): ((value: unknown) => JsonObject | undefined) =>
  (value) =>
    isRecord(value) ? mapFields(shape, (_, key) => shape[key]?.(value[key])) : undefined;
const each =
  (keep: Keep): Keep =>
  (value) =>
    Array.isArray(value) ? value.map((item) => keep(item) ?? {}) : undefined;

/** Keeps only how many there are, which is all that appending needs. */
const positions = each(only({}));
const reference = only({ apiVersion: scalar, kind: scalar, name: scalar });
const valuesText: Keep = (value) => (typeof value === "string" ? reduceText(value, chartValues) : undefined);

const helmParameter: Keep = (value) => {
  const path = isRecord(value) ? String(value.name).split(/[.[]/) : [];
  const places = path.some((key) => /^(tolerations|nodeSelector|.*ffinity)$/.test(placementField(key)?.field ?? ""));
  return places ? only({ name: scalar })(value) : {};
};

const argoSource = (values: Keep): Keep =>
  only({
    chart: scalar,
    path: scalar,
    targetRevision: scalar,
    helm: only({ releaseName: scalar, valuesObject: values, values: valuesText, parameters: each(helmParameter) }),
    kustomize: only({ patches: positions }),
    plugin: only({}),
  });

const applicationSpec = only({
  source: argoSource(chartValues),
  // A patch inside a list must know which parents exist.
  sources: each(argoSource(placementWithOutline)),
  sourceHydrator: only({ drySource: argoSource(chartValues) }),
  syncPolicy: only({ automated: only({ enabled: scalar, selfHeal: scalar }) }),
});

const applicationStatus = only({ sourceType: scalar, sourceTypes: each(scalar) });

/** Deployment tools hold other programs' settings, passwords among them, so each has its own allow-list. */
const MANAGERS: Record<string, (spec: unknown) => JsonObject | undefined> = {
  "HelmRelease.helm.toolkit.fluxcd.io": only({
    chart: only({ spec: only({ chart: scalar }) }),
    values: chartValues,
    valuesFrom: each(only({ targetPath: scalar })),
    suspend: scalar,
  }),
  "Kustomization.kustomize.toolkit.fluxcd.io": only({
    path: scalar,
    sourceRef: reference,
    patches: positions,
    suspend: scalar,
  }),
  "ApplicationSet.argoproj.io": only({ template: only({ spec: applicationSpec }) }),
  "HelmChart.helm.cattle.io": only({ targetNamespace: scalar, valuesContent: valuesText }),
  "HelmChartConfig.helm.cattle.io": only({ valuesContent: valuesText }),
};

/** What bears on placement in a custom resource of any kind. */
export function slimCustomResource(raw: JsonObject): { spec?: JsonObject; status?: JsonObject } {
  const kind = kindKey({ apiVersion: String(raw.apiVersion), kind: String(raw.kind) });
  if (kind === "Application.argoproj.io")
    return { spec: applicationSpec(raw.spec), status: applicationStatus(raw.status) };
  if (Object.hasOwn(MANAGERS, kind)) return { spec: MANAGERS[kind]?.(raw.spec) };
  const spec = placementWithOutline(raw.spec);
  return spec ? { spec: { ...spec, ...only({ workloadRef: reference })(raw.spec) } } : {};
}

function slimSchema(raw: unknown): unknown {
  if (!isRecord(raw)) return scalar(raw);
  const properties = recordOf(raw.properties);
  const mustBeGiven = (name: string): boolean => !("default" in recordOf(properties[name]));
  return only({
    type: scalar,
    properties: (value) => (isRecord(value) ? mapFields(value, slimSchema) : undefined),
    items: slimSchema,
    additionalProperties: slimSchema,
    required: (value) => (Array.isArray(value) ? value.map(String).filter(mustBeGiven) : undefined),
    "x-kubernetes-preserve-unknown-fields": scalar,
  })(raw);
}

const rootSchema = only({
  type: scalar,
  properties: only({ spec: slimSchema }),
  "x-kubernetes-preserve-unknown-fields": scalar,
});

/** A CustomResourceDefinition's names and the schema of its `spec`, without descriptions or defaults. */
export function slimDefinition(raw: JsonObject): { spec?: JsonObject } {
  const version = only({
    name: scalar,
    served: scalar,
    storage: scalar,
    schema: only({ openAPIV3Schema: rootSchema }),
  });
  const names = only({ kind: scalar, plural: scalar });
  return { spec: only({ group: scalar, scope: scalar, names, versions: each(version) })(raw.spec) };
}
