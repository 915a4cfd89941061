import { isRecord, type JsonObject, nest, type Path, valueAt } from "@/lib/base/json-tree";
import { namespaceOf } from "@/lib/k8s/kinds";
import { applyJsonPatch, jsonPointer } from "@/lib/k8s/patch";
import type { LabelSelector } from "@/lib/k8s/types/meta";
import type { Toleration } from "@/lib/k8s/types/pod";
import { printYaml } from "@/lib/k8s/yaml";
import { changedFields, type PlacementChange } from "../plan/placement";
import type { EditPlan } from "../plan/plan";
import { type Action, kubectl, type Step, withUndo } from "../plan/steps";
import { type FixTarget, targetOf } from "../plan/target";
import { sameToleration } from "./layout/rank";
import type { Ownership } from "./ownership";

interface Addition {
  op: "add";
  path: string;
  value: unknown;
}

const FIRST_BUILT_IN = 34;
const FIRST_STABLE = 36;
const SETTABLE = ["tolerations", "nodeSelector", "affinity", "topologySpreadConstraints"];
const PER_POD_LABEL = /hash$|index$|pod-name$|uid$|generation$/;

/** Undefined unless the change only sets placement fields. A pod has default tolerations by now, so new ones are appended. */
function additionsFor(change: PlacementChange): Addition[] | undefined {
  const fields = changedFields(change);
  if (!fields.every(({ name }) => SETTABLE.includes(name))) return undefined;
  const add = (path: Path, value: unknown): Addition => ({ op: "add", path: jsonPointer(path), value });
  return fields.flatMap(({ name, path, before, after }) => {
    if (name !== "tolerations") return add(path, after ?? (Array.isArray(before) ? [] : {}));
    const [old = [], next = []] = [before, after] as (Toleration[] | undefined)[];
    return next
      .filter((item) => !old.some((each) => sameToleration(each, item)))
      .map((item) => add([...path, "-"], item));
  });
}

/** CEL wants one type in a map or list, which `dyn` gives. */
function cel(value: unknown): string {
  const parts = (values: unknown[]): string[] =>
    values.map((each) => (values.every((one) => typeof one === "string") ? cel(each) : `dyn(${cel(each)})`));
  if (Array.isArray(value)) return `[${parts(value).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  const values = parts(entries.map(([, inner]) => inner));
  return `{${entries.map(([key], index) => `${JSON.stringify(key)}: ${values[index]}`).join(", ")}}`;
}

interface Scope {
  name: string;
  namespace: string;
  selector: LabelSelector;
}

function builtInPolicy({ name, namespace, selector }: Scope, additions: Addition[], minor: number): JsonObject[] {
  const apiVersion = `admissionregistration.k8s.io/${minor >= FIRST_STABLE ? "v1" : "v1beta1"}`;
  const patches = additions.map(
    ({ path, value }) => `  JSONPatch{op: "add", path: ${cel(path)}, value: ${cel(value)}}`,
  );
  const spec = {
    matchConstraints: {
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      objectSelector: selector,
      resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
    },
    failurePolicy: "Ignore",
    reinvocationPolicy: "Never",
    mutations: [{ patchType: "JSONPatch", jsonPatch: { expression: `[\n${patches.join(",\n")}\n]\n` } }],
  };
  return [
    { apiVersion, kind: "MutatingAdmissionPolicy", metadata: { name }, spec },
    { apiVersion, kind: "MutatingAdmissionPolicyBinding", metadata: { name }, spec: { policyName: name } },
  ];
}

function kyvernoPolicy({ name, namespace, selector }: Scope, additions: Addition[]): JsonObject[] {
  const match = { any: [{ resources: { kinds: ["Pod"], namespaces: [namespace], operations: ["CREATE"], selector } }] };
  // Without this annotation Kyverno would also change the workload, which its owner undoes.
  const metadata = { name, annotations: { "pod-policies.kyverno.io/autogen-controllers": "none" } };
  const rules = [{ name: "place", match, mutate: { patchesJson6902: printYaml(additions) } }];
  return [{ apiVersion: "kyverno.io/v1", kind: "ClusterPolicy", metadata, spec: { background: false, rules } }];
}

function scopeOf({ subject: { pod, workload } }: Ownership): Scope | undefined {
  const selected = workload && valueAt(workload.spec, ["selector", "matchLabels"]);
  const labels = Object.entries((isRecord(selected) ? selected : pod.metadata.labels) ?? {}).filter(
    ([key]) => !PER_POD_LABEL.test(key),
  );
  const namespace = namespaceOf(pod);
  const name = `place-${namespace}-${(workload ?? pod).metadata.name}`;
  return labels.length > 0
    ? { name, namespace, selector: { matchLabels: Object.fromEntries(labels) as Record<string, string> } }
    : undefined;
}

function requirement(minor: number): string {
  if (minor < FIRST_BUILT_IN) return "It needs Kyverno, whose webhook must be up whenever these pods are created.";
  if (minor >= FIRST_STABLE) return "It is built into Kubernetes, and takes cluster-wide rights to create.";
  return "In this Kubernetes version it needs the feature gate `MutatingAdmissionPolicy` and the API `admissionregistration.k8s.io/v1beta1`, which most providers leave off. The Kyverno form needs only Kyverno.";
}

/** A restart is an annotation on the template, so taking that away restarts the pods once more. */
function restarts(object: FixTarget): { steps: Step[]; undo: Step[] } {
  // An API server loads policies once a second.
  const loaded: Action = { type: "sleep", seconds: 5 };
  const patch = nest(["spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"], null);
  return {
    steps: [loaded, kubectl("rollout restart", object)],
    undo: [loaded, { type: "patch", object, patchType: "merge", patch }],
  };
}

/** Mutates the pods as they are created. Their owner's template does not change, so the owner undoes nothing. */
export function admissionPolicyPlan(ownership: Ownership, change: PlacementChange): EditPlan | undefined {
  const [additions, scope] = [additionsFor(change), scopeOf(ownership)];
  const { workload } = ownership.subject;
  // A DaemonSet's controller picks the nodes from the template, before admission.
  if (!additions?.length || !scope || workload?.kind === "DaemonSet") return undefined;
  const { minor } = ownership.cluster.version;
  const kyverno: Action = { type: "apply", manifests: kyvernoPolicy(scope, additions) };
  const isBuiltIn = minor >= FIRST_BUILT_IN;
  const apply = isBuiltIn ? { ...kyverno, manifests: builtInPolicy(scope, additions, minor) } : kyverno;
  const kind = isBuiltIn ? "MutatingAdmissionPolicy" : "ClusterPolicy";
  const resource = isBuiltIn ? `${kind},${kind}Binding`.toLowerCase() : "clusterpolicy.kyverno.io";
  const target = { kind, name: scope.name, resource };
  const canRestart = workload?.kind === "Deployment" || workload?.kind === "StatefulSet";
  const restart = canRestart ? restarts(targetOf(workload)) : undefined;
  const { template } = change.before;
  const admitted = { ...template, spec: { ...template.spec, tolerations: template.spec.tolerations ?? [] } };
  return {
    format: "command",
    target,
    paths: changedFields(change).map(({ name }) => `spec.${name}`),
    steps: [withUndo(apply, kubectl("delete", target), ...(restart?.undo ?? [])), ...(restart?.steps ?? [])],
    alternatives: isBuiltIn ? [{ label: "Kyverno", language: "yaml", action: kyverno }] : undefined,
    notes: [
      "An admission policy changes each new pod, so no owner undoes it. Its cost: pods no longer match their template, which surprises the next reader, and they revert unnoticed if the policy fails or their labels change.",
      requirement(minor),
    ],
    produces: { ...change.before, template: applyJsonPatch(admitted, additions) },
  };
}
