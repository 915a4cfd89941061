import { groupBy } from "@/lib/base/collections";
import type { Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { namespaceOf } from "@/lib/k8s/kinds";
import { selectorByName } from "@/lib/k8s/selectors";
import type { AllocatedDevice, ResourceClaim } from "@/lib/k8s/types/device";
import type { NodeSelector, Requirement } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import { deviceDemandOf } from "@/lib/scheduler/plugins/dynamic-resources/demand";
import { EXTENDED_CLAIM } from "@/lib/scheduler/plugins/dynamic-resources/extended-resources";
import type { Pick } from "@/lib/scheduler/plugins/dynamic-resources/picks";

/** Creates the device claims that the pod takes from templates, and returns the pod with their names. */
export function createDeviceClaims(cluster: Hypothesis, pod: Pod): Pod {
  const namespace = namespaceOf(pod);
  const known = pod.status?.resourceClaimStatuses ?? [];
  const made = (pod.spec.resourceClaims ?? []).flatMap(({ name, resourceClaimTemplateName }) => {
    if (!resourceClaimTemplateName || known.some((status) => status.name === name)) return [];
    const template = cluster.get("ResourceClaimTemplate", resourceClaimTemplateName, namespace);
    if (!template) return [];
    const metadata = { name: `${pod.metadata.name}-${name}`, namespace };
    const claim: ResourceClaim = {
      apiVersion: template.apiVersion,
      kind: "ResourceClaim",
      metadata,
      spec: template.spec.spec,
    };
    cluster.assume(claim);
    return { name, resourceClaimName: metadata.name };
  });
  return made.length > 0 ? { ...pod, status: { ...pod.status, resourceClaimStatuses: [...known, ...made] } } : pod;
}

function resultOf({ alternative: { path, adminAccess }, offer: { pool, device }, share }: Pick): AllocatedDevice {
  const result = { request: path, driver: pool.driver, pool: pool.name, device: device.name, adminAccess };
  if (!share) return result;
  const consumedCapacity = Object.fromEntries([...share].map(([name, amount]) => [name, `${amount}m`]));
  return { ...result, shareID: path, consumedCapacity };
}

/** The nodes that can reach all of these devices. */
function reachOf(picks: Pick[], node: NodeInfo): NodeSelector | undefined {
  const reaches = picks.map(({ offer: { slice, device } }) =>
    slice.spec.perDeviceNodeSelection ? device : slice.spec,
  );
  if (reaches.some(({ nodeName }) => nodeName) || picks.some(({ offer }) => offer.device.bindsToNode))
    return selectorByName([node.name]);
  const terms = reaches.flatMap(({ nodeSelector }) => nodeSelector?.nodeSelectorTerms ?? []);
  const all = (field: "matchExpressions" | "matchFields"): Requirement[] => terms.flatMap((term) => term[field] ?? []);
  if (terms.length === 0) return undefined;
  return { nodeSelectorTerms: [{ matchExpressions: all("matchExpressions"), matchFields: all("matchFields") }] };
}

/** The scheduler saves the claim that it made up for extended resources, with the pod as its owner. */
function savedMetadata({ metadata }: ResourceClaim, { metadata: { name, uid } }: Pod): ResourceClaim["metadata"] {
  if (metadata.name !== EXTENDED_CLAIM) return metadata;
  const ownerReferences = [{ apiVersion: "v1", kind: "Pod", name, uid, controller: true }];
  return { ...metadata, name: `${name}-extended-resources`, ownerReferences };
}

/** Takes the devices that the pod's open claims and extended resources get on this node. */
export function allocateDevices(cluster: Hypothesis, pod: Pod, node: NodeInfo): void {
  const allocation = deviceDemandOf(cluster, pod)?.allocationOn(node);
  if (allocation?.result !== "allocated") return;
  for (const [claim, picks] of groupBy(allocation.picks, (pick) => pick.claim)) {
    const status = { allocation: { devices: { results: picks.map(resultOf) }, nodeSelector: reachOf(picks, node) } };
    const allocated: ResourceClaim = { ...claim, metadata: savedMetadata(claim, pod), status };
    cluster.assume(allocated);
  }
}
