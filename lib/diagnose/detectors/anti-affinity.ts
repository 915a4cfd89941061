import { domainOf, topologyOf } from "@/lib/cluster/topology";
import { type Detector, scopeOf } from "../blockage";
import type { Cause } from "../cause";
import { holdersOf } from "../holders";
import { withCode } from "../pool-reasons";

/** Anti-affinity, in either direction. Replicas that carry the same rule are one problem, not two. */
export const antiAffinity: Detector = (blockage) => {
  const { cluster, pod, filterReasons } = blockage;
  const avoided = withCode(filterReasons, "anti-affinity");
  const own = avoided.map((filterReason): Cause => {
    const { term, pods, widened } = filterReason.reason;
    const [scope, holders] = [scopeOf(blockage, filterReason), holdersOf(cluster, pods, pod)];
    const topology = topologyOf(cluster, term.topologyKey);
    const domains = new Set(filterReason.nodes.map((node) => domainOf(topology, node))).size;
    return { code: "anti-affinity", scope, term, holders, domains, widened };
  });
  const theirs = withCode(filterReasons, "repelled").flatMap((filterReason): Cause[] => {
    const { term, pods } = filterReason.reason;
    const isMutual = avoided.some(
      ({ reason }) => reason.term.topologyKey === term.topologyKey && pods[0] && reason.pods.includes(pods[0]),
    );
    return isMutual
      ? []
      : [{ code: "repelled", scope: scopeOf(blockage, filterReason), term, holders: holdersOf(cluster, pods, pod) }];
  });
  return [...own, ...theirs];
};
