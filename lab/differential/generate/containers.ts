import type { ContainerPort } from "@/lib/k8s/types/pod";
import type { Random } from "./random";
import { type Draw, GPU, HUGE_PAGES, RUNTIME_CLASS } from "./vocabulary";

interface Container {
  name: string;
  image: string;
  restartPolicy?: string;
  resources: object;
  ports?: ContainerPort[];
}

export interface Containers {
  containers: Container[];
  initContainers: Container[];
  hostNetwork: boolean;
  runtimeClassName?: string;
  resources?: object;
}

const IMAGE = "pause";
const CPUS = ["0", "100u", "100m", "250m", "0.5", "500m", "1", "1", "1920m", "2", "3"];
const MEMORIES = ["0", "400m", "128Mi", "512Mi", "1e9", "1Gi", "1Gi", "1.5Gi", "2Gi", "4G"];
const HOST_PORTS = [80, 443, 9100];

function resources(random: Random): object {
  const amounts = {
    cpu: random.perhaps(0.7, CPUS),
    memory: random.perhaps(0.6, MEMORIES),
    "ephemeral-storage": random.perhaps(0.1, ["1Gi", "10Gi", "15G"]),
  };
  // These cannot be overcommitted, and so must be limits. Huge pages need a CPU or memory amount beside them.
  const exact = {
    [GPU]: random.perhaps(0.1, ["0", "1", "1", "2"]),
    [HUGE_PAGES]: amounts.cpu && random.perhaps(0.07, ["2Mi", "4Mi", "32Mi"]),
  };
  return random.chance(0.15) ? { limits: { ...amounts, ...exact } } : { requests: amounts, limits: exact };
}

/** A pod's own amounts may not be below its containers' total, so those are kept small. */
function podLevel(random: Random): Pick<Containers, "resources"> {
  const amounts = { cpu: random.perhaps(0.8, ["500m", "1", "3"]), memory: random.perhaps(0.6, ["1Gi", "3Gi"]) };
  return { resources: random.chance(0.7) ? { requests: amounts } : { limits: amounts } };
}

function port(random: Random, number: number, hostNetwork: boolean): ContainerPort {
  return {
    containerPort: number,
    hostPort: hostNetwork ? undefined : random.perhaps(0.9, [number]),
    protocol: random.perhaps(0.3, ["TCP", "UDP", "SCTP"]),
    hostIP: random.perhaps(0.4, ["0.0.0.0", "10.0.0.1", "10.0.0.2", "::"]),
  };
}

/** A pod's containers and sidecars, with what they request and the ports that they open. */
export function containers({ random, minor }: Draw): Containers {
  const hostNetwork = random.chance(0.1);
  const hasPodLevel = minor >= 34 && random.chance(0.12);
  const unusedPorts = random.chance(0.45) ? random.sample(HOST_PORTS, 1, 3) : [];
  const small = (): object => ({
    requests: { cpu: random.perhaps(0.5, ["100m"]), memory: random.perhaps(0.5, ["64Mi"]) },
  });
  const container = (name: string): Container => ({
    name,
    image: IMAGE,
    resources: hasPodLevel ? small() : resources(random),
    ports: unusedPorts.splice(0, random.pick([0, 1, 1, 2])).map((number) => port(random, number, hostNetwork)),
  });
  const init = (index: number): Container => ({
    ...container(`init-${index}`),
    restartPolicy: random.perhaps(0.5, ["Always"]),
  });
  return {
    initContainers: random.times(0, random.pick([0, 0, 1, 3]), init),
    containers: random.times(1, random.pick([1, 1, 2]), (index) => container(`main-${index}`)),
    hostNetwork,
    runtimeClassName: random.perhaps(0.08, [RUNTIME_CLASS]),
    ...(hasPodLevel && podLevel(random)),
  };
}

/** The status of a pod in the middle of a resize: what it holds differs from what its spec asks. */
export function resizeStatus(random: Random, spec: Containers): object {
  const held = (): object => ({ cpu: random.pick(CPUS), memory: random.perhaps(0.5, MEMORIES) });
  const status = ({ name }: Container): object => ({
    name,
    image: IMAGE,
    imageID: "",
    ready: true,
    restartCount: 0,
    resources: random.maybe(0.85, () => ({ requests: held() })),
    allocatedResources: random.maybe(0.6, held),
  });
  const reason = random.perhaps(0.5, ["Infeasible", "Deferred"]);
  return {
    containerStatuses: spec.containers.map(status),
    initContainerStatuses: spec.initContainers.map(status),
    conditions: reason && [{ type: "PodResizePending", status: "True", reason }],
  };
}
