import type { FilterReason } from "@/lib/scheduler/filter-result";
import type { Backoff, Limit, NodeGroup } from "./node-group";

/** What the cluster does not say of a new node. */
export type UnknownOfNode =
  /** An autoscaled group with no nodes: its labels, taints and size are kept at the cloud provider. */
  | "everything"
  /** Labels and taints admit the pod, but no machine that is known to be large enough was seen. */
  | "size"
  /** The pod asks for labels, devices or storage that only a running node would show. */
  | "details"
  /** Something that the pod needs could not be read or modelled. */
  | "unread";

/** Whether a new node of a pool would take a pod. `group` is the one that comes closest. */
export type ScaleUp = { group: NodeGroup } & (
  | { outcome: "fits"; machine?: string; zone?: string }
  /** `needed` is the least limit that lets the node in. With `unknown`, raising it may not be enough. */
  | { outcome: "at-limit"; limit: Limit; needed: number; unknown?: UnknownOfNode }
  | { outcome: "backoff"; backoff: Backoff; unknown?: UnknownOfNode }
  /** The reasons are about a node that is not in the cluster, so it has no pool. */
  | { outcome: "would-not-fit"; filterReasons: FilterReason[]; isUnselected?: boolean }
  | { outcome: "unknown"; unknown: UnknownOfNode }
);
