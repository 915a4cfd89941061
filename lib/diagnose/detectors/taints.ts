import { groupBy } from "@/lib/base/collections";
import { isControlPlane } from "@/lib/cluster/local-cluster";
import { isDaemonPod } from "@/lib/cluster/ownership";
import type { Pool } from "@/lib/cluster/pools/pool";
import { taintKind } from "@/lib/cluster/taint-kinds";
import { namespaceOf } from "@/lib/k8s/kinds";
import { tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import { type Blockage, type Detector, scopeOf } from "../blockage";
import type { CauseOf } from "../cause";
import { candidatePools } from "../intended-pool";
import { poolTraits } from "../node-facts";
import { policyPools } from "../policy";
import { selectsAnyOf, withCode } from "../pool-reasons";

/** The other pools' taints, when the pod chose no pool and every one of them shuts it out. */
function otherPools({ cluster, pod, pool }: Blockage): CauseOf<"untolerated">["others"] {
  const others = cluster.pools
    .filter((other) => other !== pool)
    .map((other) => ({
      pool: other.name,
      taints: poolTraits(cluster, other).taints.filter((taint) => !tolerates(pod.spec.tolerations, taint)),
    }));
  return others.length > 0 && others.every(({ taints }) => taints.length > 0) ? others : undefined;
}

function isForCluster(taint: Taint): boolean {
  return ["system", "control-plane"].includes(taintKind(taint));
}

/** A node agent belongs on every node, and what runs in a system's namespace may well be an add-on. */
function mayBeAddOn(pod: Pod): boolean {
  return isDaemonPod(pod) || /^kube-|^karpenter$/.test(namespaceOf(pod));
}

/** Taints that reserve the nodes on purpose. */
export const taints: Detector = (blockage) => {
  const found = withCode(blockage.filterReasons, "untolerated-taint").filter(
    ({ reason }) => taintKind(reason.taint) !== "symptom",
  );
  if (found.length === 0) return [];
  const byNodes = groupBy(found, ({ nodes }) => `${nodes.length} from ${nodes[0]?.name}`);
  const { filterResult, cluster, pod, pool } = blockage;
  const isDeselected = (other: Pool): boolean => !selectsAnyOf(filterResult, other.nodes);
  const chosen = cluster.pools.length > 1 && cluster.pools.every((other) => isDeselected(other) === (other !== pool));
  const isByPolicy = policyPools(cluster, pod).includes(pool);
  const basis = isByPolicy ? "policy" : candidatePools(filterResult).length > 1 ? "guess" : "evidence";
  const hasWorkers = !cluster.nodes.every(isControlPlane);
  const isClosed =
    !chosen && !isByPolicy && !mayBeAddOn(pod) && cluster.nodes.every((node) => node.taints.some(isForCluster));
  return [...byNodes.values()].map((alike) => {
    const areForCluster = alike.every(({ reason }) => isForCluster(reason.taint));
    const nodes = alike[0]?.nodes ?? [];
    return {
      code: "untolerated",
      scope: scopeOf(blockage, { nodes }),
      taints: alike.map(({ reason }) => reason.taint),
      chosen,
      basis,
      noWorkers: !hasWorkers && areForCluster,
      onlyForAddOns: hasWorkers && areForCluster && isClosed,
      others: !chosen && nodes.length === pool.nodes.length ? otherPools(blockage) : undefined,
    };
  });
};
