import type { FitState } from "@/lib/report/pool-fit";
import type { ReasonKind } from "@/lib/report/reason-kind";
import type { NodeDevice } from "@/lib/scheduler/plugins/dynamic-resources/node-devices";

/** One amount for each of the map's `resources`, in their order. */
export type Amounts = number[];

export interface Capacity {
  allocatable: Amounts;
  requested: Amounts;
  /** The part of what is free that no pod can use. */
  stranded?: Amounts;
}

/** `closed` is `never` on a pool that the pod was not meant for, where that is expected. */
export type TileState = "fits" | "full" | "never" | "closed" | "unknown";

export interface TileVerdict {
  state: TileState;
  /** What closes the node, the most important first. */
  kinds: ReasonKind[];
  /** The same in a few words. */
  note: string;
}

/** What a what-if does to the pods of one node. */
export interface Traffic {
  arrived: number;
  /** What the pods that arrive request. */
  taken: Amounts;
  /** Pods that leave and find another node. */
  moved: number;
  /** Pods that leave and find none, and the names of their workloads. */
  stuck: number;
  casualties: string[];
}

/** One node. */
export interface Tile extends Capacity {
  name: string;
  /** Its value of the label that the columns follow, or "" without one. */
  column: string;
  condition?: "cordoned" | "not ready" | "unreachable" | "removed";
  /** The resource whose exhaustion strands the others. */
  exhausted?: string;
  /** What each of its pods requests, but for the chosen workload's. Only a small cluster has this. */
  pods?: Amounts[];
  devices?: Pick<NodeDevice, "state" | "used" | "group">[];

  // With a chosen workload.
  verdict?: TileVerdict;
  /** Its replicas on this node, and what they request. */
  own?: { replicas: number; requested: Amounts };
  /** A workload on this node that repels it, or holds its host port. */
  neighbour?: string;
  /** A claim whose volume is tied to this very node. */
  volume?: string;

  // With a chosen fix, or a what-if.
  isOpened?: boolean;
  isNew?: boolean;
  traffic?: Traffic;
}

/** One pool. Its amounts are the sums over its nodes, but for those that are unreachable. */
export interface Band extends Capacity {
  name: string;
  /** Those that all its nodes have. */
  taints: string[];
  canGrow: boolean;
  tiles: Tile[];
  verdict?: { state: FitState; fit: number; isMeant: boolean };
  /** The chosen fix lets the workload in, though podfit cannot tell on which nodes. */
  isOpened?: boolean;
}

/** One value of the label that the columns follow, which is usually a zone. */
export interface MapColumn {
  name: string;
  /** A claim of the chosen pod whose volume is tied to this column. */
  volume?: string;
  /** The pods that its spread constraint counts here, and whether that leaves room for one more. */
  spread?: { pods: number; isAtLimit: boolean };
}

export interface Chosen {
  kind: string;
  namespace: string;
  name: string;
  /** The pod that is judged. */
  pod: string;
  running: number;
  waiting: number;
  summary: string;
  asked: Amounts;
  /** Labels that it spreads over, which the columns can follow. */
  spreadKeys: string[];
}

export interface ClusterMap {
  resources: string[];
  columns: MapColumn[];
  bands: Band[];
  chosen?: Chosen;
  /** Some pods could not be read, so nodes may be fuller than they are drawn. */
  lacksPods: boolean;
}
