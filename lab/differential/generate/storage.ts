import type { KubeObject } from "../../api";
import { among } from "./selectors";
import { type Draw, ZONE, ZONES } from "./vocabulary";

export const STORAGE_API = "storage.k8s.io/v1";
export const DISK_DRIVER = "disk.example.com";
export const METERED_DRIVER = "metered.example.com";
const MIGRATED = { "kubernetes.io/aws-ebs": "ebs.csi.aws.com", "kubernetes.io/gce-pd": "pd.csi.storage.gke.io" };

function storageClasses({ random }: Draw): KubeObject[] {
  const zones = (): object => ({ matchLabelExpressions: [{ key: ZONE, values: random.sample(ZONES, 1, 2) }] });
  const classes = {
    disk: { provisioner: DISK_DRIVER },
    zonal: { provisioner: DISK_DRIVER, allowedTopologies: [zones()] },
    metered: { provisioner: METERED_DRIVER },
    local: { provisioner: "kubernetes.io/no-provisioner" },
    "in-tree": { provisioner: "kubernetes.io/aws-ebs" },
    immediate: { provisioner: DISK_DRIVER, volumeBindingMode: "Immediate" },
  };
  return Object.entries(classes).map(([name, fields]) => ({
    apiVersion: STORAGE_API,
    kind: "StorageClass",
    metadata: { name },
    volumeBindingMode: "WaitForFirstConsumer",
    ...fields,
  }));
}

function csiNode({ random }: Draw, name: string): KubeObject {
  const drivers = random.sample([DISK_DRIVER, METERED_DRIVER, ...Object.values(MIGRATED)], 2, 4).map((driver) => ({
    name: driver,
    nodeID: name,
    allocatable: random.maybe(0.85, () => ({ count: random.pick([0, 1, 1, 1, 2, 2, 3]) })),
  }));
  const migrated = random.sample(Object.keys(MIGRATED), 0, 2).join();
  const annotations = random.maybe(0.7, () => ({ "storage.alpha.kubernetes.io/migrated-plugins": migrated }));
  return { apiVersion: STORAGE_API, kind: "CSINode", metadata: { name, annotations }, spec: { drivers } };
}

function capacity({ random }: Draw, index: number): KubeObject {
  const inZones = { matchExpressions: [among(ZONE, random.sample(ZONES, 1, 2))] };
  return {
    apiVersion: STORAGE_API,
    kind: "CSIStorageCapacity",
    metadata: { name: `capacity-${index}`, namespace: "default" },
    storageClassName: random.pick(["metered", "metered", "metered", "disk"]),
    nodeTopology: random.perhaps(0.9, [{}, inZones, inZones, { matchLabels: { disk: "ssd" } }]),
    capacity: random.perhaps(0.9, ["0", "5Gi", "10Gi", "100Gi"]),
    maximumVolumeSize: random.perhaps(0.35, ["1Gi", "10Gi", "50Gi"]),
  };
}

function attachment({ random, nodes }: Draw, volume: string, index: number): KubeObject {
  return {
    apiVersion: STORAGE_API,
    kind: "VolumeAttachment",
    metadata: { name: `attachment-${index}` },
    spec: {
      attacher: random.pick([DISK_DRIVER, DISK_DRIVER, METERED_DRIVER]),
      nodeName: random.pick(nodes),
      source: { persistentVolumeName: volume },
    },
  };
}

/** Classes, drivers, their limits and capacity, and attachments of some of these volumes. */
export function storage(draw: Draw, volumes: string[]): KubeObject[] {
  const { random, nodes } = draw;
  const driver = (name: string, storageCapacity: boolean): KubeObject => ({
    apiVersion: STORAGE_API,
    kind: "CSIDriver",
    metadata: { name },
    spec: { storageCapacity },
  });
  return [
    ...storageClasses(draw),
    driver(METERED_DRIVER, true),
    driver(DISK_DRIVER, random.chance(0.1)),
    ...nodes.filter(() => random.chance(0.7)).map((name) => csiNode(draw, name)),
    ...random.times(1, 5, (index) => capacity(draw, index)),
    ...random.times(4, 12, (index) => attachment(draw, random.pick([...volumes, "gone"]), index)),
  ];
}
