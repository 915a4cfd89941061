import { maxBy, sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { workloadOf } from "@/lib/cluster/ownership";
import { injectorOf, LIMIT_RANGER } from "@/lib/k8s/injectors";
import { namespaceOf } from "@/lib/k8s/kinds";
import { amountOf } from "@/lib/k8s/quantity";
import { allContainers, isPodLevelResource, isSidecar } from "@/lib/k8s/requests";
import type { Container, Pod, PodSpec } from "@/lib/k8s/types/pod";
import { templateOf } from "@/lib/k8s/workloads";
import { isInjected, rangeDefaulting, rewriterOf } from "./admitted";
import type { RequestPart } from "./cause";

/** The LimitRange admission plugin notes on the pod what it filled in. */
function wasFilledIn({ metadata }: Pod, container: string, resource: string): boolean {
  const notes = metadata.annotations?.[LIMIT_RANGER]?.split("; ") ?? [];
  return notes.some(
    (note) => note.includes(resource) && /request for (?:init )?container (\S+)$/.exec(note)?.[1] === container,
  );
}

function defaultBehind(cluster: Cluster, pod: Pod, { name }: Container, resource: string): RequestPart["defaulted"] {
  const workload = workloadOf(cluster, pod);
  const written = workload && allContainers(templateOf(workload).spec).find((container) => container.name === name);
  if (written?.resources?.requests?.[resource] !== undefined) return undefined;
  if (written?.resources?.limits?.[resource] !== undefined) return { from: "limit" };
  if (!written && !wasFilledIn(pod, name, resource)) return undefined;
  const range = rangeDefaulting(cluster, namespaceOf(pod), resource);
  return range && { from: "limit-range", name: range.metadata.name };
}

function injectionOf(cluster: Cluster, pod: Pod, { name }: Container, resource: string): RequestPart["injected"] {
  if (!isInjected(cluster, pod, name)) return undefined;
  const injector = injectorOf(name);
  return { by: injector?.name, annotation: injector?.annotations[resource] };
}

/** The containers that run together when the pod needs the most: its usual ones, or an init container's turn. */
function peak(spec: PodSpec, amount: (container: Container) => number): Container[] {
  const init = spec.initContainers ?? [];
  const turns = init.flatMap((container, index) =>
    isSidecar(container) ? [] : [[container, ...init.slice(0, index).filter(isSidecar)]],
  );
  const usual = [...spec.containers, ...init.filter(isSidecar)];
  return maxBy([usual, ...turns], (containers) => sumBy(containers, amount)) ?? usual;
}

/** The terms that add up to the pod's request for one resource, largest first. */
export function requestParts(cluster: Cluster, pod: Pod, resource: string): RequestPart[] {
  const { spec } = pod;
  const amount = ({ resources }: Pick<Container, "resources">): number =>
    amountOf(resource, resources?.requests?.[resource]);
  const partOf = (container: Container): RequestPart => {
    const rewritten = rewriterOf(cluster, pod, container, resource);
    return {
      source: spec.containers.includes(container) ? "container" : isSidecar(container) ? "sidecar" : "init",
      name: container.name,
      amount: amount(container),
      quantity: container.resources?.requests?.[resource],
      defaulted: rewritten ? undefined : defaultBehind(cluster, pod, container, resource),
      injected: injectionOf(cluster, pod, container, resource),
      rewritten,
    };
  };
  const isPodLevel = cluster.features.PodLevelResources && isPodLevelResource(resource) && amount(spec) > 0;
  const parts: RequestPart[] = [
    ...(isPodLevel
      ? [{ source: "pod" as const, amount: amount(spec), quantity: spec.resources?.requests?.[resource] }]
      : peak(spec, amount).map(partOf)),
    {
      source: "overhead",
      name: spec.runtimeClassName,
      amount: amountOf(resource, spec.overhead?.[resource]),
      quantity: spec.overhead?.[resource],
    },
  ];
  return parts.filter((part) => part.amount > 0).sort((a, b) => b.amount - a.amount);
}

/** No container is asked to do with less. */
const LEAST = new Map([
  ["cpu", 50],
  ["memory", 64 * 2 ** 20],
  ["ephemeral-storage", 256 * 2 ** 20],
]);
const LEAST_SHARE = 0.1;

/** The least that a request which nobody chose may be lowered to. A LimitRange's default says nothing of the program. */
export function floorOf(resource: string, amount: number, isRangeDefault: boolean): number {
  const share = isRangeDefault ? 0 : LEAST_SHARE * amount;
  return Math.min(amount, Math.max(LEAST.get(resource) ?? amount, share));
}

/** Only another object's owner can change this part. */
export function isImposed({ source, injected, rewritten }: RequestPart): boolean {
  return injected ? !injected.annotation : source === "overhead" || rewritten !== undefined;
}

/** The largest part that admission filled in or that only an init container needs, if such parts can give up enough. */
export function unchosenPart(
  resource: string,
  parts: RequestPart[],
  shortfall: number,
  isTooBig: boolean,
): RequestPart | undefined {
  // What the workload cannot override is the cause only if it is the largest part. Full nodes are no fault of an
  // overhead or of a measured request.
  const unchosen = parts.filter((part, index) =>
    isImposed(part)
      ? index === 0 && (isTooBig || part.injected)
      : part.injected || part.defaulted || part.source === "init",
  );
  const spare = ({ amount, defaulted }: RequestPart): number =>
    amount - floorOf(resource, amount, defaulted?.from === "limit-range");
  return sumBy(unchosen, spare) >= shortfall ? unchosen[0] : undefined;
}
