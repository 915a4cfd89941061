import type { Cluster } from "@/lib/cluster/cluster";
import { type Placements, tallyOf } from "@/lib/cluster/placements";
import { domainOf, NO_DOMAIN, type Topology, topologyOf } from "@/lib/cluster/topology";
import { namespaceOf } from "@/lib/k8s/kinds";
import { isEmptySelector, requirementsFrom } from "@/lib/k8s/selectors";
import { firstUntolerated, honouredTolerations } from "@/lib/k8s/tolerations";
import type { LabelSelector } from "@/lib/k8s/types/meta";
import type { Pod, SpreadConstraint } from "@/lib/k8s/types/pod";
import { nodesSelectedBy, selectionKey } from "../node-affinity/selected-nodes";

const NODES = ["Node"];

interface Eligibility {
  /** By node index: 1 where the node's pods count. */
  eligible: Uint8Array;
  /** The domains of those nodes. Only these set the minimum. */
  counted: number[];
  /** The constraint's topology, in which only those nodes have a domain. */
  amongEligible: Topology;
}

/** How one constraint's pods lie across its domains. */
export interface SpreadCounts extends Omit<Eligibility, "amongEligible"> {
  topology: Topology;
  /** With the pod's own values for `matchLabelKeys`. */
  selector: LabelSelector | undefined;
  /** By domain. */
  counts: Int32Array;
}

function effectiveSelector(pod: Pod, { labelSelector, matchLabelKeys }: SpreadConstraint): LabelSelector | undefined {
  if (!labelSelector || !matchLabelKeys) return labelSelector;
  const own = requirementsFrom(pod.metadata.labels, matchLabelKeys);
  return { ...labelSelector, matchExpressions: [...(labelSelector.matchExpressions ?? []), ...own] };
}

function eligibilityFor(cluster: Cluster, { spec }: Pod, constraint: SpreadConstraint, keys: string[]): Eligibility {
  const honoursSelector = constraint.nodeAffinityPolicy !== "Ignore";
  const honoursTaints = constraint.nodeTaintsPolicy === "Honor";
  const find = (): Eligibility => {
    const selected = honoursSelector ? nodesSelectedBy(cluster, spec) : undefined;
    const topologies = keys.map((key) => topologyOf(cluster, key));
    const tolerations = honouredTolerations(spec, cluster.features);
    const own = topologyOf(cluster, constraint.topologyKey);
    const eligible = new Uint8Array(cluster.nodes.length);
    const counted = new Set<number>();
    for (const node of cluster.nodes) {
      if (selected?.[node.index] === 0 || topologies.some((each) => domainOf(each, node) === NO_DOMAIN)) continue;
      if (honoursTaints && firstUntolerated(tolerations, node.taints)) continue;
      eligible[node.index] = 1;
      counted.add(domainOf(own, node));
    }
    const domains = own.domains.map((domain, index) => (eligible[index] ? domain : NO_DOMAIN));
    return { eligible, counted: [...counted], amongEligible: { values: own.values, domains } };
  };
  const inputs = [
    constraint.topologyKey,
    keys,
    honoursSelector && selectionKey(spec),
    honoursTaints && [spec.tolerations],
  ];
  return cluster.memo(`spread ${JSON.stringify(inputs)}`, find, NODES);
}

function selectedBy({ podIndex }: Cluster, pod: Pod, selector: LabelSelector | undefined): Placements[] {
  return selector && !isEmptySelector(selector) ? podIndex.matching(namespaceOf(pod), selector) : [];
}

/** By node index, whatever the constraint's policies. */
export function countOnNodes(cluster: Cluster, pod: Pod, constraint: SpreadConstraint): Int32Array {
  const byNode = (): Topology => ({
    values: cluster.nodes.map(({ name }) => name),
    domains: Int32Array.from(cluster.nodes.keys()),
  });
  const groups = selectedBy(cluster, pod, effectiveSelector(pod, constraint));
  return tallyOf(groups, cluster.memo(countOnNodes, byNode, NODES), true).counts;
}

/** Counts on the nodes that have all of `keys` and that the constraint's policies let in. */
export function countSpread(cluster: Cluster, pod: Pod, constraint: SpreadConstraint, keys: string[]): SpreadCounts {
  const topology = topologyOf(cluster, constraint.topologyKey);
  const { eligible, counted, amongEligible } = eligibilityFor(cluster, pod, constraint, keys);
  const selector = effectiveSelector(pod, constraint);
  const { counts } = tallyOf(selectedBy(cluster, pod, selector), amongEligible, true);
  return { topology, eligible, counted, selector, counts };
}
