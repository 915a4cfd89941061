import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { ResourceColumn } from "@/lib/cluster/resource-columns";
import { isExtendedResourceName, podRequests } from "@/lib/k8s/requests";
import type { PluginArgs } from "@/lib/k8s/types/scheduler-config";
import type { NodesReason, SchedulerPlugin } from "../../plugin";
import type { FailedStatus, Status } from "../../status";
import { unread } from "../../unknowns";
import { leftToDevices } from "../dynamic-resources/extended-resources";
import { RESOURCE_REASONS, type ResourceReason } from "./reasons";
import { scoreAllocation } from "./scores";

const PODS = ["Pod"];

/** Columns make a sweep of all nodes quicker, but are not worth fetching for a search that ends within this many. */
const FEW_NODES = 24;
/** As many base-3 digits as 16 bits hold. */
const MOST_DIGITS = 10;

interface Need {
  column: ResourceColumn | undefined;
  resource: string;
  slot: number;
  asked: number;
  /** Set once some node has been found short of it. */
  isShort: boolean;
  /** Where this holds, the request is left to DynamicResources. */
  comesFromDevices: ((node: NodeInfo) => boolean) | undefined;
}

interface Shortfall {
  count: number;
  emptiest: NodeInfo | undefined;
  free: number;
}

/** Each resource that the pod asks for must be free, and so must one pod slot. Usage plays no part. */
export const nodeResourcesFit: SchedulerPlugin<"NodeResourcesFit", ResourceReason> = {
  name: "NodeResourcesFit",
  title: "Room",
  reads: ["Pod", "DeviceClass"],
  isLocal: true,
  score: { weight: 1, title: "free room", of: scoreAllocation },
  reasons: RESOURCE_REASONS,
  preFilter(pod, cluster, args) {
    const needs: Need[] = [];
    const need = (asked: number, resource: string): void => {
      if (asked === 0 || isIgnored(resource, args)) return;
      const [slot, comesFromDevices] = [cluster.slotOf(resource), leftToDevices(cluster, pod, resource)];
      needs.push({ resource, slot, asked, isShort: false, column: undefined, comesFromDevices });
    };
    podRequests(pod, cluster.features).forEach(need);
    need(1, "pods");
    const sizeIsFinal = cluster.features.OversizedRequestIsUnresolvable;
    const failures: FailedStatus[] = [];
    let visits = 0;
    let swept: Uint16Array | undefined;

    function failureOn(node: NodeInfo): FailedStatus {
      const short = needs.filter((need) => need.asked > freeOn(node, need));
      for (const need of short) need.isShort = true;
      return {
        phrases: short.map(({ resource }) => (resource === "pods" ? "Too many pods" : `Insufficient ${resource}`)),
        code:
          sizeIsFinal && short.some((need) => isTooSmall(node, need))
            ? "UnschedulableAndUnresolvable"
            : "Unschedulable",
      };
    }

    function filter(node: NodeInfo): Status {
      if (visits < FEW_NODES && !node.isTrial && ++visits === FEW_NODES) swept = sweep(cluster, needs);
      const shortages = swept && !node.isTrial ? (swept[node.index] as number) : shortagesOn(node, needs);
      if (shortages === 0) return "pass";
      failures[shortages] ??= failureOn(node);
      return failures[shortages] as FailedStatus;
    }

    function explain(nodes: NodeInfo[]): NodesReason<ResourceReason>[] {
      const found: NodesReason<ResourceReason>[] = [];
      for (const need of needs) if (need.isShort) found.push(...explainNeed(need, nodes));
      return found;
    }

    const isLocal = needs.every(({ comesFromDevices }) => !comesFromDevices);
    const localKey = (): string => `room ${needs.map(({ resource, asked }) => `${resource}=${asked}`)}`;
    return { filter, explain, localKey: isLocal ? localKey : undefined, unknowns: unread(cluster, PODS) };
  },
};

/** One base-3 digit for each need: enough, full or too small. Nodes that are short of the same things share a status. */
function shortagesOn(node: NodeInfo, needs: readonly Need[]): number {
  let shortages = 0;
  for (const need of needs) {
    shortages *= 3;
    if (need.asked > freeOn(node, need)) shortages += isTooSmall(node, need) ? 2 : 1;
  }
  return shortages;
}

/** `shortagesOn` for every node at once, by node index. Undefined for needs that must be judged node by node. */
function sweep(cluster: Cluster, needs: readonly Need[]): Uint16Array | undefined {
  if (needs.length > MOST_DIGITS || needs.some(({ comesFromDevices }) => comesFromDevices)) return undefined;
  const shortages = new Uint16Array(cluster.nodes.length);
  for (const need of needs) {
    need.column = cluster.resourceColumn(need.resource);
    const { free, allocatable } = need.column;
    const { asked } = need;
    const ifTooSmall = need.resource === "pods" ? 1 : 2;
    for (let index = 0; index < shortages.length; index++) {
      const digit = asked <= (free[index] as number) ? 0 : asked > (allocatable[index] as number) ? ifTooSmall : 1;
      shortages[index] = 3 * (shortages[index] as number) + digit;
    }
  }
  return shortages;
}

function isIgnored(resource: string, { NodeResourcesFit: args }: PluginArgs): boolean {
  if (!args || !isExtendedResourceName(resource)) return false;
  const { ignoredResources = [], ignoredResourceGroups = [] } = args;
  return ignoredResources.includes(resource) || ignoredResourceGroups.some((group) => resource.startsWith(`${group}/`));
}

function freeOn(node: NodeInfo, { slot, column, comesFromDevices }: Need): number {
  if (comesFromDevices?.(node)) return Number.POSITIVE_INFINITY;
  return node.isTrial || !column ? node.freeAt(slot) : (column.free[node.index] ?? 0);
}

function isTooSmall(node: NodeInfo, { resource, slot, column, asked }: Need): boolean {
  return asked > (column ? (column.allocatable[node.index] ?? 0) : node.allocatableAt(slot)) && resource !== "pods";
}

/** Gives one reason for the nodes that are full now, and another for those that could never hold the pod. */
function explainNeed(need: Need, nodes: NodeInfo[]): NodesReason<ResourceReason>[] {
  const full: Shortfall = { count: 0, emptiest: undefined, free: 0 };
  const tooSmall: Shortfall = { count: 0, emptiest: undefined, free: 0 };
  const { asked, column } = need;
  for (const node of nodes) {
    const free = column && !node.isTrial ? (column.free[node.index] as number) : freeOn(node, need);
    if (asked <= free) continue;
    const shortfall = isTooSmall(node, need) ? tooSmall : full;
    if (shortfall.count++ > 0 && free <= shortfall.free) continue;
    shortfall.emptiest = node;
    shortfall.free = free;
  }
  const found: NodesReason<ResourceReason>[] = [];
  for (const { count, emptiest } of [full, tooSmall]) {
    if (!emptiest) continue;
    const isAlike = (node: NodeInfo): boolean =>
      need.asked > freeOn(node, need) && isTooSmall(node, need) === isTooSmall(emptiest, need);
    found.push({ reason: reasonFor(need, emptiest), nodes: count === nodes.length ? nodes : nodes.filter(isAlike) });
  }
  return found;
}

function reasonFor(need: Need, emptiest: NodeInfo): ResourceReason {
  const { resource, asked } = need;
  const allocatable = emptiest.allocatableAt(need.slot);
  if (resource === "pods") return { code: "too-many-pods", pods: emptiest.pods.size, allocatable };
  const free = freeOn(emptiest, need);
  return { code: "insufficient", resource, asked, free, allocatable, tooSmall: isTooSmall(emptiest, need) };
}
