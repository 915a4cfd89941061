import { sumBy } from "@/lib/base/collections";
import { isSameJson } from "@/lib/base/json-tree";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Features } from "@/lib/k8s/features";
import { reasonsByNode } from "../../explain";
import { rejectAll, type SchedulerPlugin } from "../../plugin";
import { type FailedStatus, type Status, unresolvable } from "../../status";
import type { UnknownReason } from "../../unknowns";
import type { Allocation } from "./allocator";
import { NOT_ON_NODE, whyUnavailable } from "./deallocation";
import { deviceDemandOf } from "./demand";
import { poolsOf } from "./pools";
import { DEVICE_REASONS, type DeviceReason } from "./reasons";
import { scoreFirstAvailable } from "./score";

const CANNOT_ALLOCATE = unresolvable("cannot allocate all claims");
const INVALID_POOLS = unresolvable("invalid resource pools were encountered");
const CANNOT_FIT = unresolvable("cannot fit resource");
const ELSEWHERE = unresolvable(NOT_ON_NODE);
const OPTIONAL_FIELD_HINT =
  ". consider using CEL optional chaining (.? followed by orValue()) or guarding the check with has() for optional fields";

function errorStatus({ reason, device }: Extract<Allocation, { result: "error" }>, features: Features): FailedStatus {
  const { source, error } = reason;
  const text =
    device && features.MessageNamesDeviceInError
      ? `${source} on device ${device}: ${error}${OPTIONAL_FIELD_HINT}`
      : `${source}: ${error}`;
  return { phrases: [`running "DynamicResources" filter plugin: ${text}`], code: "Error" };
}

function keyOf(reason: DeviceReason): string {
  return `${reason.code} ${reason.claim} ${"why" in reason ? `${reason.request} ${reason.why}` : ""}`;
}

function freeDevices(reason: DeviceReason): number {
  if (reason.code !== "devices-unavailable") return 0;
  return sumBy(reason.offered, ({ matches, obstacle }) => Number(matches) * (obstacle ? 0.001 : 1));
}

/** Allocated claims must reach the node. The other claims, and resources that come from devices, must find some there. */
export const dynamicResources: SchedulerPlugin<"DynamicResources", DeviceReason> = {
  name: "DynamicResources",
  title: "Devices",
  reads: ["ResourceClaim", "ResourceSlice", "DeviceClass", "DeviceTaintRule"],
  gate: "DynamicResourceAllocation",
  score: { weight: 2, title: "preferred devices", of: scoreFirstAvailable },
  reasons: DEVICE_REASONS,
  preFilter(pod, cluster) {
    const demand = deviceDemandOf(cluster, pod);
    if (!demand) return undefined;
    const { claims, faults, unknowns, lacksResource, allocationOn, shortagesOn } = demand;
    const everywhere = faults.map(({ reason }) => reason);
    if (faults[0]) return rejectAll(faults[0].text, everywhere);
    const whyUnknown: UnknownReason[] = [];

    function filter(node: NodeInfo): Status {
      if (lacksResource(node)) return CANNOT_FIT;
      const allocation = allocationOn(node);
      if (allocation?.result === "error") return errorStatus(allocation, cluster.features);
      if (allocation?.result === "impossible")
        return poolsOf(cluster, node).some(({ fault }) => fault?.type === "invalid") ? INVALID_POOLS : CANNOT_ALLOCATE;
      if (claims.some((claim) => whyUnavailable(claim, node, cluster.features))) return ELSEWHERE;
      if (allocation?.result !== "unknown") return "pass";
      for (const reason of allocation.reasons) {
        if (!whyUnknown.some((known) => isSameJson(known, reason))) whyUnknown.push(reason);
      }
      return "unknown";
    }

    function reasonsOn(node: NodeInfo): DeviceReason[] {
      const allocation = allocationOn(node);
      if (allocation?.result === "error") return [allocation.reason];
      const shortages = allocation?.result === "impossible" ? shortagesOn(node) : [];
      return [...claims.flatMap((claim) => whyUnavailable(claim, node, cluster.features) ?? []), ...shortages];
    }

    return {
      unknowns,
      whyUnknown,
      mayAbort: true,
      filter,
      explain: (nodes) => reasonsByNode(nodes, reasonsOn, keyOf, freeDevices),
    };
  },
};
