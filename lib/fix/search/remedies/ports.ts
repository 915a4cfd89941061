import { balancedService } from "@/lib/diagnose/detectors/ports";
import type { HostPort } from "@/lib/k8s/host-ports";
import { allContainers } from "@/lib/k8s/requests";
import type { ContainerPort, PodSpec } from "@/lib/k8s/types/pod";
import { mapContainers, withSpec } from "../../plan/spec-edits";
import { COST } from "../costs";
import type { Obstacle, Remedy, WorkloadEdit } from "../remedy";

const LAST_PORT = 65_535;
/** The kubelet, kube-proxy and the control plane listen on these without declaring them. */
const NODE_PORTS = { first: 10_248, last: 10_259 };

function changePort(spec: PodSpec, taken: HostPort, change: (port: ContainerPort) => ContainerPort): PodSpec {
  const isTaken = ({ hostPort, containerPort, protocol }: ContainerPort): boolean =>
    (hostPort || (spec.hostNetwork && containerPort)) === taken.port && (protocol || "TCP") === taken.protocol;
  return mapContainers(spec, (container) =>
    container.ports?.some(isTaken)
      ? { ...container, ports: container.ports.map((port) => (isTaken(port) ? change(port) : port)) }
      : container,
  );
}

function nextFreePort({ cluster, pod }: Obstacle, after: number): number {
  const used = new Set(cluster.nodes.flatMap((node) => node.ports.map(({ port }) => port.port)));
  for (const { ports = [] } of allContainers(pod.spec)) {
    for (const { containerPort, hostPort = containerPort } of ports) used.add(containerPort).add(hostPort);
  }
  let port = after;
  do port = port === LAST_PORT ? 1024 : port + 1;
  while (used.has(port) || (port >= NODE_PORTS.first && port <= NODE_PORTS.last));
  return port;
}

function move(taken: HostPort, obstacle: Obstacle): WorkloadEdit {
  const { placement } = obstacle;
  const { spec } = placement.template;
  const free = nextFreePort(obstacle, taken.port);
  const moved = (port: ContainerPort): ContainerPort =>
    spec.hostNetwork ? { ...port, containerPort: free, hostPort: port.hostPort && free } : { ...port, hostPort: free };
  return {
    id: `port ${taken.port}/${taken.protocol}`,
    title: `Use host port ${free} instead of ${taken.port}`,
    cost: COST.movePort,
    after: withSpec(placement, changePort(spec, taken, moved)),
    alsoNeeds: spec.hostNetwork
      ? `Set the program in container ${taken.container} to listen on ${free}, and change probes, Services and scrape settings that name ${taken.port}. podfit does not read arguments or configuration.`
      : `Whatever connects to port ${taken.port} of the node must use ${free}.`,
  };
}

function unpublish(taken: HostPort, { placement }: Obstacle): WorkloadEdit {
  const spec = changePort(placement.template.spec, taken, ({ hostPort: _port, hostIP: _address, ...rest }) => rest);
  return {
    id: `unpublish ${taken.port}/${taken.protocol}`,
    title: `Stop taking host port ${taken.port}`,
    cost: COST.dropRule,
    after: withSpec(placement, spec),
    weakens: `The pod can no longer be reached on port ${taken.port} of its node.`,
    alsoNeeds: "Clients must reach it through a Service.",
  };
}

/** On the host network the program opens the port whatever is declared, so the only fix is another port. */
export const freePort: Remedy = (reason, obstacle) => {
  if (reason.code !== "port-taken" || balancedService(obstacle.pod)) return [];
  const heldByOthers = reason.holders.some((holder) => !obstacle.ownPods.includes(holder));
  return [
    ...(heldByOthers ? [move(reason.port, obstacle)] : []),
    ...(obstacle.pod.spec.hostNetwork ? [] : [unpublish(reason.port, obstacle)]),
  ];
};
