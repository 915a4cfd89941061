import { groupBy, unique } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { subjectOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { taintKind } from "@/lib/cluster/taint-kinds";
import { uncreatedSubject } from "@/lib/diagnose/troubled";
import { causeOf } from "@/lib/features/whatif/unplaced";
import { selectsNode } from "@/lib/k8s/selectors";
import { forbidsScheduling, formatTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { DaemonSet } from "@/lib/k8s/types/workload";
import { runFilters } from "@/lib/scheduler/run-filters";
import { admit } from "@/lib/simulate/admission/admit";
import { livePods } from "@/lib/simulate/changes/replicas";
import { targetNodeName } from "@/lib/simulate/controllers/daemon-pods";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import type { Ledger } from "../ledger";
import { perWorkload, type Rule } from "../rule";
import type { Audited } from "../workloads";

/** A node that a DaemonSet selects, and has no pod on: for its taints, or because a pod is stuck. */
export interface AgentGap {
  node: NodeInfo;
  taints: Taint[];
  stuck?: Subject;
}

const VIRTUAL_NODE = /^virtual-kubelet\.io\/|^eks\.amazonaws\.com\/compute-type$/;

/** Nobody expects every agent on the control plane, on Windows or on a node that is no machine. */
function isApart({ labels, taints }: NodeInfo): boolean {
  const isApartBy = (taint: Taint): boolean => taintKind(taint) === "control-plane" || VIRTUAL_NODE.test(taint.key);
  return labels["kubernetes.io/os"] === "windows" || taints.some(isApartBy);
}

export function agentGaps(cluster: Cluster, daemonSet: DaemonSet): AgentGap[] {
  const pods = new Map(livePods(cluster, daemonSet).map((pod) => [targetNodeName(pod), pod]));
  const { pod: next, refusals } = admit(cluster, samplePod(cluster, daemonSet));
  const { spec } = daemonSet.spec.template;
  return cluster.nodes.flatMap((node): AgentGap | [] => {
    const pod = pods.get(node.name);
    if (pod?.spec.nodeName || (spec.nodeName ?? node.name) !== node.name) return [];
    if (!selectsNode(spec, node) || !selectsNode(next.spec, node)) return [];
    // The controller goes by the template's tolerations and its own, and not by those that admission adds.
    const taints = node.taints.filter((taint) => forbidsScheduling(taint) && !tolerates(spec.tolerations, taint));
    const lasting = taints.filter((taint) => taintKind(taint) !== "symptom");
    if (lasting.length > 0) return isApart(node) ? [] : { node, taints: lasting };
    if (taints.some(({ key }) => key !== "node.kubernetes.io/unschedulable")) return [];
    if (pod)
      return runFilters(cluster, pod).verdict === "blocked" ? { node, taints: [], stuck: subjectOf(cluster, pod) } : [];
    return refusals.length > 0 ? { node, taints: [], stuck: uncreatedSubject(cluster, daemonSet) } : [];
  });
}

function noteGaps(cluster: Cluster, audited: Audited, ledger: Ledger): void {
  const daemonSet = cluster.get("DaemonSet", audited.name, audited.namespace);
  const gaps = daemonSet && !cluster.gap("Pod", audited.namespace) ? agentGaps(cluster, daemonSet) : [];
  const byPool = [...groupBy(gaps, ({ node }) => cluster.poolOf(node))].sort(([, a], [, b]) => b.length - a.length);
  for (const [{ name, nodes }, missing] of byPool) {
    ledger.add(audited, { severity: "degraded", target: name, changes: [] }, () => {
      const share =
        missing.length === nodes.length ? "" : `${missing.length} of the ${counted(nodes.length, "node")} of `;
      const taints = unique(missing.flatMap((gap) => gap.taints.map(formatTaint)));
      const stuck = missing.find((gap) => gap.stuck)?.stuck;
      const why =
        stuck && taints.length === 0
          ? causeOf(stuck, runFilters(cluster, stuck.pod))
          : `It does not tolerate ${codes(taints, "or")}, and has no selector that leaves those nodes out.`;
      return `It is missing from ${share}pool ${code(name)}. ${why}`;
    });
  }
}

export const daemonSetGap: Rule = {
  scenarios: perWorkload(({ kind }) => kind === "DaemonSet", noteGaps),
  others: (pools) => `It is also missing from nodes of ${codes(pools, "and", 3)}.`,
};
