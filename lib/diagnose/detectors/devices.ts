import { groupBy, maxBy } from "@/lib/base/collections";
import type { FilterReason } from "@/lib/scheduler/filter-result";
import { type DeviceReason, SHORTAGES } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { type Detector, scopeOf } from "../blockage";

type DeviceFilterReason = FilterReason & { reason: DeviceReason };

function isAboutDevices(filterReason: FilterReason): filterReason is DeviceFilterReason {
  return filterReason.reason.code.startsWith("device");
}

function closeness({ reason }: DeviceFilterReason): number {
  return reason.code === "devices-unavailable" ? SHORTAGES.indexOf(reason.why) : SHORTAGES.length;
}

/** One cause per claim, from the nodes that come closest to meeting it. */
export const devices: Detector = (blockage) => {
  const byClaim = groupBy(blockage.filterReasons.filter(isAboutDevices), ({ reason }) => reason.claim);
  const closest = [...byClaim.values()].flatMap((alike) => maxBy(alike, closeness) ?? []);
  return closest.map((best) => ({ code: "devices", scope: scopeOf(blockage, best), reason: best.reason }));
};
