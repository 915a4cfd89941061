import type { Placement } from "@/lib/edits/writing";
import type { Judgement } from "@/lib/engine/judge";
import type { Reason } from "@/lib/engine/reasons";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import type { Pool } from "@/lib/model/pools/pool";
import type { Editable } from "./editable";

/** One step towards a fix. */
export interface Edit {
  /** What it edits. A later edit with the same id takes this one's place. */
  id: string;
  title: string;
  cost: number;
  after: Placement;
  /** Set when it sends the pod to one pool. */
  pool?: string;
  weakens?: string;
  alsoNeeds?: string;
}

/** A rollout that has stopped. The cluster is as it was at that moment. */
export interface Standstill {
  cluster: Cluster;
  editable: Editable;
  /** With the edits so far. */
  placement: Placement;
  /** The pod that cannot go on. */
  pod: Pod;
  /** The workload's pods that have a node, and those of them that the rollout has yet to replace. */
  ownPods: Pod[];
  oldPods: Pod[];
  /** How many pods still need a place, this one included. */
  missing: number;
}

/** Nodes of one pool that refuse the pod in the same way. */
export interface Obstacle extends Standstill {
  judgement: Judgement;
  pool: Pool;
  /** It is the pool that the pod was evidently meant for. */
  intended: boolean;
  /** The edits so far have only corrected slips. */
  onlyCorrected: boolean;
  nodes: NodeState[];
  /** All the reasons of the roomiest of them, which is `node`. */
  reasons: Reason[];
  node: NodeState;
}

/** The edits that might clear one reason, or none if it is not this remedy's kind. */
export type Remedy = (reason: Reason, obstacle: Obstacle) => Edit[];
