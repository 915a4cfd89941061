import type { PodAffinity } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import { OwnTerm } from "../affinity-terms";
import { Attraction } from "../attraction";
import { DomainTally } from "../domain-tally";
import { type Blame, blame, type Filter, passUnless, resolvable, type Status, unread, unresolvable } from "../filter";
import { Repulsion } from "../repulsion";

const NO_PARTNER = unresolvable("node(s) didn't match pod affinity rules");
const AVOIDED = resolvable("node(s) didn't match pod anti-affinity rules");
const REPELLED = resolvable("node(s) didn't satisfy existing pods anti-affinity rules");

/** Three steps: the pod's affinity, its anti-affinity, and other pods' anti-affinity against it. */
export const interPodAffinity: Filter = {
  name: "InterPodAffinity",
  prepare(pod, cluster) {
    const required = (rules: PodAffinity | undefined): OwnTerm[] =>
      rules?.requiredDuringSchedulingIgnoredDuringExecution?.map((term) => new OwnTerm(cluster, pod, term)) ?? [];
    const sought = required(pod.spec.affinity?.podAffinity);
    const shunned = required(pod.spec.affinity?.podAntiAffinity);
    const attraction = sought.length > 0 ? new Attraction(cluster, pod, sought) : undefined;
    const avoided = shunned.map((own) => ({
      own,
      tally: new DomainTally(cluster, own.term.topologyKey, own.placements(), (other) => own.matches(other)),
    }));
    const repulsion = new Repulsion(cluster, pod);

    const lacksLabels = [...sought, ...shunned, repulsion].some((each) => each.lacksNamespaceLabels);
    const hasRules = sought.length > 0 || shunned.length > 0 || !repulsion.isEmpty;
    const doubts = unread(cluster, ["Pod", ...(lacksLabels ? ["Namespace"] : []), ...(hasRules ? ["Node"] : [])]);
    if (!hasRules && doubts.length === 0) return undefined;
    const knowsPartners = sought.every((term) => seesAllItsPods(cluster, term));
    const otherwise = passUnless(doubts);

    function test(node: NodeState): Status {
      if (attraction && (attraction.lacksKey(node) || (knowsPartners && attraction.lacksPartner(node))))
        return NO_PARTNER;
      for (const { tally } of avoided) if (tally.near(node) > 0) return AVOIDED;
      return repulsion.repelsFrom(node) ? REPELLED : otherwise;
    }

    const explain = (nodes: NodeState[]): Blame[] => [
      ...(attraction?.explain(nodes, knowsPartners) ?? []),
      ...avoided.flatMap(({ own, tally }) => explainAvoided(own, tally, nodes)),
      ...repulsion.explain(nodes),
    ];

    return { doubts, test, explain };
  },
};

function seesAllItsPods(cluster: Cluster, term: OwnTerm): boolean {
  const namespaces = term.listedNamespaces() ?? [undefined];
  return !term.lacksNamespaceLabels && !cluster.gap("Node") && namespaces.every((each) => !cluster.gap("Pod", each));
}

function explainAvoided(own: OwnTerm, tally: DomainTally, nodes: NodeState[]): Blame[] {
  return blame(
    nodes,
    (node) => tally.near(node) > 0,
    (failing) => {
      const pods = tally.podsNear(failing);
      return { code: "anti-affinity", term: own.term, pods, widened: pods.some((pod) => own.matchesOnlyByDefect(pod)) };
    },
  );
}
