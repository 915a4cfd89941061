import { isSameJson } from "@/lib/base/json-tree";
import { requiredNodeAffinity } from "@/lib/k8s/selectors";
import { tolerationFor } from "@/lib/k8s/tolerations";
import type { Labels, NodeSelectorTerm, Requirement } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import type { Affinity, Container, PodSpec } from "@/lib/k8s/types/pod";
import type { Placement } from "./placement";

// Each gives a new spec, and leaves the rest of the old one as it is.

export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
export const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
export const TOP_WEIGHT = 100;

export function withSpec(placement: Placement, spec: PodSpec): Placement {
  return { ...placement, template: { ...placement.template, spec } };
}

/** Leaves no `{}` or `[]` behind in a manifest. */
export function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return Object.values(value ?? {}).some((item) => item !== undefined) ? value : undefined;
}

export function withAffinity<Side extends keyof Affinity>(spec: PodSpec, side: Side, rules: Affinity[Side]): PodSpec {
  const merged = unlessEmpty({ ...spec.affinity?.[side], ...rules });
  if (isSameJson(merged, unlessEmpty(spec.affinity?.[side]))) return spec;
  return { ...spec, affinity: unlessEmpty({ ...spec.affinity, [side]: merged }) };
}

/** Whether there was a required pod anti-affinity, and it is now different. */
export function changesAntiAffinity(before: Placement, after: Placement): boolean {
  const [old, next] = [before, after].map(({ template }) => template.spec.affinity?.podAntiAffinity?.[REQUIRED]);
  return Boolean(old) && !isSameJson(old, next);
}

export function preferring(spec: PodSpec, preference: NodeSelectorTerm): PodSpec {
  const preferred = spec.affinity?.nodeAffinity?.[PREFERRED] ?? [];
  if (preferred.some((rule) => isSameJson(rule.preference, preference))) return spec;
  return withAffinity(spec, "nodeAffinity", { [PREFERRED]: [...preferred, { weight: TOP_WEIGHT, preference }] });
}

export function tolerating(spec: PodSpec, taints: readonly Taint[]): PodSpec {
  if (taints.length === 0) return spec;
  return { ...spec, tolerations: [...(spec.tolerations ?? []), ...taints.map(tolerationFor)] };
}

export function selecting(spec: PodSpec, labels: Labels): PodSpec {
  return { ...spec, nodeSelector: { ...spec.nodeSelector, ...labels } };
}

export function withoutSelector(spec: PodSpec, key: string): PodSpec {
  const { [key]: _, ...others } = spec.nodeSelector ?? {};
  return { ...spec, nodeSelector: unlessEmpty(others) };
}

/** Admission refuses a pod whose `priority` or `preemptionPolicy` differs from that of its class. */
export function withPriorityClass(spec: PodSpec, priorityClassName: string): PodSpec {
  const { priority: _, preemptionPolicy: _policy, ...rest } = spec;
  return { ...rest, priorityClassName };
}

export function mapContainers(spec: PodSpec, change: (container: Container) => Container): PodSpec {
  return { ...spec, containers: spec.containers.map(change), initContainers: spec.initContainers?.map(change) };
}

export function withResource(
  container: Container,
  side: "requests" | "limits",
  resource: string,
  quantity: string,
): Container {
  const list = { ...container.resources?.[side], [resource]: quantity };
  return { ...container, resources: { ...container.resources, [side]: list } };
}

/** Affinity terms are alternatives, so a further requirement goes into every one of them. */
export function requiring(spec: PodSpec, requirements: Requirement[]): PodSpec {
  const nodeSelectorTerms = (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [{}]).map((term) => ({
    ...term,
    matchExpressions: [...(term.matchExpressions ?? []), ...requirements],
  }));
  return withAffinity(spec, "nodeAffinity", { [REQUIRED]: { nodeSelectorTerms } });
}
