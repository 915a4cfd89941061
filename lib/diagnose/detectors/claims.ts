import { maxBy } from "@/lib/base/collections";
import { claimSize, NO_PROVISIONER, storageClassOf, volumeSize } from "@/lib/k8s/claims";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { matchesNodeSelector } from "@/lib/k8s/selectors";
import type { PersistentVolume, PersistentVolumeClaim } from "@/lib/k8s/types/storage";
import type { FilterReason } from "@/lib/scheduler/filter-result";
import type { ReasonOf } from "@/lib/scheduler/reasons";
import { type Blockage, type Detector, scopeOf } from "../blockage";
import type { Cause, Released, VolumeObstacle, VolumeReason } from "../cause";
import { latestEvent } from "../events";
import { holdersOf } from "../holders";
import { closest } from "../near-misses/likeness";
import { provisioningProblem } from "../provisioning";
import { tieOf } from "../volume-ties";

const VOLUME_FILTERS = ["VolumeRestrictions", "NodeVolumeLimits", "VolumeBinding", "VolumeZone"];

function isAboutVolumes(filterReason: FilterReason): filterReason is FilterReason & { reason: VolumeReason } {
  return VOLUME_FILTERS.includes(filterReason.filter) && !tieOf(filterReason.reason);
}

/** Counts only where no provisioner would make a new volume. One released by a claim of the same name is preferred. */
function releasedFor({ cluster, pod, nodes }: Blockage, name: string): Released | undefined {
  const namespace = namespaceOf(pod);
  const claim = cluster.get("PersistentVolumeClaim", name, namespace);
  if (!claim) return undefined;
  const { volumeName, accessModes = [] } = claim.spec;
  const provisioner = cluster.get("StorageClass", storageClassOf(claim))?.provisioner ?? NO_PROVISIONER;
  if (!volumeName && provisioner !== NO_PROVISIONER) return undefined;
  const suits = (volume: PersistentVolume): boolean => {
    const { spec, status, metadata } = volume;
    const required = spec.nodeAffinity?.required;
    return (
      status?.phase === "Released" &&
      spec.persistentVolumeReclaimPolicy !== "Delete" &&
      (volumeName || metadata.name) === metadata.name &&
      storageClassOf(volume) === storageClassOf(claim) &&
      volumeSize(volume) >= claimSize(claim) &&
      accessModes.every((mode) => spec.accessModes?.includes(mode)) &&
      (!required || nodes.some((node) => matchesNodeSelector(required, node)))
    );
  };
  const volume = maxBy(cluster.list("PersistentVolume").filter(suits), ({ spec: { claimRef } }) =>
    Number(claimRef?.namespace === namespace && claimRef.name === name),
  );
  return volume && { volume, claim: name };
}

function unbound(blockage: Blockage, reason: ReasonOf<"claim-unbound">): Cause {
  const { cluster, pod } = blockage;
  const claim = cluster.get("PersistentVolumeClaim", reason.claim, namespaceOf(pod));
  const classes = cluster.list("StorageClass");
  const meant = reason.why === "class-missing" ? closest(reason.storageClass ?? "", namesOf(classes))?.text : undefined;
  const event = claim && latestEvent(cluster, [claim], ["ProvisioningFailed"])?.message;
  const problem = claim && provisioningProblem(cluster, claim);
  const released = releasedFor(blockage, reason.claim);
  return { code: "claim-unbound", reason, claim, classes, meant, event, problem, released };
}

/** Listed from the one that is closest to binding. */
const OBSTACLES: [VolumeObstacle, (volume: PersistentVolume, claim: PersistentVolumeClaim) => boolean][] = [
  ["elsewhere", () => true],
  ["mismatch", ({ spec }, claim) => claim.spec.accessModes?.some((mode) => !spec.accessModes?.includes(mode)) ?? false],
  ["released", ({ status }) => status?.phase === "Released"],
  ["too-small", (volume, claim) => volumeSize(volume) < claimSize(claim)],
  ["taken", ({ status }) => status?.phase === "Bound"],
];

/** Why the hand-made volumes of a claim's class do not serve it. */
function obstacleTo({ cluster, pod }: Blockage, reason: ReasonOf<"no-volume-to-bind">): VolumeObstacle | undefined {
  const claim = cluster.get("PersistentVolumeClaim", reason.claim, namespaceOf(pod));
  const volumes = cluster.list("PersistentVolume").filter((volume) => storageClassOf(volume) === reason.storageClass);
  if (!claim || volumes.length === 0) return undefined;
  return OBSTACLES[
    Math.min(...volumes.map((volume) => OBSTACLES.findLastIndex(([, holds]) => holds(volume, claim))))
  ]?.[0];
}

/** Claims that are missing, unbound or in use, and nodes that can attach no more. */
export const claims: Detector = (blockage) => {
  const { cluster, pod, filterReasons } = blockage;
  return filterReasons.filter(isAboutVolumes).map((filterReason): Cause => {
    const reason: VolumeReason = filterReason.reason;
    if (reason.code === "claim-unbound") return unbound(blockage, reason);
    const holders = "holders" in reason ? holdersOf(cluster, reason.holders, pod) : [];
    const obstacle = reason.code === "no-volume-to-bind" ? obstacleTo(blockage, reason) : undefined;
    const released = reason.code === "no-volume-to-bind" ? releasedFor(blockage, reason.claim) : undefined;
    return { code: "volume", scope: scopeOf(blockage, filterReason), reason, holders, obstacle, released };
  });
};
