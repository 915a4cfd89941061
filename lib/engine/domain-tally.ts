import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { compareObjects } from "@/lib/model/object-store";
import type { Placements } from "@/lib/model/pod-index";
import { domainOf, NO_DOMAIN, type Topology, topologyOf } from "@/lib/model/topology";

/** Where some pods are, by the domains of one topology key. */
export class DomainTally {
  private readonly topology: Topology;
  private readonly counts: Int32Array;
  private total = 0;

  /** `isCounted` says whether a pod that a trial adds or removes is one of them. */
  constructor(
    cluster: Cluster,
    topologyKey: string,
    private readonly groups: readonly Placements[],
    private readonly isCounted: (pod: Pod) => boolean,
  ) {
    this.topology = topologyOf(cluster, topologyKey);
    this.counts = new Int32Array(groups.length > 0 ? this.topology.values.length : 0);
    for (const placements of groups) {
      for (const node of placements.values()) {
        const domain = domainOf(this.topology, node);
        if (domain === NO_DOMAIN) continue;
        this.counts[domain] = (this.counts[domain] ?? 0) + 1;
        this.total++;
      }
    }
  }

  get isEmpty(): boolean {
    return this.total === 0;
  }

  hasKey(node: NodeState): boolean {
    return domainOf(this.topology, node) !== NO_DOMAIN;
  }

  /** How many share the node's domain. */
  near(node: NodeState): number {
    const domain = domainOf(this.topology, node);
    if (domain === NO_DOMAIN) return 0;
    const count = this.total === 0 ? 0 : (this.counts[domain] ?? 0);
    return node.isTrial ? count + this.shiftOn(node) : count;
  }

  /** How many are in any domain, with the changes of this trial node. */
  anywhere(node: NodeState): number {
    return this.total + (this.hasKey(node) ? this.shiftOn(node) : 0);
  }

  podsNear(nodes: readonly NodeState[]): Pod[] {
    const isNear = new Set<number>();
    const pods: Pod[] = [];
    for (const node of nodes) {
      isNear.add(domainOf(this.topology, node));
      for (const { pod } of node.changes) if (this.isCounted(pod)) pods.push(pod);
    }
    for (const placements of this.groups) {
      placements.forEach((node, pod) => {
        if (isNear.has(domainOf(this.topology, node))) pods.push(pod);
      });
    }
    return pods.sort(compareObjects);
  }

  private shiftOn({ changes }: NodeState): number {
    let shift = 0;
    for (const { pod, sign } of changes) if (this.isCounted(pod)) shift += sign;
    return shift;
  }
}
