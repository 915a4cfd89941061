import type { Finding } from "@/lib/engine/judge";
import type { DeviceReason } from "@/lib/engine/reasons";
import { groupBy, maxBy } from "@/lib/k8s/collections";
import { type Detector, scopeOf } from "../blockage";

type DeviceFinding = Finding & { reason: DeviceReason };

function isAboutDevices(finding: Finding): finding is DeviceFinding {
  return finding.reason.code.startsWith("device");
}

const CLOSENESS = ["none-offered", "none-match", "too-few-free", "combination"];

function closeness({ reason }: DeviceFinding): number {
  return reason.code === "devices-unavailable" ? CLOSENESS.indexOf(reason.why) : CLOSENESS.length;
}

/** One cause per claim, from the nodes that come closest: those without any device are beside the point. */
export const devices: Detector = (blockage) =>
  [...groupBy(blockage.findings.filter(isAboutDevices), ({ reason }) => reason.claim).values()].flatMap((alike) => {
    const best = maxBy(alike, closeness);
    return best ? [{ code: "devices", scope: scopeOf(blockage, best), reason: best.reason }] : [];
  });
