import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { compareObjects } from "@/lib/model/object-store";
import type { Placements } from "@/lib/model/pod-index";
import type { OwnTerm } from "./affinity-terms";
import { DomainTally } from "./domain-tally";
import { type Blame, blame } from "./filter";

/** A pod's required affinity. Only a pod that matches all its terms counts as a partner for any of them. */
export class Attraction {
  private readonly groups: Placements[];
  private readonly tallies: { own: OwnTerm; tally: DomainTally }[];
  private readonly isOwnPartner: boolean;

  constructor(cluster: Cluster, pod: Pod, terms: OwnTerm[]) {
    const isPartner = (other: Pod): boolean => terms.every((term) => term.matches(other));
    // A group's pods share their labels and namespace, so its first speaks for them all.
    this.groups = terms[0]?.placements().filter(([first]) => first && isPartner(first[0])) ?? [];
    this.isOwnPartner = isPartner(pod);
    this.tallies = terms.map((own) => ({
      own,
      tally: new DomainTally(cluster, own.term.topologyKey, this.groups, isPartner),
    }));
  }

  lacksKey(node: NodeState): boolean {
    return this.tallies.some(({ tally }) => !tally.hasKey(node));
  }

  lacksPartner(node: NodeState): boolean {
    return this.tallies.some(({ tally }) => tally.near(node) <= 0) && !this.isFirstOfItsKind(node);
  }

  /** Without `knowsAllPods`, only a missing key is a certain failure. */
  explain(nodes: NodeState[], knowsAllPods: boolean): Blame[] {
    const partners = (): Pod[] => this.groups.flatMap((placements) => [...placements.keys()]).sort(compareObjects);
    return this.tallies.flatMap(({ own: { term }, tally }) => [
      ...blame(
        nodes,
        (node) => !tally.hasKey(node),
        () => ({ code: "affinity-key-missing", term }),
      ),
      ...blame(
        nodes,
        (node) => knowsAllPods && tally.hasKey(node) && tally.near(node) <= 0 && !this.isFirstOfItsKind(node),
        () => ({ code: "affinity-unmet", term, partners: partners() }),
      ),
    ]);
  }

  /** Pods that seek only each other could otherwise never start. */
  private isFirstOfItsKind(node: NodeState): boolean {
    return this.isOwnPartner && this.tallies.every(({ tally }) => tally.anywhere(node) === 0);
  }
}
