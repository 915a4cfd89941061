import { controllerRef } from "@/lib/cluster/ownership";
import { isBound, storageClassOf } from "@/lib/k8s/claims";
import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PersistentVolumeClaim } from "@/lib/k8s/types/storage";
import type { ReasonOf } from "../../reasons";
import { awaitsNode, claimNotFound, isCertainlyMissing, type PodClaim } from "../../volumes/pod-claims";
import type { VolumeBindingReason } from "./reasons";

/** A claim that keeps its pod off every node. */
export interface UnusableClaim {
  reason: VolumeBindingReason;
  /** The scheduler's words. */
  text: string;
}

function brokenClaim(pod: Pod, use: PodClaim): UnusableClaim | undefined {
  const { name, claim, ephemeral } = use;
  if (isCertainlyMissing(use)) {
    const waiting = `waiting for ephemeral volume controller to create the persistentvolumeclaim "${name}"`;
    return {
      reason: { code: "claim-missing", claim: name, ephemeral },
      text: ephemeral ? waiting : claimNotFound(use),
    };
  }
  if (!claim) return undefined;
  if (claim.status?.phase === "Lost") {
    const volume = claim.spec.volumeName ?? "";
    const text = `persistentvolumeclaim "${name}" bound to non-existent persistentvolume "${volume}"`;
    return { reason: { code: "claim-lost", claim: name, volume }, text };
  }
  if (claim.metadata.deletionTimestamp) {
    const text = `persistentvolumeclaim "${name}" is being deleted`;
    return { reason: { code: "claim-deleting", claim: name }, text };
  }
  if (!ephemeral || isMadeFor(claim, pod)) return undefined;
  const text = `PVC ${fullName(claim)} was not created for pod ${fullName(pod)} (pod is not owner)`;
  return { reason: { code: "claim-not-owned", claim: name }, text };
}

/** An ephemeral volume's claim must have been made for this very pod. */
function isMadeFor(claim: PersistentVolumeClaim, { metadata }: Pod): boolean {
  const owner = controllerRef(claim);
  return owner?.name === metadata.name && (!owner.uid || !metadata.uid || owner.uid === metadata.uid);
}

function unboundClaim(use: PodClaim): UnusableClaim | undefined {
  const { name, claim, storageClass, unknowns } = use;
  if (!claim || isBound(claim) || awaitsNode(use) || (unknowns.length > 0 && !claim.spec.volumeName)) return undefined;
  const className = storageClassOf(claim);
  const classFault = !className ? "no-class" : storageClass ? "immediate" : "class-missing";
  const why: ReasonOf<"claim-unbound">["why"] = claim.spec.volumeName ? "binding-unfinished" : classFault;
  return {
    reason: { code: "claim-unbound", claim: name, storageClass: className || undefined, why },
    text: "pod has unbound immediate PersistentVolumeClaims",
  };
}

/** In the order in which the scheduler would meet them. */
export function unusableClaims(pod: Pod, claims: PodClaim[]): UnusableClaim[] {
  const broken = claims.map((use) => brokenClaim(pod, use));
  const unbound = claims.filter((_, index) => !broken[index]).map(unboundClaim);
  return [...broken, ...unbound].filter((found) => found !== undefined);
}
