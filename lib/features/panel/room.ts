import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { RequestPart } from "@/lib/diagnose/cause";
import { holdersOf } from "@/lib/diagnose/holders";
import { requestParts } from "@/lib/diagnose/request-parts";
import { isTerminating } from "@/lib/k8s/pods";
import { requestedBy } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import { amount } from "@/lib/k8s/words";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import type { ReasonOf } from "@/lib/scheduler/reasons";
import { type Capped, capped } from "./capped";
import { type HolderView, holderView, MOST_HOLDERS } from "./holders";

export interface RoomBar {
  name: string;
  allocatable: number;
  requested: number;
  words: { free: string; allocatable: string };
}

export interface RoomView {
  asked: number;
  /** The nodes that come closest. */
  bars: RoomBar[];
  /** The terms that add up to the request. */
  parts: { text: string; amount: string }[];
  /** Who holds the room on the closest node, unless the pod would not fit it even empty. */
  held?: { node: string; holders: Capped<HolderView> };
}

const MOST_BARS = 3;

/** Figures that stand side by side must share a unit, so CPU is always in cores. */
export function figureOf(resource: string, value: number): string {
  return resource === "cpu" ? `${value / 1000} CPU` : amount(resource, value);
}

export function roomBar(name: string, resource: string, allocatable: number, requested: number): RoomBar {
  const figure = (value: number): string => figureOf(resource, value);
  const words = {
    free: figure(Math.max(0, allocatable - requested)),
    allocatable: figure(allocatable).replace(" CPU", ""),
  };
  return { name, allocatable, requested, words };
}

function describePart({ source, name = "", defaulted }: RequestPart): string {
  const what = {
    container: `Container ${code(name)}`,
    sidecar: `Sidecar ${code(name)}`,
    init: `Init container ${code(name)}, which needs more than the containers after it`,
    pod: "The pod's own `resources`, which replace its containers' sum",
    overhead: name ? `Overhead of RuntimeClass ${code(name)}` : "Overhead",
  }[source];
  if (!defaulted) return what;
  const origin =
    defaulted.from === "limit" ? "copied from its limit" : `filled in by LimitRange ${code(defaulted.name)}`;
  return `${what}: no request written, so ${origin}`;
}

function isResizing({ status }: Pod): boolean {
  return [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])].some(
    (each) => each.resources,
  );
}

function remarkOn(pods: Pod[]): string {
  if (pods.some(({ spec }) => !spec.nodeName)) return "nominated, not there yet";
  if (pods.some(isResizing)) return "being resized, so the larger size counts";
  if (pods.some(isTerminating)) return "shutting down";
  return pods.length > 1 ? counted(pods.length, "pod") : "";
}

function holdersOn(
  { cluster, pod, nominatedPods }: FilterResult,
  node: NodeInfo,
  resource: string,
): Capped<HolderView> {
  const holders = holdersOf(cluster, [...node.pods, ...(nominatedPods.get(node) ?? [])], pod)
    .map((holder) => ({ holder, held: requestedBy(holder.pods, resource, cluster.features) }))
    .filter(({ held }) => held > 0)
    .sort((a, b) => b.held - a.held);
  return capped(holders, MOST_HOLDERS, ({ holder, held }) => {
    const remark = remarkOn(holder.pods);
    return holderView(holder, `${figureOf(resource, held)}${remark && ` (${remark})`}`);
  });
}

/** The sum behind a shortage. A node that fails for nothing else comes before a roomier one that does. */
export function roomView(filterResult: FilterResult, reason: ReasonOf<"insufficient">, nodes: NodeInfo[]): RoomView {
  const { cluster, pod, nominatedPods } = filterResult;
  const { resource, asked, tooSmall } = reason;
  const closest = nodes
    .filter((node) => node.allocatable(resource) > 0)
    .map((node) => {
      const nominated = requestedBy(nominatedPods.get(node) ?? [], resource, cluster.features);
      const requested = node.requested(resource) + nominated;
      const free = node.allocatable(resource) - requested;
      return { node, requested, free, faults: filterResult.failing(node).length };
    })
    .sort((a, b) =>
      tooSmall ? b.node.allocatable(resource) - a.node.allocatable(resource) : a.faults - b.faults || b.free - a.free,
    )
    .slice(0, tooSmall ? 1 : MOST_BARS);
  const best = tooSmall ? undefined : closest[0]?.node;
  return {
    asked,
    bars: closest.map(({ node, requested }) => roomBar(node.name, resource, node.allocatable(resource), requested)),
    parts: requestParts(cluster, pod, resource).map((part) => ({
      text: describePart(part),
      amount: figureOf(resource, part.amount),
    })),
    held: best && { node: best.name, holders: holdersOn(filterResult, best, resource) },
  };
}
