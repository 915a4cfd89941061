import { namespaceOf } from "@/lib/k8s/kinds";
import { labelValue, matchesSelector } from "@/lib/k8s/selectors";
import type { Pod, PodAffinityTerm } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { jsonOf } from "@/lib/model/sharing";
import { reachesNamespace } from "./affinity-terms";
import { DomainTally } from "./domain-tally";
import { type Blame, blame } from "./filter";

function antiAffinityOf({ spec }: Pod): PodAffinityTerm[] {
  return spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

/** The required anti-affinity of other pods, as far as it selects the pod being judged. */
export class Repulsion {
  lacksNamespaceLabels = false;
  private readonly placed: { term: PodAffinityTerm; tally: DomainTally }[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly pod: Pod,
  ) {
    for (const { term, namespace, placements } of cluster.podIndex.repellersReaching(namespaceOf(pod))) {
      if (!this.selectsPod(term, namespace)) continue;
      const tally = new DomainTally(cluster, term.topologyKey, [placements], (other) => placements.has(other));
      // With some nodes unread, a pod on one of them may be in any domain.
      if (!tally.isEmpty || cluster.gap("Node")) this.placed.push({ term, tally });
    }
    this.placed.sort((a, b) => jsonOf(a.term).localeCompare(jsonOf(b.term)));
  }

  get isEmpty(): boolean {
    return this.placed.length === 0;
  }

  repelsFrom(node: NodeState): boolean {
    for (const { tally } of this.placed) if (tally.near(node) > 0) return true;
    return node.isTrial && this.fromAddedPods(node).length > 0;
  }

  explain(nodes: NodeState[]): Blame[] {
    const byPlaced = this.placed.flatMap(({ term, tally }) =>
      blame(
        nodes,
        (node) => tally.near(node) > 0,
        (failing) => ({ code: "repelled", term, pods: tally.podsNear(failing) }),
      ),
    );
    return [...byPlaced, ...nodes.filter(({ isTrial }) => isTrial).flatMap((node) => this.fromAddedPods(node))];
  }

  private fromAddedPods(node: NodeState): Blame[] {
    return node.changes
      .filter(({ sign }) => sign > 0)
      .flatMap(({ pod }) =>
        antiAffinityOf(pod)
          .filter((term) => labelValue(node.labels, term.topologyKey) !== undefined)
          .filter((term) => this.selectsPod(term, namespaceOf(pod)))
          .map((term): Blame => ({ reason: { code: "repelled", term, pods: [pod] }, nodes: [node] })),
      );
  }

  private selectsPod(term: PodAffinityTerm, home: string): boolean {
    if (!matchesSelector(term.labelSelector, this.pod.metadata.labels)) return false;
    const reaches = reachesNamespace(this.cluster, term, home, namespaceOf(this.pod));
    if (reaches === undefined) this.lacksNamespaceLabels = true;
    return reaches ?? false;
  }
}
