import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { matchesSelector, matchesValue, requiredPodAffinity, requirementsOf } from "@/lib/k8s/selectors";
import type { Requirement } from "@/lib/k8s/types/meta";
import type { Pod, PodAffinityTerm } from "@/lib/k8s/types/pod";
import { countLabels, type LabelCounts } from "../node-facts";
import type { NearMiss } from "./kinds";
import { correctRequirement } from "./labels";

const PODS = ["Pod"];

/** The namespaces in which a term of this pod looks for pods. */
export function searchedNamespaces(cluster: Cluster, pod: Pod, term: PodAffinityTerm): string[] {
  const { namespaces = [], namespaceSelector } = term;
  if (!namespaceSelector) return namespaces.length > 0 ? namespaces : [namespaceOf(pod)];
  const selected = cluster
    .list("Namespace")
    .filter(({ metadata }) => matchesSelector(namespaceSelector, metadata.labels));
  return unique([...namespaces, ...namesOf(selected)]);
}

/** Unplaced pods, other than this one, that the term would accept. */
export function waitingPartners(cluster: Cluster, pod: Pod, term: PodAffinityTerm): Pod[] {
  const namespaces = searchedNamespaces(cluster, pod, term);
  const find = (): Pod[] =>
    cluster
      .pendingPods()
      .filter((other) => !other.spec.nodeName && matchesSelector(term.labelSelector, other.metadata.labels));
  return cluster
    .memo(`waiting ${JSON.stringify(term.labelSelector)}`, find, PODS)
    .filter((other) => other.metadata.name !== pod.metadata.name && namespaces.includes(namespaceOf(other)));
}

function podLabels(cluster: Cluster, namespaces: string[]): LabelCounts {
  const placed = (): Pod[] => namespaces.flatMap((namespace) => cluster.podsMatching(namespace, {}));
  return cluster.memo(
    `pod labels ${namespaces}`,
    () => countLabels(placed().map(({ metadata }) => metadata.labels)),
    PODS,
  );
}

function labelMisses(cluster: Cluster, term: PodAffinityTerm, namespaces: string[]): NearMiss[] {
  const labels = podLabels(cluster, namespaces);
  const isMet = (requirement: Requirement): boolean =>
    [...(labels.get(requirement.key)?.keys() ?? [])].some((value) => matchesValue(requirement, value));
  return requirementsOf(term.labelSelector ?? {}).flatMap((written): NearMiss[] => {
    const found = isMet(written) ? undefined : correctRequirement(written, labels);
    return found ? [{ type: "pod-label", term, written, ...found }] : [];
  });
}

/** Affinity terms that match no pod, where one would with another namespace or spelling. */
export function partnerMisses(cluster: Cluster, pod: Pod): NearMiss[] {
  return requiredPodAffinity(pod.spec).flatMap((term): NearMiss[] => {
    const hasMatch = (namespace: string): boolean =>
      cluster.podIndex.matching(namespace, term.labelSelector).length > 0;
    const searched = searchedNamespaces(cluster, pod, term);
    const matchesItself =
      searched.includes(namespaceOf(pod)) && matchesSelector(term.labelSelector, pod.metadata.labels);
    if (matchesItself || searched.some(hasMatch) || waitingPartners(cluster, pod, term).length > 0) return [];
    const [meant] = [...cluster.podIndex.occupiedNamespaces()].filter(hasMatch).sort();
    return meant
      ? [{ type: "namespace", term, written: searched.join(", "), meant }]
      : labelMisses(cluster, term, searched);
  });
}
