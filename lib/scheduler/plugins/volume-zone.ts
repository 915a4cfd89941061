import { unique } from "@/lib/base/collections";
import { code, codes } from "@/lib/base/prose";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { storageClassOf } from "@/lib/k8s/claims";
import { REGION_LABEL, ZONE_LABEL } from "@/lib/k8s/selectors";
import { reasonWhere } from "../explain";
import { type NodesReason, type ReasonTable, rejectAll, type SchedulerPlugin } from "../plugin";
import { unresolvable } from "../status";
import { TOPICS } from "../topics";
import { BETA_REGION_LABEL, BETA_ZONE_LABEL } from "../volumes/in-tree";
import { awaitsNode, claimNotFound, type PodClaim, podClaims } from "../volumes/pod-claims";
import { diskStays } from "../volumes/words";

const OTHER_ZONE = unresolvable("node(s) had no available volume zone");

/** Each topology key, with the other key that is accepted on a node in its place. */
const KEYS: Readonly<Record<string, string>> = {
  [BETA_ZONE_LABEL]: ZONE_LABEL,
  [BETA_REGION_LABEL]: REGION_LABEL,
  [ZONE_LABEL]: ZONE_LABEL,
  [REGION_LABEL]: REGION_LABEL,
};

interface ZoneRule {
  claim: string;
  volume: string;
  key: string;
  values: string[];
}

export type VolumeZoneReason = ZoneRule & { code: "volume-zone"; found: string[] };

const REASONS: ReasonTable<VolumeZoneReason> = {
  "volume-zone": {
    label: "volume zone",
    clause: ({ claim, volume, key, values, found }) => {
      const here = found.length > 0 ? `, not ${codes(found, "or")}` : "";
      return `claim ${code(claim)} is bound to volume ${code(volume)}, whose ${code(key)} is ${codes(values, "or")}${here}`;
    },
    topic: TOPICS.volumes,
    meaning: diskStays,
  },
};

/** A volume's zone and region labels must include the node's. A node without any such label passes. */
export const volumeZone: SchedulerPlugin<"VolumeZone", VolumeZoneReason> = {
  name: "VolumeZone",
  title: "Volume zone",
  reads: ["PersistentVolumeClaim", "PersistentVolume", "StorageClass"],
  reasons: REASONS,
  preFilter(pod, cluster) {
    const claims = podClaims(cluster, pod).filter(({ ephemeral }) => !ephemeral);
    const rules = claims.flatMap(rulesOf);
    const explain = (nodes: NodeInfo[]): NodesReason<VolumeZoneReason>[] =>
      rules.flatMap((rule) =>
        reasonWhere(
          nodes,
          (node) => breaks(rule, node),
          (failing) => ({
            code: "volume-zone",
            ...rule,
            found: unique(failing.flatMap((node) => valueOn(node, rule) ?? [])),
          }),
        ),
      );
    const [rejection] = claims.flatMap((use) => whyNoVolume(use) ?? []);
    if (rejection) return { ...rejectAll(rejection), explain };
    const unknowns = claims.flatMap((use) => use.unknowns);
    if (rules.length + unknowns.length === 0) return undefined;
    return {
      unknowns,
      explain,
      filter: (node) => (rules.some((rule) => breaks(rule, node)) ? OTHER_ZONE : "pass"),
    };
  },
};

/** VolumeBinding explains these faults, so only the scheduler's words are needed here. */
function whyNoVolume(use: PodClaim): string | undefined {
  const { claim, volume, storageClass, unknowns } = use;
  if (volume || unknowns.length > 0 || awaitsNode(use)) return undefined;
  if (!claim) return claimNotFound(use);
  if (claim.spec.volumeName) return `persistentvolume "${claim.spec.volumeName}" not found`;
  if (!storageClassOf(claim)) return "PersistentVolumeClaim had no pv name and storageClass name";
  return storageClass
    ? "PersistentVolume had no name"
    : `storageclass.storage.k8s.io "${storageClassOf(claim)}" not found`;
}

function rulesOf({ name: claim, volume }: PodClaim): ZoneRule[] {
  return Object.keys(KEYS).flatMap((key) => {
    const values = volume?.metadata.labels?.[key]?.split("__");
    return volume && values?.every(Boolean) ? { claim, volume: volume.metadata.name, key, values } : [];
  });
}

function valueOn({ labels }: NodeInfo, { key }: ZoneRule): string | undefined {
  return labels[key] ?? labels[KEYS[key] ?? key];
}

function breaks(rule: ZoneRule, node: NodeInfo): boolean {
  const value = valueOn(node, rule);
  return value === undefined ? Object.keys(KEYS).some((key) => key in node.labels) : !rule.values.includes(value);
}
