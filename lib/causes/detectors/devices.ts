import type { Finding } from "@/lib/engine/judge";
import type { DeviceReason } from "@/lib/engine/reasons";
import { type Detector, scopeOf } from "../blockage";

function isAboutDevices(finding: Finding): finding is Finding & { reason: DeviceReason } {
  return finding.reason.code.startsWith("device");
}

export const devices: Detector = (blockage) =>
  blockage.findings
    .filter(isAboutDevices)
    .map((finding) => ({ code: "devices", scope: scopeOf(blockage, finding), reason: finding.reason }));
