import type { NodeState } from "@/lib/model/node-state";
import { domainOf, topologyOf } from "@/lib/model/topology";
import { type Detector, scopeOf } from "../blockage";
import type { Cause } from "../cause";
import { holdersOf } from "../holders";
import { withCode } from "../survey";

/** Anti-affinity, in either direction. Replicas that carry the same rule are one problem, not two. */
export const antiAffinity: Detector = (blockage) => {
  const { cluster, pod, findings } = blockage;
  const countDomains = (key: string, nodes: readonly NodeState[]): number => {
    const topology = topologyOf(cluster, key);
    return new Set(nodes.map((node) => domainOf(topology, node))).size;
  };
  const avoided = withCode(findings, "anti-affinity");
  const own = avoided.map((finding): Cause => {
    const { term, pods, widened } = finding.reason;
    const [scope, holders] = [scopeOf(blockage, finding), holdersOf(cluster, pods, pod)];
    return {
      code: "anti-affinity",
      scope,
      term,
      holders,
      domains: countDomains(term.topologyKey, finding.nodes),
      widened,
    };
  });
  const theirs = withCode(findings, "repelled").flatMap((finding): Cause[] => {
    const { term, pods } = finding.reason;
    const isMutual = avoided.some(
      ({ reason }) => reason.term.topologyKey === term.topologyKey && pods[0] && reason.pods.includes(pods[0]),
    );
    return isMutual
      ? []
      : [{ code: "repelled", scope: scopeOf(blockage, finding), term, holders: holdersOf(cluster, pods, pod) }];
  });
  return [...own, ...theirs];
};
