import { type DemoObject, object, suffixOf } from "./builders";
import { NODES, ZONE_LABEL } from "./pools";
import { statefulSet, type WorkloadOptions } from "./workloads";

const DRIVER = "ebs.csi.aws.com";
const STORAGE = "storage.k8s.io/v1";

export function claimSpec(size: string, storageClassName?: string): object {
  return {
    accessModes: ["ReadWriteOnce"],
    volumeMode: "Filesystem",
    resources: { requests: { storage: size } },
    ...(storageClassName && { storageClassName }),
  };
}

/** A claim, and the disk in `zone` that it is bound to. */
export function boundClaim(id: string, size: string, zone: string): DemoObject[] {
  const { name, namespace, uid } = object("v1", "PersistentVolumeClaim", id).metadata;
  const volumeName = `pvc-${uid}`;
  const [capacity, accessModes] = [{ storage: size }, ["ReadWriteOnce"]];
  const nodeSelectorTerms = [{ matchExpressions: [{ key: ZONE_LABEL, operator: "In", values: [zone] }] }];
  const claim = { spec: { ...claimSpec(size, "gp3"), volumeName }, status: { phase: "Bound", capacity, accessModes } };
  const spec = {
    capacity,
    accessModes,
    volumeMode: "Filesystem",
    storageClassName: "gp3",
    persistentVolumeReclaimPolicy: "Delete",
    claimRef: { kind: "PersistentVolumeClaim", name, namespace, uid },
    csi: { driver: DRIVER, volumeHandle: `vol-0${suffixOf(id, 16, "0123456789abcdef")}` },
    nodeAffinity: { required: { nodeSelectorTerms } },
  };
  return [
    object("v1", "PersistentVolumeClaim", id, claim, { annotations: { "pv.kubernetes.io/bind-completed": "yes" } }),
    object("v1", "PersistentVolume", volumeName, { spec, status: { phase: "Bound" } }),
  ];
}

/** A StatefulSet with a disk for each replica: in its node's zone, or for a Pending replica in `pendingIn`. */
export function withDisks(
  now: Date,
  id: string,
  size: string,
  options: WorkloadOptions,
  pendingIn: string[] = [],
): DemoObject[] {
  const zones = (options.on ?? []).flatMap((node) => NODES.find(({ name }) => name === node)?.zone ?? []);
  const claimId = (ordinal: number): string => `${id.replace("/", "/data-")}-${ordinal}`;
  return [
    ...statefulSet(now, id, { ...options, pending: pendingIn.length, claim: claimSpec(size, "gp3") }),
    ...[...zones, ...pendingIn].flatMap((zone, ordinal) => boundClaim(claimId(ordinal), size, zone)),
  ];
}

/** Neither class is the default. */
export function storageObjects(): DemoObject[] {
  const storageClass = { provisioner: DRIVER, volumeBindingMode: "WaitForFirstConsumer" };
  const driverOn = (nodeID: string): object => ({
    name: DRIVER,
    nodeID,
    topologyKeys: [ZONE_LABEL],
    allocatable: { count: 25 },
  });
  return [
    object(STORAGE, "StorageClass", "gp3", { ...storageClass, reclaimPolicy: "Delete" }),
    object(STORAGE, "StorageClass", "io2-retained", { ...storageClass, reclaimPolicy: "Retain" }),
    object(STORAGE, "CSIDriver", DRIVER, { spec: { attachRequired: true, storageCapacity: false } }),
    ...NODES.map(({ name }) => object(STORAGE, "CSINode", name, { spec: { drivers: [driverOn(name)] } })),
  ];
}
