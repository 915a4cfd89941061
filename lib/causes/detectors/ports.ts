import { type Detector, scopeOf } from "../blockage";
import { holdersOf } from "../holders";
import { withCode } from "../survey";

export const ports: Detector = (blockage) => {
  const { cluster, pod, findings } = blockage;
  return withCode(findings, "port-taken").map((finding) => ({
    code: "port-taken",
    scope: scopeOf(blockage, finding),
    port: finding.reason.port,
    hostNetwork: pod.spec.hostNetwork === true,
    holders: holdersOf(cluster, finding.reason.holders, pod),
  }));
};
