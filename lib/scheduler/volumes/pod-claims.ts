import type { Cluster } from "@/lib/cluster/cluster";
import { claimNameOf, isBound, storageClassOf, waitsForConsumer } from "@/lib/k8s/claims";
import { type KindKey, namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PersistentVolume, PersistentVolumeClaim, StorageClass } from "@/lib/k8s/types/storage";
import { type UnknownReason, unread } from "../unknowns";

/** One of a pod's claims, followed to its volume and class as far as they exist. */
export interface PodClaim {
  name: string;
  ephemeral: boolean;
  claim?: PersistentVolumeClaim;
  volume?: PersistentVolume;
  storageClass?: StorageClass;
  /** Set when the next link is missing only because its kind was not read. */
  unknowns: UnknownReason[];
}

function follow(cluster: Cluster, namespace: string, name: string, ephemeral: boolean): PodClaim {
  const claim = cluster.get("PersistentVolumeClaim", name, namespace);
  if (!claim) return { name, ephemeral, unknowns: unread(cluster, ["PersistentVolumeClaim"], namespace) };
  const { volumeName } = claim.spec;
  const className = storageClassOf(claim);
  const volume = volumeName ? cluster.get("PersistentVolume", volumeName) : undefined;
  const storageClass = cluster.get("StorageClass", className);
  const missing: KindKey[] = [];
  if (volumeName && !volume) missing.push("PersistentVolume");
  if (!volumeName && className && !storageClass) missing.push("StorageClass");
  return { name, ephemeral, claim, volume, storageClass, unknowns: unread(cluster, missing) };
}

export function podClaims(cluster: Cluster, pod: Pod): PodClaim[] {
  const claims: PodClaim[] = [];
  for (const volume of pod.spec.volumes ?? []) {
    const name = claimNameOf(pod, volume);
    if (name !== undefined) claims.push(follow(cluster, namespaceOf(pod), name, volume.ephemeral !== undefined));
  }
  return claims;
}

export function isCertainlyMissing({ claim, unknowns }: PodClaim): boolean {
  return !claim && unknowns.length === 0;
}

/** Its volume is chosen or made only once the pod has a node. */
export function awaitsNode({ claim, storageClass }: PodClaim): boolean {
  return claim !== undefined && !isBound(claim) && !claim.spec.volumeName && waitsForConsumer(storageClass);
}

export function claimNotFound({ name }: PodClaim): string {
  return `persistentvolumeclaim "${name}" not found`;
}
