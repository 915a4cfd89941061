import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { matchesSelectors } from "./cel";
import { backingOf } from "./extended-resources";
import { devicesReaching, slicesReaching } from "./pools";
import { deviceUses } from "./usage";

/** Counts the devices behind an extended resource as the scheduler's score does: in every slice, whatever its pool's state. */
export function deviceTotals(
  cluster: Cluster,
  resource: string,
): ((node: NodeInfo) => { total: number; allocated: number }) | undefined {
  const deviceClass = cluster.features.DeviceClassesAreResources && backingOf(cluster, resource)?.deviceClass;
  if (!deviceClass) return undefined;
  const selectors = deviceClass.spec?.selectors ?? [];
  return (node) => {
    const ids = slicesReaching(cluster, node).flatMap((slice) => {
      const { driver, pool } = slice.spec;
      const matching = devicesReaching(slice, node).filter((device) => matchesSelectors(selectors, driver, device));
      return matching.map(({ name }) => `${driver}/${pool.name}/${name}`);
    });
    return { total: ids.length, allocated: ids.filter((id) => deviceUses(cluster).has(id)).length };
  };
}

/** The most devices behind an extended resource that one node of the pool has, whether or not they are free. */
export function mostDevicesIn(cluster: Cluster, pool: Pool, resource: string): number {
  const totalsOn = deviceTotals(cluster, resource);
  if (!totalsOn) return 0;
  const find = (): number => pool.nodes.reduce((most, node) => Math.max(most, totalsOn(node).total), 0);
  return cluster.memo(`most ${resource} in ${pool.name}`, find);
}
