import { sumBy } from "@/lib/base/collections";
import type { Features } from "./features";
import { thousandths, toAmount } from "./quantity";
import type { ResourceList } from "./types/meta";
import type { Container, ContainerStatus, Pod, PodSpec } from "./types/pod";

/** Millicores for cpu, and whole units or bytes for the rest. */
export type Amounts = ReadonlyMap<string, number>;
type Exact = Map<string, bigint>;
type SizeOf = (container: Container) => Exact;

export function isSidecar(initContainer: Container): boolean {
  return initContainer.restartPolicy === "Always";
}

export function allContainers(spec: PodSpec): Container[] {
  return [...(spec.initContainers ?? []), ...spec.containers];
}

export function isPodLevelResource(resource: string): boolean {
  return resource === "cpu" || resource === "memory" || resource.startsWith("hugepages-");
}

/** A resource that a device plugin or an administrator adds, such as `nvidia.com/gpu`. */
export function isExtendedResourceName(resource: string): boolean {
  return resource.includes("/") && !resource.includes("kubernetes.io/");
}

function exact(list: ResourceList = {}): Exact {
  return new Map(Object.entries(list).map(([resource, quantity]) => [resource, thousandths(quantity)]));
}

function add(total: Exact, more: Exact): Exact {
  for (const [resource, size] of more) total.set(resource, (total.get(resource) ?? 0n) + size);
  return total;
}

function raise(total: Exact, floor: Exact): Exact {
  for (const [resource, size] of floor) if (size >= (total.get(resource) ?? 0n)) total.set(resource, size);
  return total;
}

/** Containers and sidecars run together. A plain init container runs beside only the sidecars listed before it. */
function acrossContainers(spec: PodSpec, sizeOf: SizeOf): Exact {
  const sidecars: Exact = new Map();
  const initPeak: Exact = new Map();
  for (const container of spec.initContainers ?? []) {
    if (isSidecar(container)) add(sidecars, sizeOf(container));
    else raise(initPeak, add(sizeOf(container), sidecars));
  }
  return raise(spec.containers.map(sizeOf).reduce(add, sidecars), initPeak);
}

function withPodLevel(total: Exact, podLevel: Exact): Exact {
  for (const [resource, size] of podLevel) if (isPodLevelResource(resource)) total.set(resource, size);
  return total;
}

function rounded(total: Exact): Amounts {
  return new Map([...total].map(([resource, size]) => [resource, toAmount(resource, size)]));
}

function resizeStatuses({ status }: Pod): ContainerStatus[] {
  if (!status?.containerStatuses && !status?.initContainerStatuses) return [];
  return [...(status.containerStatuses ?? []), ...(status.initContainerStatuses ?? [])].filter((s) => s.resources);
}

function resizeIsInfeasible({ status }: Pod): boolean {
  const pending = status?.conditions?.find(({ type }) => type === "PodResizePending");
  return (pending?.reason ?? status?.resize) === "Infeasible";
}

/** During a resize the larger amount is held, unless the node can never grant what the spec wants. */
function heldInResize(pod: Pod, wanted: Exact, actual: Exact, allocated: Exact): Exact {
  const held = raise(actual, allocated);
  return resizeIsInfeasible(pod) ? held : raise(held, wanted);
}

function containerTotal(pod: Pod, features: Features, resizes: ContainerStatus[], floors: Exact): Exact {
  const { spec } = pod;
  const total = (sizeOf: SizeOf): Exact => acrossContainers(spec, (each) => new Map([...floors, ...sizeOf(each)]));
  const wanted: SizeOf = ({ resources }) => exact(resources?.requests);
  if (resizes.length === 0) return total(wanted);
  const inResize =
    (sizeIn: (resize: ContainerStatus, container: Container) => Exact): SizeOf =>
    (container) => {
      const keepsRunning = isSidecar(container) || spec.containers.includes(container);
      const resize = keepsRunning ? resizes.find(({ name }) => name === container.name) : undefined;
      return resize ? sizeIn(resize, container) : wanted(container);
    };
  const actual = ({ resources }: ContainerStatus): Exact => exact(resources?.requests);
  const allocated = ({ allocatedResources }: ContainerStatus): Exact => exact(allocatedResources);
  return features.ResizeComparesPodTotals
    ? heldInResize(pod, total(wanted), total(inResize(actual)), total(inResize(allocated)))
    : total(inResize((resize, container) => heldInResize(pod, wanted(container), actual(resize), allocated(resize))));
}

function podLevelRequests(pod: Pod, features: Features): Exact {
  const { spec, status } = pod;
  const wanted = exact(features.PodLevelResources ? spec.resources?.requests : undefined);
  if (!features.InPlacePodLevelResourcesVerticalScaling || !status?.resources) return wanted;
  const held = heldInResize(pod, wanted, exact(status.resources.requests), exact(status.allocatedResources));
  return new Map([...wanted.keys()].map((resource) => [resource, held.get(resource) ?? 0n]));
}

function computeRequests(pod: Pod, features: Features, floors: Exact = new Map()): Amounts {
  const total = withPodLevel(
    containerTotal(pod, features, resizeStatuses(pod), floors),
    podLevelRequests(pod, features),
  );
  return rounded(add(total, exact(pod.spec.overhead)));
}

type Requests = (pod: Pod, features: Features) => Amounts;

/** Replicas share one containers array, so most pods find their sum already made. */
function sharedByReplicas(compute: Requests): Requests {
  const sums = new WeakMap<Container[], { initContainers?: Container[]; amounts: Amounts }>();
  return (pod, features) => {
    const { containers, initContainers, overhead, resources } = pod.spec;
    if (resources || overhead || resizeStatuses(pod).length > 0) return compute(pod, features);
    const known = sums.get(containers);
    if (known && known.initContainers === initContainers) return known.amounts;
    const amounts = compute(pod, features);
    sums.set(containers, { initContainers, amounts });
    return amounts;
  };
}

/** What the scheduler reserves for a pod. */
export const podRequests = sharedByReplicas(computeRequests);

const SCORE_FLOORS = exact({ cpu: "100m", memory: "200Mi" });

/** A container that names no cpu or memory counts as asking for a little. */
const flooredRequests = sharedByReplicas((pod, features) => computeRequests(pod, features, SCORE_FLOORS));

/** What the pod being scored for free room counts as. That score alone overlooks pod-level requests. */
export function scoredRequests(pod: Pod, features: Features): Amounts {
  return flooredRequests(pod.spec.resources ? { ...pod, spec: { ...pod.spec, resources: undefined } } : pod, features);
}

/** What a pod on a node counts as. If it has pod-level requests, only a resource that it names nowhere is raised. */
export function scoredUsage(pod: Pod, features: Features): Amounts {
  if (!pod.spec.resources || podLevelRequests(pod, features).size === 0) return flooredRequests(pod, features);
  const named = podRequests(pod, features);
  return computeRequests(pod, features, new Map([...SCORE_FLOORS].filter(([resource]) => !named.has(resource))));
}

/** The containers' total alone, without pod-level resources or overhead. */
export function containerRequests(spec: PodSpec): Amounts {
  return rounded(acrossContainers(spec, ({ resources }) => exact(resources?.requests)));
}

/** What a quota counts as the pod's limits. Overhead adds only to limits that are set. */
export function podLimits({ spec }: Pod): Amounts {
  const total = withPodLevel(
    acrossContainers(spec, ({ resources }) => exact(resources?.limits)),
    exact(spec.resources?.limits),
  );
  return rounded(add(total, new Map([...exact(spec.overhead)].filter(([resource]) => total.has(resource)))));
}

export function requestedBy(pods: Iterable<Pod>, resource: string, features: Features): number {
  return sumBy(pods, (pod) => podRequests(pod, features).get(resource) ?? 0);
}
