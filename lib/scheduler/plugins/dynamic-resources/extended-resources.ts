import { sumBy } from "@/lib/base/collections";
import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareByCreation } from "@/lib/cluster/object-store";
import { isKind, namespaceOf } from "@/lib/k8s/kinds";
import { amountOf } from "@/lib/k8s/quantity";
import { isExtendedResourceName, isSidecar, podRequests } from "@/lib/k8s/requests";
import type { DeviceClass, ResourceClaim } from "@/lib/k8s/types/device";
import type { Container, Pod } from "@/lib/k8s/types/pod";
import { gatedField, type UnknownReason, unread } from "../../unknowns";
import type { OpenRequest } from "./device-claims";

const CLASS_PREFIX = "deviceclass.resource.kubernetes.io/";
const ALWAYS_CHECKED = ["cpu", "memory", "ephemeral-storage", "pods"];
/** What the scheduler calls the claim that it makes up for a pod's extended resources. */
export const EXTENDED_CLAIM = "<extended-resources>";

/** An extended resource that a DeviceClass provides, or may provide if the classes were not read. */
export interface Backing {
  resource: string;
  deviceClass?: DeviceClass;
  unknowns: UnknownReason[];
}

function mayComeFromDevices({ features }: Cluster, resource: string): boolean {
  if (!resource.includes("/") || !features.DynamicResourceAllocation || features.DRAExtendedResource === false)
    return false;
  return (
    isExtendedResourceName(resource) ||
    (resource.startsWith(CLASS_PREFIX) && features.DeviceClassesAreResources === true)
  );
}

/** Of several classes that name the resource, it is the newest, and then the first by name. */
function classBehind(cluster: Cluster, resource: string): DeviceClass | undefined {
  if (resource.startsWith(CLASS_PREFIX)) return cluster.get("DeviceClass", resource.slice(CLASS_PREFIX.length));
  return cluster
    .list("DeviceClass")
    .filter(({ spec }) => spec?.extendedResourceName === resource)
    .sort((a, b) => compareByCreation(b, a))[0];
}

/** Undefined if only a node's own allocatable amount can meet a request for the resource. */
export function backingOf(cluster: Cluster, resource: string): Backing | undefined {
  if (!mayComeFromDevices(cluster, resource)) return undefined;
  const deviceClass = classBehind(cluster, resource);
  if (!cluster.features.DRAExtendedResource) {
    const unknowns = [gatedField("DRAExtendedResource", `a DeviceClass that provides ${code(resource)}`)];
    return deviceClass && { resource, unknowns };
  }
  const unknowns = unread(cluster, ["DeviceClass"]);
  return unknowns.length > 0 ? { resource, unknowns } : deviceClass && { resource, deviceClass, unknowns };
}

/** A node that advertises the resource serves it through its device plugin, and not from devices. */
export function advertises({ features }: Cluster, node: NodeInfo, resource: string): boolean {
  return features.DeviceClassesAreResources ? node.allocatable(resource) > 0 : listsResource(node, resource);
}

/** Gives a test for the nodes on which NodeResourcesFit leaves the resource to DynamicResources. Undefined if there are none. */
export function leftToDevices(cluster: Cluster, pod: Pod, resource: string): ((node: NodeInfo) => boolean) | undefined {
  const { DRAExtendedResource, OnlyBackedResourcesComeFromDevices } = cluster.features;
  const skipsUnlisted =
    DRAExtendedResource &&
    !OnlyBackedResourcesComeFromDevices &&
    !ALWAYS_CHECKED.includes(resource) &&
    extendedResourcesOf(cluster, pod).length === 0;
  return skipsUnlisted || backingOf(cluster, resource) ? (node) => !advertises(cluster, node, resource) : undefined;
}

export function listsResource({ object }: NodeInfo, resource: string): boolean {
  return object.status?.allocatable?.[resource] !== undefined;
}

/** The resources that the pod asks for and that a DeviceClass could stand behind, in name order. */
export function extendedResourcesOf(cluster: Cluster, pod: Pod): string[] {
  const resources: string[] = [];
  for (const [resource, asked] of podRequests(pod, cluster.features)) {
    if (asked > 0 && mayComeFromDevices(cluster, resource)) resources.push(resource);
  }
  return resources.sort();
}

/** The claim that the scheduler has made for a placed pod's extended resources. The pod's spec does not name it. */
export function extendedClaimsOf(cluster: Cluster, pod: Pod): ResourceClaim[] {
  if (extendedResourcesOf(cluster, pod).length === 0) return [];
  const named = pod.status?.resourceClaimStatuses?.map(({ resourceClaimName }) => resourceClaimName) ?? [];
  return cluster
    .ownedBy(pod)
    .filter((owned) => isKind(owned, "ResourceClaim"))
    .filter(({ metadata }) => !named.includes(metadata.name));
}

/** One count for each container that keeps running, and one for what the init containers need beyond those. */
function deviceCounts(cluster: Cluster, pod: Pod, resource: string): number[] {
  const askedBy = ({ resources }: Container): number => amountOf(resource, resources?.requests?.[resource]);
  const { initContainers = [], containers } = pod.spec;
  if (!cluster.features.DeviceClassesAreResources) return [...initContainers, ...containers].map(askedBy);
  const lasting = [...initContainers.filter(isSidecar), ...containers].map(askedBy);
  const total =
    podRequests({ ...pod, spec: { ...pod.spec, overhead: undefined } }, cluster.features).get(resource) ?? 0;
  return [...lasting, total - sumBy(lasting, (count) => count)];
}

/** The requests that the scheduler makes up for the resources that have a class. */
export function extendedRequests(cluster: Cluster, pod: Pod, backings: readonly Backing[]): OpenRequest[] {
  const metadata = { name: EXTENDED_CLAIM, namespace: namespaceOf(pod) };
  const claim: ResourceClaim = { apiVersion: "resource.k8s.io/v1", kind: "ResourceClaim", metadata, spec: {} };
  return backings.flatMap(({ resource, deviceClass }, position) => {
    if (!deviceClass) return [];
    const { metadata, spec } = deviceClass;
    const counts = deviceCounts(cluster, pod, resource).filter((count) => count > 0);
    return counts.map((count, index): OpenRequest => {
      const name = `request-${position}-${index}`;
      const alternative = { path: name, deviceClassName: metadata.name, classSelectors: spec?.selectors ?? [], count };
      return { claim, name, resource, alternatives: [alternative] };
    });
  });
}
