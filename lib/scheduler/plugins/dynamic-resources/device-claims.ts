import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import type { Features } from "@/lib/k8s/features";
import { fullName, namespaceOf } from "@/lib/k8s/kinds";
import type { DeviceDemand, DeviceSelector, ResourceClaim } from "@/lib/k8s/types/device";
import type { Pod } from "@/lib/k8s/types/pod";
import { gatedField, type UnknownReason, unmodelled, unread } from "../../unknowns";
import type { DeviceReason } from "./reasons";
import { appliesTaintRules } from "./taints";

/** One way to meet a request. A `firstAvailable` request has several. */
export interface Alternative extends DeviceDemand {
  /** `request`, or `request/subrequest`. */
  path: string;
  classSelectors: DeviceSelector[];
}

export interface OpenRequest {
  claim: ResourceClaim;
  name: string;
  /** The extended resource that the scheduler made the request up for. */
  resource?: string;
  alternatives: Alternative[];
}

export interface DeviceClaims {
  claims: ResourceClaim[];
  /** The requests of claims that have no allocation yet. */
  open: OpenRequest[];
  /** What keeps the pod off every node, with the scheduler's words for it. */
  faults: { reason: DeviceReason; text: string }[];
  unknowns: UnknownReason[];
}

/** A pod or a claim that podfit has only imagined has no uid to compare. */
function isAnothers(claim: ResourceClaim, { metadata }: Pod): boolean {
  const owner = controllerRef(claim);
  return owner?.kind === "Pod" && Boolean(owner.uid && metadata.uid) && owner.uid !== metadata.uid;
}

function findClaims(cluster: Cluster, pod: Pod, found: DeviceClaims): void {
  for (const { name, resourceClaimName, resourceClaimTemplateName: template } of pod.spec.resourceClaims ?? []) {
    const made = pod.status?.resourceClaimStatuses?.find((status) => status.name === name);
    const claimName = resourceClaimName ?? made?.resourceClaimName;
    // A status entry without a name says that no claim is needed.
    if (made && claimName === undefined) continue;
    const claim = cluster.get("ResourceClaim", claimName ?? "", namespaceOf(pod));
    const unknowns = claim || !claimName ? [] : unread(cluster, ["ResourceClaim"], namespaceOf(pod));
    found.unknowns.push(...unknowns);
    if (claim?.metadata.deletionTimestamp) {
      const reason: DeviceReason = { code: "device-claim-deleting", claim: claim.metadata.name };
      found.faults.push({ reason, text: `resourceclaim "${claimName}" is being deleted` });
    } else if (claim && !resourceClaimName && isAnothers(claim, pod)) {
      const noun = cluster.features.MessageCapitalisesPod ? "Pod" : "pod";
      const text = `ResourceClaim ${fullName(claim)} was not created for ${noun} ${fullName(pod)} (${noun} is not owner)`;
      found.faults.push({ reason: { code: "device-claim-not-owned", claim: claim.metadata.name }, text });
    } else if (claim) {
      if (!found.claims.includes(claim)) found.claims.push(claim);
    } else if (unknowns.length === 0) {
      const text = claimName
        ? `could not find ResourceClaim "${namespaceOf(pod)}/${claimName}"`
        : `pod "${namespaceOf(pod)}/${pod.metadata.name}": ResourceClaim not created yet`;
      found.faults.push({ reason: { code: "device-claim-missing", claim: claimName ?? name, template }, text });
    }
  }
}

function unknownsIn({ spec }: ResourceClaim, features: Features): UnknownReason[] {
  const { requests = [], constraints = [] } = spec.devices ?? {};
  const demands = requests.flatMap(({ exactly, firstAvailable = [] }) => exactly ?? firstAvailable);
  const fallbacks = requests.flatMap(({ firstAvailable = [] }) => firstAvailable.slice(1));
  const sharesCapacity = demands.some(({ capacity }) => capacity) || constraints.some((each) => each.distinctAttribute);
  const unknowns: UnknownReason[] = [];
  if (constraints.some((each) => !each.matchAttribute && !each.distinctAttribute))
    unknowns.push(unmodelled("this kind of device constraint"));
  if (demands.some(({ derivedAttributes }) => derivedAttributes))
    unknowns.push(unmodelled("derived attributes of devices"));
  // Older schedulers mix such an entry up with the ones before it, with results that follow no rule.
  if (!features.AllModeWorksInFallbacks && fallbacks.some((each) => each.allocationMode === "All"))
    unknowns.push(unmodelled("allocationMode All in a fallback of firstAvailable"));
  if (sharesCapacity && !features.DRAConsumableCapacity)
    unknowns.push(gatedField("DRAConsumableCapacity", "requests for capacity or distinct attributes"));
  return unknowns;
}

/** The kinds that say which devices there are and who holds them, as far as they were not read. */
export function unreadSupply(cluster: Cluster): UnknownReason[] {
  const rules = appliesTaintRules(cluster.features) ? ["DeviceTaintRule"] : [];
  return unread(cluster, ["ResourceSlice", "ResourceClaim", ...rules]);
}

function openRequests(cluster: Cluster, claim: ResourceClaim, found: DeviceClaims): OpenRequest[] {
  function resolve(demand: DeviceDemand, path: string): Alternative {
    const { deviceClassName: deviceClass } = demand;
    const object = cluster.get("DeviceClass", deviceClass);
    const unknowns = object ? [] : unread(cluster, ["DeviceClass"]);
    found.unknowns.push(...unknowns);
    if (!object && unknowns.length === 0) {
      const reason: DeviceReason = {
        code: "device-class-missing",
        claim: claim.metadata.name,
        request: path,
        deviceClass,
      };
      found.faults.push({ reason, text: `request ${path}: device class ${deviceClass} does not exist` });
    }
    return { ...demand, path, classSelectors: object?.spec?.selectors ?? [] };
  }
  found.unknowns.push(...unknownsIn(claim, cluster.features));
  const requests = claim.spec.devices?.requests ?? [];
  return requests.map(({ name, exactly, firstAvailable = [] }) => ({
    claim,
    name,
    alternatives: exactly
      ? [resolve(exactly, name)]
      : firstAvailable.map((each) => resolve(each, `${name}/${each.name}`)),
  }));
}

export function deviceClaims(cluster: Cluster, pod: Pod): DeviceClaims {
  const found: DeviceClaims = { claims: [], open: [], faults: [], unknowns: [] };
  findClaims(cluster, pod, found);
  found.open = found.claims
    .filter(({ status }) => !status?.allocation)
    .flatMap((claim) => openRequests(cluster, claim, found));
  if (found.open.length > 0) found.unknowns.push(...unreadSupply(cluster));
  return found;
}
