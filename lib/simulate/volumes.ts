import { maxBy } from "@/lib/base/collections";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { BIND_COMPLETED, isDefaultClass, storageClassOf, waitsForConsumer } from "@/lib/k8s/claims";
import { requirementsFrom, ZONE_LABEL } from "@/lib/k8s/selectors";
import type { NodeSelector } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { PersistentVolume, PersistentVolumeClaim, StorageClass } from "@/lib/k8s/types/storage";
import {
  allowedTopology,
  canProvision,
  planBinding,
  suitableVolumes,
  type WaitingClaim,
  waitingClaims,
} from "@/lib/scheduler/plugins/volume-binding/late-binding";
import { podClaims } from "@/lib/scheduler/volumes/pod-claims";

/** No class has this name, so a claim that needs the default is unknown while classes were not read. */
const UNREAD_DEFAULT = "(default)";

function defaultClassName(cluster: Cluster): string | undefined {
  const defaults = cluster.list("StorageClass").filter(isDefaultClass);
  const newest = maxBy(defaults, ({ metadata }) => Date.parse(metadata.creationTimestamp ?? "") || 0);
  return newest?.metadata.name ?? (cluster.gap("StorageClass") ? UNREAD_DEFAULT : undefined);
}

/** A new claim that names no class gets the default one. */
export function admitClaim(cluster: Cluster, claim: PersistentVolumeClaim): PersistentVolumeClaim {
  if (claim.spec.storageClassName !== undefined || storageClassOf(claim)) return claim;
  return { ...claim, spec: { ...claim.spec, storageClassName: defaultClassName(cluster) } };
}

function bind(cluster: Hypothesis, claim: PersistentVolumeClaim, volume: PersistentVolume): void {
  const { name, namespace, annotations } = claim.metadata;
  const status = { phase: "Bound" };
  const boundVolume: PersistentVolume = { ...volume, spec: { ...volume.spec, claimRef: { name, namespace } }, status };
  const boundClaim: PersistentVolumeClaim = {
    ...claim,
    metadata: { ...claim.metadata, annotations: { ...annotations, [BIND_COMPLETED]: "yes" } },
    spec: { ...claim.spec, volumeName: volume.metadata.name },
    status,
  };
  cluster.assume(boundVolume);
  cluster.assume(boundClaim);
}

function provisioned(
  claim: PersistentVolumeClaim,
  storageClass: StorageClass,
  required?: NodeSelector,
): PersistentVolume {
  const name = `pvc-${claim.metadata.namespace}-${claim.metadata.name}`;
  return {
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name },
    spec: {
      storageClassName: storageClass.metadata.name,
      capacity: claim.spec.resources?.requests,
      csi: { driver: storageClass.provisioner, volumeHandle: name },
      nodeAffinity: required && { required },
    },
  };
}

/** Creates a claim, and binds it at once if the volume controller would. */
export function createClaim(cluster: Hypothesis, manifest: PersistentVolumeClaim): void {
  const claim = admitClaim(cluster, manifest);
  const storageClass = cluster.get("StorageClass", storageClassOf(claim));
  cluster.assume(claim);
  const { volumeName } = claim.spec;
  const { reserved, available } = suitableVolumes(cluster, claim);
  const waits = waitsForConsumer(storageClass);
  const existing = volumeName
    ? cluster.get("PersistentVolume", volumeName)
    : (reserved ?? (waits ? undefined : available[0]));
  if (existing) bind(cluster, claim, existing);
  else if (!volumeName && !waits && storageClass && canProvision(storageClass)) {
    bind(cluster, claim, provisioned(claim, storageClass, allowedTopology(storageClass)));
  }
}

/** A new disk stays where its driver's topology puts it, which is usually the node's zone. */
function homeOf(cluster: Cluster, { claim, storageClass }: WaitingClaim, node: NodeInfo): NodeSelector | undefined {
  const driver = cluster.get("CSINode", node.name)?.spec.drivers?.find(({ name }) => name === storageClass.provisioner);
  const keys = driver?.topologyKeys ?? (claim.spec.accessModes?.includes("ReadWriteMany") ? [] : [ZONE_LABEL]);
  const matchExpressions = requirementsFrom(node.labels, keys);
  return matchExpressions.length > 0 ? { nodeSelectorTerms: [{ matchExpressions }] } : undefined;
}

/** Gives each claim that waited for a node its volume there. */
export function bindWaitingClaims(cluster: Hypothesis, pod: Pod, node: NodeInfo): void {
  const waiting = waitingClaims(cluster, podClaims(cluster, pod));
  const { volumes } = planBinding(cluster, waiting, node);
  for (const each of waiting) {
    const { claim, storageClass } = each;
    bind(cluster, claim, volumes.get(claim) ?? provisioned(claim, storageClass, homeOf(cluster, each, node)));
  }
}
