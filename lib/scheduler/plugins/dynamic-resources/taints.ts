import type { Cluster } from "@/lib/cluster/cluster";
import type { Features } from "@/lib/k8s/features";
import { forbidsScheduling, tolerates } from "@/lib/k8s/tolerations";
import type { Device, DeviceDemand, DeviceTaint, DeviceTaintRule } from "@/lib/k8s/types/device";
import type { Taint } from "@/lib/k8s/types/node";
import { matchesSelectors } from "./cel";
import type { Offer } from "./inventory";
import type { DevicePool } from "./pools";

/** Up to 1.34, rules had no gate of their own. */
export function appliesTaintRules({ DRADeviceTaints, DRADeviceTaintRules, PoolsAreCheckedWhole }: Features): boolean {
  return Boolean(DRADeviceTaints && (DRADeviceTaintRules ?? !PoolsAreCheckedWhole));
}

function isSelectedBy(cluster: Cluster, { spec }: DeviceTaintRule, pool: DevicePool, device: Device): boolean {
  // The API's documentation says that a rule without a selector taints nothing, but the scheduler taints everything.
  const {
    driver = pool.driver,
    pool: name = pool.name,
    device: own = device.name,
    ...byCel
  } = spec.deviceSelector ?? {};
  if (driver !== pool.driver || name !== pool.name || own !== device.name) return false;
  const deviceClass = cluster.get("DeviceClass", byCel.deviceClassName ?? "");
  if (byCel.deviceClassName !== undefined && !deviceClass) return false;
  return matchesSelectors([...(deviceClass?.spec?.selectors ?? []), ...(byCel.selectors ?? [])], driver, device);
}

/** The taints that keep a device from claims that do not tolerate them. */
export function taintsOf(cluster: Cluster, pool: DevicePool, device: Device): Offer["taints"] {
  if (!cluster.features.DRADeviceTaints) return [];
  const rules = appliesTaintRules(cluster.features) ? cluster.list("DeviceTaintRule") : [];
  const fromRules = rules
    .filter((rule) => isSelectedBy(cluster, rule, pool, device))
    .map(({ metadata, spec }) => ({ ...spec.taint, rule: metadata.name }));
  return [...(device.taints ?? []), ...fromRules].filter((taint) => forbidsScheduling(asNodeTaint(taint)));
}

/** A device's taints are matched and written as a node's are. */
export function asNodeTaint({ key, value, effect }: DeviceTaint): Taint {
  return { key, value, effect: effect as Taint["effect"] };
}

export function untolerated({ tolerations }: DeviceDemand, { taints }: Offer): Offer["taints"] {
  return taints.length === 0 ? taints : taints.filter((taint) => !tolerates(tolerations, asNodeTaint(taint)));
}
