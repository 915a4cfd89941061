import type { Cluster } from "@/lib/cluster/cluster";
import { claimNames, storageClassOf } from "@/lib/k8s/claims";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PersistentVolumeClaim } from "@/lib/k8s/types/storage";
import { MIGRATIONS } from "@/lib/scheduler/volumes/in-tree";
import { latestEvent } from "./events";

/** Why a claim's volume is not coming, however long the pod waits. `event` is the provisioner's latest error. */
export type ProvisioningProblem = { claim: string; provisioner: string; event?: string } & (
  | { type: "access-mode"; modes: string[] }
  | { type: "no-driver" | "failed" }
);

const UNSUPPORTED_MODE = /access ?mode|ReadWrite(Once|Many)|MULTI_NODE|multi.?(writer|attach)|volume capabilit/i;

export function claimsOf(cluster: Cluster, pod: Pod): PersistentVolumeClaim[] {
  return claimNames(pod).flatMap((name) => cluster.get("PersistentVolumeClaim", name, namespaceOf(pod)) ?? []);
}

/** Kubernetes hands the classes of its old built-in plugins to their CSI drivers. */
export function provisionerOf(cluster: Cluster, claim: PersistentVolumeClaim): string | undefined {
  const named = cluster.get("StorageClass", storageClassOf(claim))?.provisioner;
  return MIGRATIONS.find(({ plugin }) => plugin === named)?.driver ?? named;
}

/** Every kubelet lists its drivers in a CSINode. Provisioners that are no CSI drivers leave no such trace. */
function lacksDriver(cluster: Cluster, name: string): boolean {
  if (!/\bcsi\b/.test(name) || cluster.gap("CSINode") || cluster.gap("CSIDriver")) return false;
  const nodes = cluster.list("CSINode");
  const isRegistered = nodes.some(({ spec }) => spec.drivers?.some((driver) => driver.name === name));
  return nodes.length > 0 && !isRegistered && !cluster.get("CSIDriver", name);
}

export function provisioningProblem(cluster: Cluster, claim: PersistentVolumeClaim): ProvisioningProblem | undefined {
  const provisioner = provisionerOf(cluster, claim);
  if (!provisioner || claim.spec.volumeName) return undefined;
  const event = latestEvent(cluster, [claim], ["ProvisioningFailed"])?.message;
  const about = { claim: claim.metadata.name, provisioner, event };
  if (!event) return lacksDriver(cluster, provisioner) ? { type: "no-driver", ...about } : undefined;
  const modes = claim.spec.accessModes?.filter((mode) => mode !== "ReadWriteOnce") ?? [];
  return modes.length > 0 && UNSUPPORTED_MODE.test(event)
    ? { type: "access-mode", modes, ...about }
    : { type: "failed", ...about };
}
