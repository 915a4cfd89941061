import { listed } from "@/lib/base/english";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { platformOf } from "@/lib/cluster/platform-taints";
import { isDeliberate, type TaintKind, taintKind } from "@/lib/cluster/taint-kinds";
import { nodeRequirements } from "@/lib/diagnose/near-misses/labels";
import { isExtendedResource, nodesMeeting } from "@/lib/diagnose/node-facts";
import { policyPools } from "@/lib/diagnose/policy";
import { substitutesOn } from "@/lib/diagnose/substitutes";
import { podRequests } from "@/lib/k8s/requests";
import { ARCH_LABEL } from "@/lib/k8s/selectors";
import { formatTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import { tolerating, withSpec } from "../../plan/spec-edits";
import { confinedTo, selectorCaveat, selectsReserved } from "../confine";
import { COST } from "../costs";
import type { Obstacle, Remedy } from "../remedy";

/** For each kind of taint: the cost that ranks such a pool among other reserved ones, and the warning to give. */
const RESERVATIONS: Record<Exclude<TaintKind, "symptom">, { reluctance: number; meaning: string }> = {
  dedicated: { reluctance: 0, meaning: "is reserved for other workloads: ask whoever owns it" },
  spot: { reluctance: 2, meaning: "has spot nodes, which can be taken away at short notice" },
  hardware: { reluctance: 20, meaning: "is reserved for workloads that need its hardware" },
  system: { reluctance: 30, meaning: "is reserved for the cluster's own add-ons" },
  "control-plane": { reluctance: 35, meaning: "runs the control plane, which a busy pod can starve" },
};

export function reservation(pool: string, taints: readonly Taint[]): { reluctance: number; warning?: string } {
  const kinds = taints.flatMap((taint) => {
    const [kind, platform] = [taintKind(taint), platformOf(taint)];
    if (platform) return { reluctance: 25, meaning: `belongs to ${platform.name}: ${platform.expects}` };
    if (taint.key === ARCH_LABEL)
      return { ...RESERVATIONS.hardware, meaning: `has ${taint.value} nodes, which the image must be built for` };
    return kind === "symptom" ? [] : RESERVATIONS[kind];
  });
  const [worst] = kinds.sort((a, b) => b.reluctance - a.reluctance);
  if (!worst) return { reluctance: 0 };
  return {
    reluctance: worst.reluctance,
    warning: `Pool ${pool} (${listed(taints.map(formatTaint))}) ${worst.meaning}.`,
  };
}

/** Labels that say where or what a machine is. A reserved pool may be alone in a zone by chance. */
const INCIDENTAL = /(zone|region|\/os|\/arch)$/;

/** The pod asks for a label that only reserved nodes have. */
function selectsOnPurpose({ cluster, target, placement, node, onlyCorrected }: Obstacle, taints: Taint[]): boolean {
  // A selector that an edit added does not show the author's intent, unless the edit only corrected a typo.
  const { spec } = (onlyCorrected ? placement : target.before).template;
  const isHardware = taints.every((taint) => taintKind(taint) === "hardware");
  const isReserved = (other: NodeInfo): boolean => other.taints.some(isDeliberate);
  return nodeRequirements(spec).some((requirement) => {
    if (!["In", "Exists"].includes(requirement.operator) || (INCIDENTAL.test(requirement.key) && !isHardware))
      return false;
    const meeting = nodesMeeting(cluster, requirement);
    return meeting.length < cluster.nodes.length && meeting.includes(node) && meeting.every(isReserved);
  });
}

/** The pod asks for a device of these nodes, or tolerates another of their taints by name. */
function showsInterest({ cluster, pod, node, target }: Obstacle): boolean {
  const asked = [...podRequests(pod, cluster.features)].filter(([, amount]) => amount > 0);
  const named = target.before.template.spec.tolerations?.filter(({ key }) => key);
  return (
    asked.some(
      ([resource]) =>
        isExtendedResource(resource) && (node.allocatable(resource) > 0 || substitutesOn(node, resource).length > 0),
    ) || node.taints.some((taint) => isDeliberate(taint) && tolerates(named, taint))
  );
}

/** Tolerates a pool's taints and selects the pool, since a toleration alone only permits it. */
export const tolerateTaints: Remedy = (reason, obstacle) => {
  if (reason.code !== "untolerated-taint") return [];
  const { cluster, target, placement, pool, reasons } = obstacle;
  const taints = reasons.flatMap((other) => (other.code === "untolerated-taint" ? other.taint : []));
  if (taints.some((taint) => taintKind(taint) === "symptom")) return [];

  const { spec } = placement.template;
  const selected = selectsReserved(cluster, spec, taints);
  const isByPolicy = policyPools(cluster, target.subject.pod, target.workload).some(({ name }) => name === pool.name);
  const meant = isByPolicy || (obstacle.intended && (selectsOnPurpose(obstacle, taints) || showsInterest(obstacle)));
  const { reluctance, warning } = reservation(pool.name, taints);
  const tolerant = tolerating(spec, taints);
  const keepsSelectors = selected || target.ref.kind === "DaemonSet";
  const after = keepsSelectors ? tolerant : confinedTo(cluster, tolerant, pool);
  const named = listed(taints.map(formatTaint));
  return [
    {
      id: `tolerate ${pool.name}`,
      title: after === tolerant ? `Tolerate ${named}` : `Run on pool ${pool.name} (tolerating ${named})`,
      cost: meant ? COST.complete : COST.reservedPool + (obstacle.intended ? Math.sign(reluctance) : reluctance),
      after: withSpec(placement, after),
      pool: keepsSelectors ? undefined : pool.name,
      weakens: meant ? undefined : warning,
      alsoNeeds: after === tolerant ? undefined : selectorCaveat(pool),
    },
  ];
};
