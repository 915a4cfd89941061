import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { compareObjects } from "@/lib/cluster/object-store";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import type { InTreeDisks } from "@/lib/k8s/types/storage";
import { reasonWhere } from "../explain";
import { type NodesReason, type ReasonTable, rejectAll, type SchedulerPlugin } from "../plugin";
import type { ReasonOf } from "../reasons";
import { type Status, unschedulable } from "../status";
import { TOPICS } from "../topics";
import { unread } from "../unknowns";
import { claimNotFound, isCertainlyMissing, podClaims } from "../volumes/pod-claims";

const DISK_TAKEN = unschedulable("node(s) had no available disk");
const CLAIM_TAKEN = unschedulable(
  "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod",
);
const CLAIM_TAKEN_TO_1_33 = unschedulable(
  "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode",
);

export type VolumeInUseReason =
  { code: "claim-in-use"; claim: string; holders: Pod[] } | { code: "disk-in-use"; disk: string; holders: Pod[] };

const REASONS: ReasonTable<VolumeInUseReason> = {
  "claim-in-use": {
    label: "claim busy",
    clause: ({ claim, holders }, { name }) =>
      `claim ${code(claim)} is ${code("ReadWriteOncePod")} and is in use by ${name(holders)}`,
    topic: TOPICS.volumes,
    meaning: ({ claim }) =>
      `Only one pod in the whole cluster may use the ${code("ReadWriteOncePod")} claim ${code(claim)} at a time.`,
  },
  "disk-in-use": {
    label: "disk busy",
    clause: ({ disk, holders }, { name }) => `disk ${code(disk)} is already mounted there by ${name(holders)}`,
    topic: TOPICS.volumes,
    meaning: ({ disk }) =>
      `The pod mounts disk ${code(disk)} directly, without a claim, and two pods on one node may not both do so.`,
  },
};

/** An inline disk serves one writer per node, and a ReadWriteOncePod claim one pod in the whole cluster. */
export const volumeRestrictions: SchedulerPlugin<"VolumeRestrictions", VolumeInUseReason> = {
  name: "VolumeRestrictions",
  title: "Volumes in use",
  reads: ["Pod", "PersistentVolumeClaim", "PersistentVolume", "StorageClass"],
  reasons: REASONS,
  preFilter(pod, cluster) {
    if (!pod.spec.volumes) return undefined;
    const claims = podClaims(cluster, pod).filter(({ ephemeral }) => !ephemeral);
    const missing = claims.find(isCertainlyMissing);
    if (missing) return rejectAll(claimNotFound(missing));

    const disks = pod.spec.volumes.filter((volume) => diskName(volume) !== undefined);
    const exclusive = claims.filter(({ claim }) => claim?.spec.accessModes?.includes("ReadWriteOncePod"));
    const inUse = exclusive.flatMap(({ name }) => claimInUse(cluster, pod, name));
    const unknowns = [
      ...claims.flatMap((use) => (use.claim ? [] : use.unknowns)),
      ...(disks.length > 0 ? unread(cluster, ["Pod"]) : []),
      ...(exclusive.length > 0 ? unread(cluster, ["Pod"], namespaceOf(pod)) : []),
    ];
    if (disks.length + inUse.length + unknowns.length === 0) return undefined;
    const claimTaken = cluster.features.MessageSaysClaimIsInUse ? CLAIM_TAKEN : CLAIM_TAKEN_TO_1_33;
    const exclusiveNames = exclusive.map(({ name }) => name);

    function filter(node: NodeInfo): Status {
      if (disks.some((disk) => holdersOf(disk, node).length > 0)) return DISK_TAKEN;
      // The scheduler counts each claim in use once, and adjusts by the volumes of pods added or removed.
      let uses = inUse.length;
      for (const { pod: other, sign } of node.changes) {
        if (namespaceOf(other) === namespaceOf(pod)) uses += sign * usesOf(other, exclusiveNames);
      }
      return uses > 0 ? claimTaken : "pass";
    }

    const explain = (nodes: NodeInfo[]): NodesReason<VolumeInUseReason>[] =>
      disks.flatMap((disk) =>
        reasonWhere(
          nodes,
          (node) => holdersOf(disk, node).length > 0,
          (failing) => ({
            code: "disk-in-use",
            disk: diskName(disk) ?? "",
            holders: failing.flatMap((node) => holdersOf(disk, node)).sort(compareObjects),
          }),
        ),
      );

    return { unknowns, everywhere: inUse, filter, explain };
  },
};

function usesOf({ spec }: Pod, claims: string[]): number {
  return spec.volumes?.filter((volume) => claims.includes(volume.persistentVolumeClaim?.claimName ?? "")).length ?? 0;
}

function claimInUse(cluster: Cluster, pod: Pod, claim: string): ReasonOf<"claim-in-use">[] {
  const users = [...cluster.podIndex.claimUsers.get(`${namespaceOf(pod)}/${claim}`)];
  const holders = users
    .filter(({ spec }) => cluster.node(spec.nodeName ?? "") ?? cluster.gap("Node"))
    .sort(compareObjects);
  return holders.length > 0 ? [{ code: "claim-in-use", claim, holders }] : [];
}

function diskName({ awsElasticBlockStore, gcePersistentDisk, iscsi, rbd }: InTreeDisks): string | undefined {
  return (
    awsElasticBlockStore?.volumeID ??
    gcePersistentDisk?.pdName ??
    iscsi?.iqn ??
    (rbd && `${rbd.pool ?? "rbd"}/${rbd.image}`)
  );
}

function disksClash(a: InTreeDisks, b: InTreeDisks): boolean {
  if (diskName(a) !== diskName(b)) return false;
  if (a.awsElasticBlockStore && b.awsElasticBlockStore) return true;
  if (a.rbd && !a.rbd.monitors.some((monitor) => b.rbd?.monitors.includes(monitor))) return false;
  return (["gcePersistentDisk", "iscsi", "rbd"] as const).some(
    (type) => a[type] && b[type] && !(a[type].readOnly && b[type].readOnly),
  );
}

function holdersOf(disk: InTreeDisks, node: NodeInfo): Pod[] {
  return [...node.pods].filter(({ spec }) => spec.volumes?.some((volume) => disksClash(disk, volume)));
}
