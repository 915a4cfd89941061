import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { InTreeDisks, PersistentVolume } from "@/lib/k8s/types/storage";
import type { Cluster } from "@/lib/model/cluster";
import { type PodClaim, podClaims } from "./pod-claims";

/** Volumes by a name that is unique in the cluster, each with its CSI driver. */
export type DriversByVolume = Map<string, string>;

interface Attachable {
  driver: string;
  handle: string;
}

const lastSegment = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** In-tree disks count against the limit of the CSI driver that took them over. */
const MIGRATED: { provisioner: string; driver: string; handleOf(disks: InTreeDisks): string | undefined }[] = [
  {
    provisioner: "kubernetes.io/aws-ebs",
    driver: "ebs.csi.aws.com",
    handleOf: ({ awsElasticBlockStore: disk }) => disk && lastSegment(disk.volumeID),
  },
  {
    provisioner: "kubernetes.io/gce-pd",
    driver: "pd.csi.storage.gke.io",
    handleOf: ({ gcePersistentDisk: disk }) => disk && `projects/UNSPECIFIED/zones/UNSPECIFIED/disks/${disk.pdName}`,
  },
  {
    provisioner: "kubernetes.io/azure-disk",
    driver: "disk.csi.azure.com",
    handleOf: (disks) => disks.azureDisk?.diskURI,
  },
  {
    provisioner: "kubernetes.io/cinder",
    driver: "cinder.csi.openstack.org",
    handleOf: (disks) => disks.cinder?.volumeID,
  },
];

export function migratedDisk(disks: InTreeDisks): Attachable | undefined {
  for (const { driver, handleOf } of MIGRATED) {
    const handle = handleOf(disks);
    if (handle !== undefined) return { driver, handle };
  }
  return undefined;
}

function ofVolume({ spec }: PersistentVolume): Attachable | undefined {
  return spec.csi ? { driver: spec.csi.driver, handle: spec.csi.volumeHandle } : migratedDisk(spec);
}

/** A claim without a volume counts as one, under its class's provisioner. */
function ofClaim({ claim, volume, storageClass }: PodClaim): Attachable | undefined {
  if (volume) return ofVolume(volume);
  if (!claim || !storageClass) return undefined;
  const migrated = MIGRATED.find(({ provisioner }) => provisioner === storageClass.provisioner);
  return { driver: migrated?.driver ?? storageClass.provisioner, handle: `claim ${fullName(claim)}` };
}

export function volumesOfPods(cluster: Cluster, pods: Iterable<Pod>): DriversByVolume {
  const volumes: DriversByVolume = new Map();
  for (const pod of pods) {
    if (!pod.spec.volumes) continue;
    for (const found of [...podClaims(cluster, pod).map(ofClaim), ...pod.spec.volumes.map(migratedDisk)]) {
      if (found) volumes.set(`${found.driver}/${found.handle}`, found.driver);
    }
  }
  return volumes;
}

/** By node name, the CSI volumes that a VolumeAttachment holds there, whether or not a pod still uses them. */
export function attachedVolumes(cluster: Cluster): ReadonlyMap<string, DriversByVolume> {
  const collect = (): Map<string, DriversByVolume> => {
    const byNode = new Map<string, DriversByVolume>();
    for (const { spec } of cluster.list("VolumeAttachment")) {
      const handle = cluster.get("PersistentVolume", spec.source.persistentVolumeName ?? "")?.spec.csi?.volumeHandle;
      if (handle === undefined) continue;
      byNode.set(
        spec.nodeName,
        (byNode.get(spec.nodeName) ?? new Map()).set(`${spec.attacher}/${handle}`, spec.attacher),
      );
    }
    return byNode;
  };
  return cluster.memo(attachedVolumes, collect, ["VolumeAttachment", "PersistentVolume"]);
}
