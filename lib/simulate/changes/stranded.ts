import { groupBy } from "@/lib/base/collections";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { shapeKey } from "@/lib/cluster/shape";
import { usesStorage } from "@/lib/k8s/claims";
import { fullName } from "@/lib/k8s/kinds";
import { isTerminating } from "@/lib/k8s/pods";
import { selectsNode } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { runFilters } from "@/lib/scheduler/run-filters";
import { admit } from "../admission/admit";
import { deletePod } from "../lifecycle";
import { Placer } from "../placer";
import { drainablePods } from "./node-changes";
import type { ChangeResult } from "./outcome";
import { replacementOf } from "./replicas";

/** Whether the change may have closed a pod's own node to it. */
function isAffected({ spec }: Pod, node: NodeInfo, former: Node): boolean {
  const isNewlyTainted =
    firstUntolerated(spec.tolerations, node.taints) && !firstUntolerated(spec.tolerations, former.spec?.taints ?? []);
  if (isNewlyTainted) return true;
  if (node.object.metadata.labels === former.metadata.labels) return false;
  return !selectsNode(spec, node) || Boolean(spec.affinity ?? spec.topologySpreadConstraints) || usesStorage(spec);
}

function affectedPods(cluster: Cluster, { formerNodes, moves }: ChangeResult): Pod[] {
  const moved = new Set(moves.map(({ pod }) => fullName(pod)));
  return [...formerNodes].flatMap(([name, former]) => {
    const node = cluster.node(name);
    if (!node) return [];
    const staying = drainablePods(node).filter((pod) => !isTerminating(pod) && !moved.has(fullName(pod)));
    return staying.filter((pod) => isAffected(pod, node, former));
  });
}

/**
 * Finds the pods that keep running, but whose replacement would have no node. Each is restarted alone.
 * `read` gets equal pods together, with the filter result of a replacement, which holds only during the call.
 */
export function strandedPods<Result>(
  cluster: Hypothesis,
  outcome: ChangeResult,
  read: (pods: Pod[], filterResult: FilterResult) => Result,
): Result[] {
  const alike = groupBy(affectedPods(cluster, outcome), (pod) => shapeKey(replacementOf(cluster, pod)));
  return [...alike.values()].flatMap((pods) =>
    cluster.suppose((cluster) => {
      const pod = pods[0] as Pod;
      deletePod(cluster, pod);
      const placer = new Placer(cluster, Number.POSITIVE_INFINITY);
      const admitted = admit(cluster, replacementOf(cluster, pod)).pod;
      const { node, pod: replacement } = placer.place(admitted, { preempt: true });
      return node ? [] : [read(pods, runFilters(cluster, replacement))];
    }),
  );
}
