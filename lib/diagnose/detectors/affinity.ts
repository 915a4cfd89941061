import { unique } from "@/lib/base/collections";
import { labelValue, requiredPodAffinity } from "@/lib/k8s/selectors";
import { type Blockage, closedNodes, type Detector } from "../blockage";
import type { Cause } from "../cause";
import { holdersOf } from "../holders";
import { searchedNamespaces, waitingPartners } from "../near-misses/partners";
import { nodesMeeting } from "../node-facts";
import { type FilterReasonOf, withCode } from "../pool-reasons";

function noPartner({ cluster, pod }: Blockage): Cause {
  const terms = requiredPodAffinity(pod.spec);
  const namespaces = unique(terms.flatMap((term) => searchedNamespaces(cluster, pod, term)));
  const waiting = unique(terms.flatMap((term) => waitingPartners(cluster, pod, term)));
  return { code: "no-partner", terms, namespaces, waiting: holdersOf(cluster, waiting, pod) };
}

function outOfReach(blockage: Blockage, { reason: { term, partners } }: FilterReasonOf<"affinity-unmet">): Cause {
  const { cluster, pod } = blockage;
  const key = term.topologyKey;
  const values = unique(
    partners.flatMap(({ spec }) => labelValue(cluster.node(spec.nodeName ?? "")?.labels, key) ?? []),
  ).sort();
  const closed = closedNodes(blockage, values, nodesMeeting(cluster, { key, operator: "In", values }));
  return { code: "partner-out-of-reach", term, partners: holdersOf(cluster, partners, pod), closed };
}

/** Pod affinity: the pods that it asks for run nowhere, or only where this pod cannot. */
export const affinity: Detector = (blockage) => {
  const [filterReason] = withCode(blockage.filterReasons, "affinity-unmet");
  if (!filterReason) return [];
  return [filterReason.reason.partners.length === 0 ? noPartner(blockage) : outOfReach(blockage, filterReason)];
};
