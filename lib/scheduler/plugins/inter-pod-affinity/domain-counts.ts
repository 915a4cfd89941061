import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareObjects } from "@/lib/cluster/object-store";
import { type Placements, tallyOf } from "@/lib/cluster/placements";
import { domainOf, NO_DOMAIN, type Topology, topologyOf } from "@/lib/cluster/topology";
import type { Pod } from "@/lib/k8s/types/pod";

/** Where some pods are, by the domains of one topology key. */
export class DomainCounts {
  /** Absent if there is no pod to count. Numbering thousands of hostnames would take most of the filter's time. */
  private readonly topology: Topology | undefined;
  private readonly counts: Int32Array | undefined;
  private readonly total: number;

  /** `isCounted` says whether a pod that a trial adds or removes is one of them. */
  constructor(
    cluster: Cluster,
    private readonly topologyKey: string,
    private readonly groups: readonly Placements[],
    private readonly isCounted: (pod: Pod) => boolean,
  ) {
    this.topology = groups.length > 0 ? topologyOf(cluster, topologyKey) : undefined;
    const tally = this.topology && tallyOf(groups, this.topology);
    this.counts = tally?.counts;
    this.total = tally?.total ?? 0;
  }

  get isEmpty(): boolean {
    return this.total === 0;
  }

  hasKey(node: NodeInfo): boolean {
    return this.topology ? domainOf(this.topology, node) !== NO_DOMAIN : Object.hasOwn(node.labels, this.topologyKey);
  }

  /** How many share the node's domain. */
  near(node: NodeInfo): number {
    const domain = this.domainOf(node);
    const count = domain === NO_DOMAIN ? 0 : (this.counts?.[domain] ?? 0);
    return node.isTrial && this.hasKey(node) ? count + this.shiftOn(node) : count;
  }

  /** How many are in any domain, with the changes of this trial node. */
  anywhere(node: NodeInfo): number {
    return this.total + (this.hasKey(node) ? this.shiftOn(node) : 0);
  }

  podsNear(nodes: readonly NodeInfo[]): Pod[] {
    const isNear = new Set<number>();
    const pods: Pod[] = [];
    for (const node of nodes) {
      isNear.add(this.domainOf(node));
      for (const { pod } of node.changes) if (this.isCounted(pod)) pods.push(pod);
    }
    for (const placements of this.groups) {
      placements.forEach((node, pod) => {
        if (isNear.has(this.domainOf(node))) pods.push(pod);
      });
    }
    return pods.sort(compareObjects);
  }

  private domainOf(node: NodeInfo): number {
    return this.topology ? domainOf(this.topology, node) : NO_DOMAIN;
  }

  private shiftOn({ changes }: NodeInfo): number {
    let shift = 0;
    for (const { pod, sign } of changes) if (this.isCounted(pod)) shift += sign;
    return shift;
  }
}
