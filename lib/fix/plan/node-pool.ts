import { groupBy, sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import type { Pool } from "@/lib/cluster/pools/pool";
import { INSTANCE_TYPE_LABEL } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";
import { describing, type Step } from "./steps";

/** A provider's node pool, as its nodes show it. */
export interface CloudPool {
  platform: "aks" | "gke" | "eks";
  name: string;
  instanceType?: string;
  /** The labels that all its nodes share. */
  labels: Labels;
}

export type PoolChange =
  /** GKE counts the nodes of each zone, and the others those of the whole pool. */
  | { verb: "resize"; from: number; to: number }
  /** The autoscaler's limit, as its status shows it. */
  | { verb: "set-maximum"; from: number; to: number }
  /** GKE adds the zone to the pool. The others cannot, or would not pick the zone, and so get a pool for it. */
  | { verb: "add-in-zone"; zone: string; count: number }
  | { verb: "remove-zone"; zone: string }
  | { verb: "add-labels"; labels: Labels }
  | { verb: "remove-taints" | "add-taints"; taints: Taint[] };

export const AKS_SPOT = "kubernetes.azure.com/scalesetpriority";

export const CLOUD_NOTE =
  "podfit cannot check a cloud command. If Terraform or the like manages the pool, make the change there.";

/** AKS labels nodes `MC_<group>_<cluster>_<region>`, which is ambiguous if either name holds an underscore. */
export function aksCluster(label: string | undefined): { resourceGroup?: string; cluster?: string } {
  const [, resourceGroup, cluster] = /^MC_([^_]+)_([^_]+)_[^_]+$/i.exec(label ?? "") ?? [];
  return { resourceGroup, cluster };
}

function cloudPoolOf({ platform, name, nodes }: Pool): CloudPool | undefined {
  if (platform !== "aks" && platform !== "gke" && platform !== "eks") return undefined;
  const shared = Object.entries(nodes[0]?.labels ?? {}).filter(([key, value]) =>
    nodes.every(({ labels }) => labels[key] === value),
  );
  return { platform, name, instanceType: nodes[0]?.labels[INSTANCE_TYPE_LABEL], labels: Object.fromEntries(shared) };
}

function reverseOf(change: PoolChange): PoolChange | undefined {
  switch (change.verb) {
    case "resize":
    case "set-maximum":
      return { verb: change.verb, from: change.to, to: change.from };
    case "add-in-zone":
      return { verb: "remove-zone", zone: change.zone };
    case "remove-taints":
      return { verb: "add-taints", taints: change.taints };
    default:
      return undefined;
  }
}

const NOTES: Partial<Record<`${CloudPool["platform"]} ${PoolChange["verb"]}`, string>> = {
  "aks resize":
    "AKS refuses to scale an autoscaled pool by hand. For such a pool the command only raises the maximum, if that is too low, and the undo leaves it raised.",
  "eks resize": "The command raises the group's maximum if that is too low, and the undo leaves it raised.",
  "aks add-in-zone":
    "The new pool copies the old one's machine size, system, priority, labels and taints. Add its subnet, disk and autoscaling flags if it has any.",
  "eks add-in-zone":
    "The new group copies the old one's machine type, image type, capacity type, role, labels and taints. If the old one has a launch template, add `--launch-template`.",
};

function stepFor(pool: CloudPool, change: PoolChange): Step {
  if (pool.platform === "aks" && change.verb === "remove-taints" && change.taints.some(({ value }) => !value))
    return {
      type: "node-pool",
      pool,
      change,
      notes: ["az refuses a taint that has no value, so it cannot put this one back."],
    };
  const back = reverseOf(change);
  const shrinks = back?.verb === "resize" || back?.verb === "remove-zone";
  const evicts = back?.verb === "add-taints" && back.taints.some(({ effect }) => effect === "NoExecute");
  const warnings = shrinks
    ? ["Removes nodes, with their pods"]
    : evicts
      ? ["Evicts pods that do not tolerate the taint"]
      : [];
  const note = NOTES[`${pool.platform} ${change.verb}`];
  const undo: Step[] | undefined = back && [{ type: "node-pool", pool, change: back, warnings }];
  return { type: "node-pool", pool, change, notes: note ? [note] : [], undo };
}

/** Undefined for a pool of any other provider. */
export function changePool(pool: Pool, change: PoolChange): Step | undefined {
  const cloudPool = cloudPoolOf(pool);
  return cloudPool && stepFor(cloudPool, change);
}

/** How many nodes to add in each zone. An undefined zone is any of the pool's own. */
export type Places = readonly (readonly [zone: string | undefined, count: number])[];

export interface Growth {
  steps: Step[];
  /** How many nodes the steps add, which may be more than were asked for. */
  count: number;
}

/** GKE gives every zone of a pool the same number of nodes. */
function growEvenly(pool: CloudPool, sizes: Map<string | undefined, number>, places: Places): Growth {
  const [size, from] = [sumBy(sizes.values(), Number), Math.max(...sizes.values())];
  const needs = places.map(([zone, count]) =>
    zone ? (sizes.get(zone) ?? 0) + count : Math.ceil((size + count) / sizes.size),
  );
  const to = Math.max(from, ...needs);
  const widenings = places.flatMap(([zone]) =>
    zone && !sizes.has(zone) ? stepFor(pool, { verb: "add-in-zone", zone, count: from }) : [],
  );
  const resize = to > from || widenings.length === 0 ? [stepFor(pool, { verb: "resize", from, to })] : [];
  const zones = sizes.size + widenings.length;
  const count = resize.length > 0 ? to * zones - size : from * widenings.length;
  const notes =
    zones > 1
      ? [`GKE gives each of the pool's ${zones} zones ${counted(to, "node")}, so this adds ${count} in all.`]
      : [];
  return { steps: [...widenings, ...resize].map((step) => describing(step, { notes })), count };
}

/** The provider's steps that add these nodes. Undefined for a pool of any other provider. */
export function addPoolNodes(pool: Pool, places: Places): Growth | undefined {
  const cloudPool = cloudPoolOf(pool);
  if (!cloudPool) return undefined;
  const byZone = groupBy(pool.nodes, ({ labels }) => zoneOf(labels));
  const sizes = new Map([...byZone].map(([zone, nodes]) => [zone, nodes.length]));
  if (cloudPool.platform === "gke") return growEvenly(cloudPool, sizes, places);
  const from = pool.nodes.length;
  const changes = places.map(
    ([zone, count]): PoolChange =>
      zone && sizes.get(zone) !== from
        ? { verb: "add-in-zone", zone, count }
        : { verb: "resize", from, to: from + count },
  );
  return { steps: changes.map((change) => stepFor(cloudPool, change)), count: sumBy(places, ([, count]) => count) };
}
