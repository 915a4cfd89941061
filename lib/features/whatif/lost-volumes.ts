import { unique } from "@/lib/base/collections";
import { jsonOf } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { type FixPlan, planOf } from "@/lib/fix/plan/plan";
import { matchesNodeSelector } from "@/lib/k8s/selectors";
import type { NodeSelector } from "@/lib/k8s/types/meta";
import { podClaims } from "@/lib/scheduler/volumes/pod-claims";
import type { Move } from "@/lib/simulate/changes/outcome";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";
import { isZoneDown } from "@/lib/simulate/scale-up/node-plans";

function lostZoneHolding(cluster: Cluster, required: NodeSelector): string | undefined {
  const find = (): string[] => {
    const reached = cluster.nodes.filter(({ labels }) => matchesNodeSelector(required, { labels }));
    const zones = unique(reached.map(({ labels }) => zoneOf(labels)));
    return zones.length === 1 && isZoneDown(cluster, zones[0]) ? (zones as string[]) : [];
  };
  return cluster.memo(`lost zone ${jsonOf(required)}`, find, ["Node"])[0];
}

/** The claim whose volume went down with the pod's zone. No edit and no new node can then bring the pod back. */
export function lostVolumeOf(cluster: Cluster, { pod, left }: Move): { claim: string; zone: string } | undefined {
  for (const { name, volume } of left?.why === "zone-lost" ? podClaims(cluster, pod) : []) {
    const required = volume?.spec.nodeAffinity?.required;
    const zone = required && lostZoneHolding(cluster, required);
    if (zone) return { claim: name, zone };
  }
  return undefined;
}

export function keepDataElsewhere(target: FixPlan["target"], domain: "node" | "zone"): FixPlan {
  const note = `A pod cannot leave its volume's ${domain}. Use storage that other ${domain}s can reach, or replicas that copy the data.`;
  return planOf({ title: `Keep the data in more than one ${domain}`, target, notes: [note] });
}
