import { groupBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { namespaceOf } from "@/lib/k8s/kinds";
import { reasonsByNode } from "../../explain";
import type { ReasonTable, SchedulerPlugin } from "../../plugin";
import type { ReasonOf } from "../../reasons";
import { type Status, unresolvable, unschedulable } from "../../status";
import { TOPICS } from "../../topics";
import { unread } from "../../unknowns";
import { claimNotFound, isCertainlyMissing, podClaims } from "../../volumes/pod-claims";
import {
  attachLimits,
  NOT_REGISTERED,
  type NodeVolumes,
  nodeVolumesIn,
  volumeCounts,
  volumesOfPods,
} from "./attachments";

const OVER_LIMIT = unschedulable("node(s) exceed max volume count");

export type VolumeLimitReason =
  | { code: "volume-limit"; driver: string; limit: number; used: number; adding: number }
  | { code: "csi-driver-missing"; driver: string };

const REASONS: ReasonTable<VolumeLimitReason> = {
  "volume-limit": {
    label: "attach limit",
    obstacle: ({ limit }) => `the limit of ${limit} attached volumes`,
    isTemporary: () => true,
    clause: ({ driver, limit, used, adding }) =>
      `it adds ${counted(adding, "volume")} of driver ${code(driver)} to a node that has ${used} attached and allows ${limit}`,
    topic: TOPICS.attachLimits,
    meaning: ({ driver, limit }) =>
      `A machine can have only so many disks attached: here ${limit} of driver ${code(driver)}, whatever cpu and memory are free.`,
  },
  "csi-driver-missing": {
    label: "CSI driver",
    obstacle: ({ driver }) => `having no CSI driver ${code(driver)}`,
    clause: ({ driver }, { many }) =>
      `its volumes need CSI driver ${code(driver)}, which has not registered on ${many ? "these nodes" : "this node"}`,
    topic: TOPICS.attachLimits,
    meaning: ({ driver }) =>
      `CSIDriver ${code(driver)} sets ${code("preventPodSchedulingIfMissing")}, so pods with its volumes go only to nodes where its node plugin runs.`,
  },
};

/** For each driver that the pod adds volumes to: used + new ≤ the node's limit, if it states one. */
export const nodeVolumeLimits: SchedulerPlugin<"NodeVolumeLimits", VolumeLimitReason> = {
  name: "NodeVolumeLimits",
  title: "Volume slots",
  reads: [
    "Pod",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "StorageClass",
    "CSINode",
    "CSIDriver",
    "VolumeAttachment",
  ],
  reasons: REASONS,
  preFilter(pod, cluster) {
    if (!pod.spec.volumes) return undefined;
    const claims = podClaims(cluster, pod);
    const missing = claims.find(isCertainlyMissing);
    if (missing) {
      const status = unresolvable(`looking up PVC ${namespaceOf(pod)}/${missing.name}: ${claimNotFound(missing)}`);
      return { filter: () => status, explain: () => [] };
    }
    const wanted = volumesOfPods(cluster, [pod]);
    const ownUnknowns = claims.flatMap((use) => use.unknowns);
    if (wanted.size === 0 && ownUnknowns.length === 0) return undefined;

    const demands = [...groupBy([...wanted.keys()], (volume) => wanted.get(volume) ?? "")].map(
      ([driver, volumes]): Demand => ({
        driver,
        volumes,
        limits: attachLimits(cluster, driver),
        usedOn: volumeCounts(cluster, driver),
      }),
    );
    const counted = ["Pod", "PersistentVolumeClaim", "PersistentVolume"];
    const usageUnknowns = unread(
      cluster,
      cluster.features.VolumeLimitsCountAttachments ? [...counted, "VolumeAttachment"] : counted,
    );
    const limitUnknowns = unread(cluster, ["CSINode"]);
    const volumesOn = nodeVolumesIn(cluster);

    const checked = cluster.features.VolumeLimitScaling ? demands : [];
    const required = checked.filter(
      ({ driver }) => cluster.get("CSIDriver", driver)?.spec?.preventPodSchedulingIfMissing,
    );
    const driverUnknowns = checked.some(({ driver }) => !cluster.get("CSIDriver", driver))
      ? unread(cluster, ["CSIDriver"])
      : [];

    function filter(node: NodeInfo): Status {
      if (limitUnknowns.length > 0 && !cluster.get("CSINode", node.name)) return "unknown";
      for (const demand of required) {
        if (isMissing(demand, node)) return unschedulable(`${demand.driver} CSI driver is not installed on the node`);
      }
      if (driverUnknowns.length > 0 && checked.some((demand) => isMissing(demand, node))) return "unknown";
      let passed: Status = "pass";
      for (const demand of demands) {
        if (!isLimited(demand, node)) continue;
        if (excess(demand, node, volumesOn)) return OVER_LIMIT;
        if (usageUnknowns.length > 0) passed = "unknown";
      }
      return passed;
    }

    const reasonsOn = (node: NodeInfo): VolumeLimitReason[] => [
      ...required
        .filter((demand) => isMissing(demand, node))
        .map(({ driver }) => ({ code: "csi-driver-missing" as const, driver })),
      ...demands.flatMap((demand) => (isLimited(demand, node) && excess(demand, node, volumesOn)) || []),
    ];

    return {
      unknowns: ownUnknowns,
      whyUnknown: [...limitUnknowns, ...usageUnknowns, ...driverUnknowns],
      filter,
      explain: (nodes) =>
        reasonsByNode(nodes, reasonsOn, (reason) => `${reason.driver} ${"limit" in reason && reason.limit}`),
    };
  },
};

/** The pod's volumes of one driver. */
interface Demand {
  driver: string;
  volumes: string[];
  limits: Float64Array;
  usedOn(node: NodeInfo): number;
}

function limitOn({ limits }: Demand, { index }: NodeInfo): number {
  return limits[index] ?? NOT_REGISTERED;
}

function isMissing(demand: Demand, node: NodeInfo): boolean {
  return limitOn(demand, node) === NOT_REGISTERED;
}

function isLimited(demand: Demand, node: NodeInfo): boolean {
  return !isMissing(demand, node) && Number.isFinite(limitOn(demand, node));
}

/** A volume that is attached but that no pod here uses counts both as used and as new. */
function excess(
  demand: Demand,
  node: NodeInfo,
  volumesOn: (node: NodeInfo) => NodeVolumes,
): ReasonOf<"volume-limit"> | undefined {
  const { driver, volumes } = demand;
  const limit = limitOn(demand, node);
  const used = demand.usedOn(node);
  if (used + volumes.length <= limit) return undefined;
  const { inUse } = volumesOn(node);
  let adding = 0;
  for (const volume of volumes) if (!inUse.has(volume)) adding++;
  return adding > 0 && used + adding > limit ? { code: "volume-limit", driver, limit, used, adding } : undefined;
}
