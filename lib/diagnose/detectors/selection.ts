import { groupBy, maxBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { localCluster } from "@/lib/cluster/local-cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import { HOSTNAME_LABEL, isParsable } from "@/lib/k8s/selectors";
import type { NodeRequirement } from "@/lib/scheduler/plugins/node-affinity/reasons";
import { imposedAmong } from "../admitted";
import type { Blockage, Detector } from "../blockage";
import type { Cause } from "../cause";
import { nodeRequirements } from "../near-misses/labels";
import { labelValues, nodesMeeting, poolNames, statesFact } from "../node-facts";

function meeting(cluster: Cluster, requirement: NodeRequirement): readonly NodeInfo[] {
  return requirement.source === "matchExpressions" && !isParsable(requirement)
    ? []
    : nodesMeeting(cluster, requirement);
}

/** The `nodeSelector`, and the one of the alternative terms that comes closest to being met. */
function closestAlternative(cluster: Cluster, requirements: NodeRequirement[]): NodeRequirement[] {
  const always = requirements.filter(({ term }) => !term);
  const terms = groupBy(
    requirements.filter(({ term }) => term),
    ({ term }) => term?.index,
  );
  const unmet = (term: NodeRequirement[]): number => term.filter((each) => meeting(cluster, each).length === 0).length;
  return [...always, ...(maxBy(terms.values(), (term) => -unmet(term)) ?? [])];
}

function namesNode({ source, key, operator }: NodeRequirement): boolean {
  return operator === "In" && (source === "matchFields" || key === HOSTNAME_LABEL);
}

/** The cluster is one node on the user's machine, and these labels are unused and can be set by hand. */
function mayLabelOwnNode(cluster: Cluster, requirements: NodeRequirement[]): boolean {
  if (cluster.nodes.length !== 1 || !localCluster(cluster)) return false;
  return requirements.every(({ key }) => !statesFact(key) && labelValues(cluster, key).length === 0);
}

/** A selector from admission that leaves the pod fewer nodes than it would have had. */
export function imposedSelector({ cluster, pod }: Blockage): Cause[] {
  const narrowing = nodeRequirements(pod.spec).filter((each) => meeting(cluster, each).length < cluster.nodes.length);
  const imposed = imposedAmong(cluster, pod, narrowing);
  return imposed ? [{ code: "selector-imposed", imposed }] : [];
}

/** Selectors and node affinity that no node of the cluster meets. */
export const selection: Detector = ({ cluster, pod, filterReasons }) => {
  if (!filterReasons.some(({ filter }) => filter === "NodeAffinity")) return [];
  const requirements = closestAlternative(cluster, nodeRequirements(pod.spec));
  const unmet = requirements.filter((requirement) => meeting(cluster, requirement).length === 0);
  const [first] = unmet;
  if (first && namesNode(first)) {
    const by = isDaemonPod(pod) && first.source === "matchFields" ? "daemon-set" : "selector";
    return [{ code: "node-gone", node: first.values?.join(", ") ?? "", by }];
  }
  if (first) {
    const [offered, imposed] = [labelValues(cluster, first.key), imposedAmong(cluster, pod, unmet)];
    return [
      { code: "label-nowhere", requirements: unmet, offered, imposed, isOwnNode: mayLabelOwnNode(cluster, unmet) },
    ];
  }
  const narrowing = requirements.filter((requirement) => meeting(cluster, requirement).length < cluster.nodes.length);
  if (narrowing.length < 2) return [{ code: "empty-term" }];
  const located = narrowing.map((requirement) => ({
    requirement,
    pools: poolNames(cluster, meeting(cluster, requirement)),
  }));
  return [{ code: "labels-conflict", requirements: located, imposed: imposedAmong(cluster, pod, narrowing) }];
};
