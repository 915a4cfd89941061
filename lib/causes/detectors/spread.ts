import { domainOf, topologyOf } from "@/lib/model/topology";
import { closedNodes, type Detector, scopeOf } from "../blockage";
import { withCode } from "../survey";

/** A spread constraint leaves only the emptiest domains, and the pod cannot use their nodes. */
export const spread: Detector = (blockage) =>
  withCode(blockage.findings, "spread-skew").map((finding) => {
    const { cluster } = blockage;
    const skew = finding.reason;
    const most = skew.minimum + skew.constraint.maxSkew - Number(skew.selfMatches);
    const topology = topologyOf(cluster, skew.constraint.topologyKey);
    const isAllowed = topology.values.map((domain) => (skew.counts.get(domain) ?? Number.POSITIVE_INFINITY) <= most);
    const domains = topology.values.filter((_, index) => isAllowed[index]);
    const nodes = cluster.nodes.filter((node) => isAllowed[domainOf(topology, node)]);
    return { code: "spread", scope: scopeOf(blockage, finding), skew, closed: closedNodes(blockage, domains, nodes) };
  });
