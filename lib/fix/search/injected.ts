import type { Cluster } from "@/lib/cluster/cluster";
import { originOf, rewriterOf } from "@/lib/diagnose/admitted";
import { injectorOf } from "@/lib/k8s/injectors";
import { isQuantity } from "@/lib/k8s/quantity";
import { allContainers } from "@/lib/k8s/requests";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Container, Pod, PodSpec, PodTemplate } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { mapContainers, unlessEmpty, withResource } from "../plan/spec-edits";

/** An injected container, as the template's annotations tell its injector to size it. */
function sized(container: Container, annotations: Labels = {}): Container {
  return Object.entries(injectorOf(container.name)?.annotations ?? {}).reduce((edited, [resource, key]) => {
    const quantity = annotations[key];
    return quantity && isQuantity(quantity) ? withResource(edited, "requests", resource, quantity) : edited;
  }, container);
}

/** Requests that a webhook set in an earlier pod outrank whatever the template says. */
function withRewritten(cluster: Cluster, pod: Pod, spec: PodSpec): PodSpec {
  let edited = spec;
  for (const old of allContainers(pod.spec)) {
    for (const [resource, quantity] of Object.entries(old.resources?.requests ?? {})) {
      if (!rewriterOf(cluster, pod, old, resource)) continue;
      const limit = old.resources?.limits?.[resource];
      edited = mapContainers(edited, (container) => {
        if (container.name !== old.name) return container;
        const requesting = withResource(container, "requests", resource, quantity);
        return limit ? withResource(requesting, "limits", resource, limit) : requesting;
      });
    }
  }
  return edited;
}

/** A template with what admission webhooks did to an earlier pod, and will do again: sidecars, selectors and requests. */
export function withInjected(cluster: Cluster, pod: Pod, workload: Workload, template: PodTemplate): PodSpec {
  const [{ metadata }, spec] = [template, withRewritten(cluster, pod, template.spec)];
  const origin = originOf(cluster, pod, workload);
  const known = [...allContainers(origin ?? spec), ...allContainers(spec)].map(({ name }) => name);
  const added = (containers: Container[] = []): Container[] =>
    containers.filter(({ name }) => !known.includes(name)).map((container) => sized(container, metadata?.annotations));
  // A RuntimeClass's selector is added by `admit`, and goes if the class does.
  const byClass = cluster.get("RuntimeClass", pod.spec.runtimeClassName ?? "")?.scheduling?.nodeSelector;
  const selectors = Object.entries(pod.spec.nodeSelector ?? {}).filter(
    ([key]) => origin && !Object.hasOwn({ ...origin.nodeSelector, ...byClass }, key),
  );
  if (added(allContainers(pod.spec)).length === 0 && selectors.length === 0) return spec;
  return {
    ...spec,
    containers: [...spec.containers, ...added(pod.spec.containers)],
    initContainers: unlessEmpty([...added(pod.spec.initContainers), ...(spec.initContainers ?? [])]),
    nodeSelector: unlessEmpty({ ...spec.nodeSelector, ...Object.fromEntries(selectors) }),
  };
}
