import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { FeatureGate, Features } from "@/lib/k8s/features";
import type { Device, DeviceTaint, ResourceClaim, ResourceSlice } from "@/lib/k8s/types/device";
import { gatedField, type UnknownReason, unmodelled } from "../../unknowns";
import { type CounterLedger, ledgerOf } from "./counters";
import { type DevicePool, devicesReaching, poolsOf } from "./pools";
import { taintsOf } from "./taints";
import { claimsByPool, type DeviceUse, usesOf } from "./usage";

/** A device that a node can reach. */
export interface Offer {
  /** `driver/pool/device`. */
  id: string;
  pool: DevicePool;
  slice: ResourceSlice;
  device: Device;
  /** Those that forbid allocation, from the slice and from DeviceTaintRules. */
  taints: (DeviceTaint & { rule?: string })[];
  /** Several claims can each hold a share of it. */
  isShareable: boolean;
  use?: DeviceUse;
  ledger?: CounterLedger;
}

export interface Inventory {
  features: Features;
  pools: DevicePool[];
  offers: Offer[];
  /** The devices of pools that the scheduler leaves out, because they are incomplete or invalid. */
  withheld: Offer[];
  /** Why podfit cannot tell what the scheduler does with these devices. */
  unknown?: UnknownReason;
}

const GATED_FIELDS: [gate: FeatureGate, what: string, isUsedBy: (offer: Offer) => unknown][] = [
  [
    "DRAPartitionableDevices",
    "partitionable devices",
    ({ slice, device }) => slice.spec.perDeviceNodeSelection || device.consumesCounters,
  ],
  ["DRADeviceTaints", "device taints", ({ device }) => device.taints],
  ["DRAConsumableCapacity", "devices with shared capacity", ({ device }) => device.allowMultipleAllocations],
  ["DRADeviceBindingConditions", "devices with binding conditions", ({ device }) => device.bindingConditions],
];

function unmodelledIn({ device, pool }: Offer, features: Features): string | undefined {
  if (device.isAbridged) return "device taints and counters from an older snapshot";
  if (device.nodeAllocatableResourceMappings) return "devices that use up a node's cpu or memory";
  if (device.consumesCounters?.some((each) => each.compatibilityGroups)) return "compatibility groups of devices";
  if (Object.values(device.attributes ?? {}).some(({ isList }) => isList)) return "device attributes that are lists";
  // The attempt then ends in an error only if the scheduler happens to try this pool before one that serves.
  return pool.fault?.type === "invalid" && !features.PoolsAreCheckedWhole
    ? "a device pool that lists a name twice"
    : undefined;
}

function unknownIn(offers: Offer[], features: Features): UnknownReason | undefined {
  for (const [gate, what, isUsedBy] of GATED_FIELDS) {
    if (features[gate] === undefined && offers.some(isUsedBy)) return gatedField(gate, what);
  }
  const what = offers.map((offer) => unmodelledIn(offer, features)).find(Boolean);
  return what === undefined ? undefined : unmodelled(what);
}

function isTurnedOff({ consumesCounters, bindingConditions }: Device, features: Features): boolean {
  return (
    (consumesCounters !== undefined && features.DRAPartitionableDevices === false) ||
    (bindingConditions !== undefined && features.DRADeviceBindingConditions === false)
  );
}

function offersOf(cluster: Cluster, node: NodeInfo, pool: DevicePool): Offer[] {
  const { features } = cluster;
  const uses = usesOf(claimsByPool(cluster).get(pool.id) ?? [], cluster);
  const ledgerIn = (slices: ResourceSlice[]): CounterLedger | undefined =>
    slices.some(({ spec }) => spec.sharedCounters) ? ledgerOf(slices, uses) : undefined;
  const poolLedger = features.PoolsAreCheckedWhole ? ledgerIn(pool.allSlices) : undefined;
  return pool.slices.flatMap((slice) => {
    // Since counters have slices of their own, the devices of a slice that has both are ignored.
    if (slice.spec.sharedCounters && features.PoolsAreCheckedWhole && features.DRAPartitionableDevices) return [];
    const ledger = features.PoolsAreCheckedWhole ? poolLedger : ledgerIn([slice]);
    return devicesReaching(slice, node)
      .filter((device) => !isTurnedOff(device, features))
      .map((device) => {
        const id = `${pool.id}/${device.name}`;
        const isShareable = Boolean(device.allowMultipleAllocations && features.DRAConsumableCapacity);
        const taints = taintsOf(cluster, pool, device);
        return { id, pool, slice, device, taints, isShareable, use: uses.get(id), ledger };
      });
  });
}

function takeInventory(cluster: Cluster, node: NodeInfo): Inventory {
  const { features } = cluster;
  const pools = poolsOf(cluster, node);
  const all = pools.flatMap((pool) => offersOf(cluster, node, pool));
  const isWithheld = ({ pool }: Offer): boolean => Boolean(pool.fault && features.PoolsAreCheckedWhole);
  const offers = all.filter((offer) => !isWithheld(offer));
  return { features, pools, offers, withheld: all.filter(isWithheld), unknown: unknownIn(offers, features) };
}

const SUPPLY_KINDS = ["Node", "ResourceSlice", "DeviceClass", "DeviceTaintRule"];

interface Kept {
  inventory: Inventory;
  holders: ResourceClaim[];
  /** The state of the claims in which `holders` was last found to be right. */
  checkedIn: unknown;
}

/**
 * Gives the devices that a node can reach, in the order in which the scheduler tries them.
 * A node keeps the same inventory object while claims come and go on other nodes.
 */
export function inventoriesOf(cluster: Cluster): (node: NodeInfo) => Inventory {
  const byNode = cluster.cache(
    inventoriesOf,
    (): (Kept | undefined)[] => cluster.nodes.map(() => undefined),
    SUPPLY_KINDS,
  );
  const byPool = claimsByPool(cluster);
  return (node) => {
    // The map also draws nodes that a what-if has removed, and their indexes now belong to others.
    if (cluster.nodes[node.index]?.name !== node.name) return takeInventory(cluster, node);
    const kept = byNode[node.index];
    if (kept?.checkedIn === byPool) return kept.inventory;
    const holders: ResourceClaim[] = [];
    for (const pool of kept?.inventory.pools ?? poolsOf(cluster, node)) holders.push(...(byPool.get(pool.id) ?? []));
    const isCurrent =
      kept?.holders.length === holders.length && kept.holders.every((claim, at) => claim === holders[at]);
    const inventory = isCurrent ? kept.inventory : takeInventory(cluster, node);
    byNode[node.index] = { inventory, holders, checkedIn: byPool };
    return inventory;
  };
}
