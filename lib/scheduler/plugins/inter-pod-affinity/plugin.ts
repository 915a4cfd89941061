import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { PodAffinity } from "@/lib/k8s/types/pod";
import { reasonWhere } from "../../explain";
import type { NodesReason, SchedulerPlugin } from "../../plugin";
import { type Status, unresolvable, unschedulable } from "../../status";
import { unread } from "../../unknowns";
import { DomainCounts } from "./domain-counts";
import { ExistingAntiAffinity } from "./existing-anti-affinity";
import { POD_AFFINITY_REASONS, type PodAffinityReason } from "./reasons";
import { RequiredAffinity } from "./required-affinity";
import { scorePodAffinity } from "./score";
import { IncomingTerm } from "./terms";

const NO_PARTNER = unresolvable("node(s) didn't match pod affinity rules");
const AVOIDED = unschedulable("node(s) didn't match pod anti-affinity rules");
const REPELLED = unschedulable("node(s) didn't satisfy existing pods anti-affinity rules");

/** Three steps: the pod's affinity, its anti-affinity, and other pods' anti-affinity against it. */
export const interPodAffinity: SchedulerPlugin<"InterPodAffinity", PodAffinityReason> = {
  name: "InterPodAffinity",
  title: "Other pods",
  reads: ["Pod", "Node", "Namespace"],
  score: { weight: 2, title: "preferred pod affinity", of: scorePodAffinity },
  reasons: POD_AFFINITY_REASONS,
  preFilter(pod, cluster) {
    const required = (rules: PodAffinity | undefined): IncomingTerm[] =>
      rules?.requiredDuringSchedulingIgnoredDuringExecution?.map((term) => new IncomingTerm(cluster, pod, term)) ?? [];
    const sought = required(pod.spec.affinity?.podAffinity);
    const shunned = required(pod.spec.affinity?.podAntiAffinity);
    const affinity = sought.length > 0 ? new RequiredAffinity(cluster, pod, sought) : undefined;
    const avoided = shunned.map((own) => ({
      own,
      tally: new DomainCounts(cluster, own.term.topologyKey, own.placements(), (other) => own.matches(other)),
    }));
    const existing = new ExistingAntiAffinity(cluster, pod);

    const lacksLabels = [...sought, ...shunned, existing].some((each) => each.lacksNamespaceLabels);
    const hasRules = sought.length > 0 || shunned.length > 0 || !existing.isEmpty;
    const unknowns = unread(cluster, ["Pod", ...(lacksLabels ? ["Namespace"] : []), ...(hasRules ? ["Node"] : [])]);
    if (!hasRules && unknowns.length === 0) return undefined;
    const knowsPartners = sought.every((term) => seesAllItsPods(cluster, term));

    function filter(node: NodeInfo): Status {
      if (affinity && (affinity.lacksKey(node) || (knowsPartners && affinity.lacksPartner(node)))) return NO_PARTNER;
      for (const { tally } of avoided) if (tally.near(node) > 0) return AVOIDED;
      return existing.repelsFrom(node) ? REPELLED : "pass";
    }

    const explain = (nodes: NodeInfo[]): NodesReason<PodAffinityReason>[] => [
      ...(affinity?.explain(nodes, knowsPartners) ?? []),
      ...avoided.flatMap(({ own, tally }) => explainAvoided(own, tally, nodes)),
      ...existing.explain(nodes),
    ];

    return { unknowns, filter, explain };
  },
};

function seesAllItsPods(cluster: Cluster, term: IncomingTerm): boolean {
  const namespaces = term.listedNamespaces() ?? [undefined];
  return !term.lacksNamespaceLabels && !cluster.gap("Node") && namespaces.every((each) => !cluster.gap("Pod", each));
}

function explainAvoided(own: IncomingTerm, tally: DomainCounts, nodes: NodeInfo[]): NodesReason<PodAffinityReason>[] {
  return reasonWhere(
    nodes,
    (node) => tally.near(node) > 0,
    (failing) => {
      const pods = tally.podsNear(failing);
      return { code: "anti-affinity", term: own.term, pods, widened: pods.some((pod) => own.matchesOnlyByDefect(pod)) };
    },
  );
}
