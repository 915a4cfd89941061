import { isKind } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";

/** A pod that no server has seen lacks the two defaults that change what it needs of a node. */
export function fillApiDefaults(object: KubeObject): void {
  if (object.metadata.uid || !isKind(object, "Pod")) return;
  const { containers, initContainers = [], hostNetwork } = object.spec;
  for (const { resources, ports = [] } of [...containers, ...initContainers]) {
    if (resources?.limits) resources.requests = { ...resources.limits, ...resources.requests };
    if (hostNetwork) for (const port of ports) port.hostPort ||= port.containerPort;
  }
}
