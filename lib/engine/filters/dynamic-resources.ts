import { ensure } from "@/lib/k8s/collections";
import { atLeast } from "@/lib/k8s/version";
import type { NodeState } from "@/lib/model/node-state";
import { type Allocation, allocate } from "../devices/allocator";
import { isAllocatedElsewhere, NOT_ON_NODE } from "../devices/deallocation";
import { deviceClaims } from "../devices/device-claims";
import { inventoryOf } from "../devices/inventory";
import { shortagesOn } from "../devices/shortages";
import { blameEach, type Filter, passUnless, rejectAll, type Status, unresolvable } from "../filter";
import type { DeviceReason } from "../reasons";

const CANNOT_ALLOCATE = unresolvable("cannot allocate all claims");
const ELSEWHERE = unresolvable(NOT_ON_NODE);

/** Allocated claims must reach the node, and the others must all find devices there. */
export const dynamicResources: Filter = {
  name: "DynamicResources",
  prepare(pod, cluster) {
    if (!pod.spec.resourceClaims?.length) return undefined;
    // An older API server drops the field unless a feature gate is on, and the rules were different then.
    if (!atLeast(cluster.version, 34)) {
      const what = `device claims on Kubernetes ${cluster.version.text}`;
      return { doubts: [{ code: "unmodelled", what }], test: () => "unknown", explain: () => [] };
    }
    const { claims, open, faults, doubts } = deviceClaims(cluster, pod);
    if (faults[0])
      return rejectAll(
        faults[0].text,
        faults.map(({ reason }) => reason),
      );

    const canAllocate = open.length > 0 && doubts.length === 0;
    const otherwise = passUnless(doubts);
    const allocations = new Map<number, Allocation>();
    const allocationOn = (node: NodeState): Allocation | undefined =>
      canAllocate ? ensure(allocations, node.index, () => allocate(open, inventoryOf(cluster, node))) : undefined;

    function test(node: NodeState): Status {
      const allocation = allocationOn(node);
      if (allocation?.result === "impossible") return CANNOT_ALLOCATE;
      if (allocation?.result === "error") {
        const { source, error } = allocation.reason;
        return { phrases: [`running "DynamicResources" filter plugin: ${source}: ${error}`], severity: "error" };
      }
      if (claims.some((claim) => isAllocatedElsewhere(claim, node))) return ELSEWHERE;
      if (allocation?.result !== "unknown") return otherwise;
      const { what } = allocation;
      if (!doubts.some((doubt) => "what" in doubt && doubt.what === what)) doubts.push({ code: "unmodelled", what });
      return "unknown";
    }

    function reasonsOn(node: NodeState): DeviceReason[] {
      const allocation = allocationOn(node);
      if (allocation?.result === "error") return [allocation.reason];
      const elsewhere = claims.flatMap((claim): DeviceReason[] => {
        const required = claim.status?.allocation?.nodeSelector;
        if (!required || !isAllocatedElsewhere(claim, node)) return [];
        return [{ code: "device-claim-elsewhere", claim: claim.metadata.name, required }];
      });
      return [
        ...elsewhere,
        ...(allocation?.result === "impossible" ? shortagesOn(open, inventoryOf(cluster, node)) : []),
      ];
    }

    const keyOf = (reason: DeviceReason): string =>
      `${reason.code} ${reason.claim} ${"why" in reason ? `${reason.request} ${reason.why}` : ""}`;
    return { doubts, test, explain: (nodes) => blameEach(nodes, reasonsOn, keyOf) };
  },
};
