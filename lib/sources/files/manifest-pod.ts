import { isKind } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Container, Pod } from "@/lib/k8s/types/pod";

function defaulted(container: Container, hostNetwork: boolean | undefined): Container {
  const { resources, ports } = container;
  return {
    ...container,
    ...(resources?.limits && { resources: { ...resources, requests: { ...resources.limits, ...resources.requests } } }),
    ...(hostNetwork &&
      ports && { ports: ports.map((port) => ({ ...port, hostPort: port.hostPort || port.containerPort })) }),
  };
}

/** A pod that no server has seen lacks the two defaults that change what it needs of a node. */
export function withApiDefaults(object: KubeObject): KubeObject {
  if (object.metadata.uid || !isKind(object, "Pod")) return object;
  const { containers, initContainers, hostNetwork } = object.spec;
  const fill = (list: Container[]): Container[] => list.map((container) => defaulted(container, hostNetwork));
  const filled = { containers: fill(containers), ...(initContainers && { initContainers: fill(initContainers) }) };
  const pod: Pod = { ...object, spec: { ...object.spec, ...filled } };
  return pod;
}
