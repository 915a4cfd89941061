import { code } from "@/lib/base/prose";
import { formatSelector } from "@/lib/k8s/selectors";
import type { LabelSelector, NodeSelector } from "@/lib/k8s/types/meta";
import { amount, selectorTerms } from "@/lib/k8s/words";
import type { ReasonTable, ReasonWords } from "../../plugin";
import type { ReasonOf } from "../../reasons";
import { TOPICS } from "../../topics";
import { claimFirst, diskStays } from "../../volumes/words";

export type VolumeBindingReason =
  | { code: "claim-missing"; claim: string; ephemeral: boolean }
  | { code: "claim-lost"; claim: string; volume: string }
  | { code: "claim-deleting"; claim: string }
  | { code: "claim-not-owned"; claim: string }
  | {
      code: "claim-unbound";
      claim: string;
      storageClass?: string;
      why: "no-class" | "class-missing" | "immediate" | "binding-unfinished";
    }
  | { code: "volume-missing"; claim: string; volume: string }
  | { code: "volume-affinity"; claim: string; volume: string; required: NodeSelector }
  | { code: "claim-selected-node"; claim: string; node: string }
  | {
      code: "no-volume-to-bind";
      claim: string;
      storageClass: string;
      /** Why no volume can be provisioned either. */
      why: "no-provisioner" | "topology";
      allowed?: NodeSelector;
      selector?: LabelSelector;
      size: number;
    }
  | { code: "no-storage-capacity"; claim: string; storageClass: string; size: number; largest: number };

function unboundClause({ claim, storageClass = "", why }: ReasonOf<"claim-unbound">): string {
  return `claim ${code(claim)} ${
    {
      "no-class": "names no StorageClass, so nothing will provision its volume",
      "class-missing": `names StorageClass ${code(storageClass)}, which does not exist`,
      immediate: `still has no volume from StorageClass ${code(storageClass)}, which binds before scheduling`,
      "binding-unfinished": "names a volume, but has not been bound to it",
    }[why]
  }`;
}

function noVolumeClause({ claim, storageClass, why, allowed, selector, size }: ReasonOf<"no-volume-to-bind">): string {
  const needs = `claim ${code(claim)} needs a free volume of ${amount("storage", size)}${selector ? ` with ${code(formatSelector(selector))}` : ""}`;
  const only = allowed ? `only for nodes with ${selectorTerms(allowed)}` : "only for other nodes";
  return `${needs}, and StorageClass ${code(storageClass)} ${why === "topology" ? `makes volumes ${only}` : "has none within reach and no provisioner to make one"}`;
}

const VOLUME_GONE: Omit<ReasonWords<{ claim: string; volume: string }>, "label"> = {
  clause: ({ claim, volume }) => `claim ${code(claim)} is bound to volume ${code(volume)}, which no longer exists`,
  topic: TOPICS.volumes,
  meaning: ({ claim, volume }) =>
    `${claimFirst(claim)} It still points at the PersistentVolume ${code(volume)}, which was deleted. The disk behind it may still exist.`,
};

export const VOLUME_BINDING_REASONS: ReasonTable<VolumeBindingReason> = {
  "claim-missing": {
    label: "claim",
    clause: ({ claim, ephemeral }) =>
      ephemeral
        ? `claim ${code(claim)}, for its ephemeral volume, has not been created yet`
        : `claim ${code(claim)} does not exist in its namespace`,
    topic: TOPICS.volumes,
    meaning: ({ claim }) => `${claimFirst(claim)} A claim must be in the pod's own namespace.`,
  },
  "claim-lost": { ...VOLUME_GONE, label: "claim" },
  "claim-deleting": {
    label: "claim",
    clause: ({ claim }) => `claim ${code(claim)} is being deleted`,
    topic: TOPICS.volumes,
    meaning: ({ claim }) => `${claimFirst(claim)} It was deleted, and lingers only until no pod uses it.`,
  },
  "claim-not-owned": {
    label: "claim",
    clause: ({ claim }) =>
      `claim ${code(claim)}, which its ephemeral volume needs, exists already and belongs to something else`,
    topic: TOPICS.volumes,
    meaning: ({ claim }) =>
      `An ephemeral volume's claim is named after the pod and the volume. The name ${code(claim)} is taken by a claim that was not made for this pod.`,
  },
  "claim-unbound": {
    label: "claim",
    clause: unboundClause,
    topic: TOPICS.classes,
    meaning: ({ claim }) =>
      `${claimFirst(claim)} A StorageClass says who makes the volume. Unless the class waits for a pod (${code("WaitForFirstConsumer")}), the volume must exist first; the scheduler calls such a claim "immediate", even when it has no class.`,
  },
  "volume-missing": { ...VOLUME_GONE, label: "volume" },
  "volume-affinity": {
    label: "volume",
    clause: ({ claim, volume, required }) =>
      `claim ${code(claim)} is bound to volume ${code(volume)}, which only nodes with ${selectorTerms(required)} can reach`,
    topic: TOPICS.volumes,
    meaning: diskStays,
  },
  "claim-selected-node": {
    label: "volume",
    clause: ({ claim, node }) => `the volume for claim ${code(claim)} is already being made for node ${code(node)}`,
    topic: TOPICS.classes,
    meaning: ({ claim, node }) =>
      `The scheduler once chose node ${code(node)} and asked for the volume of ${code(claim)} to be made there. Until the provisioner succeeds or gives up, no other node will do.`,
  },
  "no-volume-to-bind": {
    label: "no volume",
    clause: noVolumeClause,
    topic: TOPICS.classes,
    meaning: ({ claim, storageClass }) =>
      `Claim ${code(claim)} gets its volume when the pod is placed. A node will do only if it can reach a free volume of class ${code(storageClass)}, or the class can make one there.`,
  },
  "no-storage-capacity": {
    label: "storage",
    clause: ({ claim, size, storageClass, largest }) =>
      `claim ${code(claim)} needs ${amount("storage", size)}, and StorageClass ${code(storageClass)} has room for at most ${amount("storage", largest)} there`,
    topic: TOPICS.capacity,
    meaning: ({ storageClass }) =>
      `The driver behind ${code(storageClass)} reports how much room it has near each node, and the scheduler skips nodes with too little.`,
  },
};
