import type { LocalCluster } from "@/lib/cluster/local-cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { NodePlatform } from "@/lib/cluster/platform-taints";
import type { CordonKeeper } from "@/lib/k8s/cordons";
import type { HostPort } from "@/lib/k8s/host-ports";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod, PodAffinityTerm } from "@/lib/k8s/types/pod";
import type { PersistentVolume, PersistentVolumeClaim, StorageClass } from "@/lib/k8s/types/storage";
import type { DaemonSet, Deployment, Workload } from "@/lib/k8s/types/workload";
import type { RolloutBudget } from "@/lib/k8s/workloads";
import type { DeviceReason } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import type { NodeRequirement } from "@/lib/scheduler/plugins/node-affinity/reasons";
import type { VolumeLimitReason } from "@/lib/scheduler/plugins/node-volume-limits/plugin";
import type { VolumeBindingReason } from "@/lib/scheduler/plugins/volume-binding/reasons";
import type { VolumeInUseReason } from "@/lib/scheduler/plugins/volume-restrictions";
import type { VolumeZoneReason } from "@/lib/scheduler/plugins/volume-zone";
import type { Reason, ReasonOf } from "@/lib/scheduler/reasons";
import type { UnknownReason } from "@/lib/scheduler/unknowns";
import type { AdmissionError } from "@/lib/simulate/admission/admit";
import type { GateKeeper } from "./gates";
import type { Misplacement, Reserved } from "./misplaced";
import type { NearMiss } from "./near-misses/kinds";
import type { ProvisioningProblem } from "./provisioning";
import type { BatchCause } from "./queues/cause";
import type { Outlook } from "./scale-up-outlook";
import type { SchedulerKeeper } from "./schedulers";
import type { Complaint, StartProblem } from "./start-problems";
import type { Symptom } from "./symptoms";

// A cause holds the objects and values that a sentence or a fix needs, and no words.
// Amounts are millicores for cpu, and whole units or bytes for the rest.

/** The nodes that a cause speaks of, out of those that the pod was meant for. */
export interface Scope {
  pool: string;
  nodes: readonly NodeInfo[];
  /** How many nodes of the pool the pod's own selectors and volumes leave. */
  of: number;
  /** Those are fewer than the whole pool. */
  narrowed: boolean;
  /** The volume that keeps the pod to these nodes, if one does. */
  tie?: VolumeTie;
  /** A local volume or a selector on the host name holds the pod to these nodes, so a new one is no use. */
  isFixed: boolean;
  local?: LocalCluster;
}

/** A workload, or a bare pod, and those of its pods that matter here. */
export interface Holder {
  kind: string;
  namespace: string;
  name: string;
  pods: Pod[];
  workload?: Workload;
  /** It is the workload of the pod being explained. */
  own: boolean;
}

/** One term of the sum that makes a pod's request. */
export interface RequestPart {
  source: "container" | "sidecar" | "init" | "pod" | "overhead";
  /** The container, or for overhead the RuntimeClass. */
  name?: string;
  amount: number;
  /** The author wrote no request: it was copied from the limit, or filled in by a LimitRange. */
  defaulted?: { from: "limit" } | { from: "limit-range"; name: string };
  /** A webhook added the container. `by` is its product, and `annotation` overrides this request. */
  injected?: { by?: string; annotation?: string };
  /** A webhook set the request of the author's own container. */
  rewritten?: Rewriter;
  /** As it stands in the spec. */
  quantity?: string;
}

/** What set a request at admission. With no `by`, it is some webhook. `autoscaler` names a VerticalPodAutoscaler. */
export interface Rewriter {
  by?: string;
  autoscaler?: string;
}

export interface Shortage {
  scope: Scope;
  resource: string;
  asked: number;
  /** Largest first. */
  parts: RequestPart[];
  /** The node that comes closest, and its figures. */
  node: NodeInfo;
  free: number;
  allocatable: number;
  /** Pods that have preempted others there. Their requests are already taken off `free`. */
  promisedTo: Pod[];
  /** A part that the author did not choose, and which could be lowered by enough. */
  unchosen?: RequestPart;
}

/** A workload that must run before a node is of use, and why it does not. */
export interface Agent {
  workload: DaemonSet | Deployment;
  /** It is the workload that is being explained. */
  isOwn?: boolean;
  state: "untolerated" | "not-selected" | "not-running" | "running";
  untolerated: Taint[];
  /** For `not-selected`: the first required label that the node lacks. */
  unmet?: string;
  /** For `not-running`: what its pod waits for. */
  waiting?: string;
}

/** Why some nodes that a rule would allow cannot take the pod. */
export interface Closed {
  domains: string[];
  nodes: readonly NodeInfo[];
  reasons: Reason[];
}

/** A claim's volume can be reached only from nodes whose label `key` has one of `values`. */
export interface VolumeTie {
  claim: string;
  key: string;
  values: string[];
}

/** Why the best of a class's existing volumes cannot be bound to a claim. */
export type VolumeObstacle = "elsewhere" | "mismatch" | "released" | "too-small" | "taken";

/** A retained volume that would serve `claim`, if it did not still name a claim that has been deleted. */
export interface Released {
  volume: PersistentVolume;
  claim: string;
}

/** A requirement on nodes that the author did not write, and what added it at admission. */
export type Imposed = { requirement: NodeRequirement } & (
  | { kind: "RuntimeClass"; name: string }
  | { kind: "Namespace"; name: string; annotation: string }
  /** The pod has it and its template does not, and no object says why. */
  | { kind: "webhook" }
);

export type SelectionCause =
  | { code: "near-miss"; misses: NearMiss[] }
  /** No node at all meets these. `offered` lists the values that nodes have for the first one's key. */
  | {
      code: "label-nowhere";
      requirements: NodeRequirement[];
      offered: string[];
      imposed?: Imposed;
      /** The only node is the user's own, so labelling it is the smaller change. */
      isOwnNode: boolean;
    }
  /** Each is met by some node, but no node meets them all. */
  | { code: "labels-conflict"; requirements: { requirement: NodeRequirement; pools: string[] }[]; imposed?: Imposed }
  | { code: "empty-term" }
  /** Admission keeps the pod to some nodes, and the other causes are about those. */
  | { code: "selector-imposed"; imposed: Imposed }
  /**
   * The nodes belong to a platform that takes pods in its own way. `agent`: a DaemonSet made the pod for such a node.
   * `optedOut`: an annotation keeps the pod off the platform. `said`: the platform has the pod, and refuses it so.
   */
  | { code: "platform-node"; scope?: Scope; platform: NodePlatform; agent: boolean; optedOut?: string; said?: string }
  /** The pod is tied by name to a node that does not exist. */
  | { code: "node-gone"; node: string; by: "nodeName" | "selector" | "daemon-set" }
  /** `chosen`: the pod's selectors ask for these nodes. `others`: when every pool is tainted, the taints of the rest. */
  | {
      code: "untolerated";
      scope: Scope;
      taints: Taint[];
      chosen: boolean;
      /** What says that the pod belongs in this pool, if it is not chosen. */
      basis: "policy" | "evidence" | "guess";
      others?: { pool: string; taints: Taint[] }[];
      /** Every node of the cluster is a control-plane node, and has these taints. */
      noWorkers: boolean;
      /** Every worker is reserved for the cluster's add-ons, and this pod shows no sign of being one. */
      onlyForAddOns: boolean;
    }
  | { code: "cordoned"; scope: Scope; keeper?: CordonKeeper }
  /** The taint is a symptom: the nodes are unwell, starting or leaving. */
  | { code: "nodes-unwell"; scope: Scope; taint: Taint; symptom: Symptom; detail?: string; agent?: Agent }
  /** Pools that the pod may also use, each with the main reason why it cannot. */
  | { code: "other-pools"; pools: { pool: string; reason: Reason }[] }
  | { code: "filter-fails"; scope: Scope; reason: Reason }
  | { code: "no-nodes" };

export type ResourceCause =
  /** `anywhere`: no node of any pool is large enough. `largerPools` are, and `canMove` says that no taint closes one of them. */
  | ({
      code: "too-big";
      anywhere: boolean;
      largerPools: string[];
      canMove: boolean;
      /** The most that one node has left for it, with what its own replicas hold there. */
      room: number;
    } & Shortage)
  /** `totalFree` adds up the scope. `leaving` are terminating pods whose room would be enough. */
  | ({
      code: "full";
      totalFree: number;
      fragmented: boolean;
      holders: (Holder & { amount: number })[];
      leaving: Pod[];
    } & Shortage)
  | { code: "pod-slots"; scope: Scope; pods: number; allocatable: number }
  | {
      code: "not-advertised";
      scope: Scope;
      resource: string;
      asked: number;
      /** The pools that do advertise it. */
      elsewhere: string[];
      /** Other forms of the same thing that these nodes offer, which the pod could ask for instead. */
      substitutes: string[];
      /** Other vendors' devices of the same kind that these nodes offer. */
      rivals: string[];
      /** Resources that these nodes offer from the same vendor, or under the same name with another prefix. */
      kindred: string[];
      plugin?: Agent;
      rewritten?: Rewriter;
    };

export type NeighbourCause =
  /** `service`: the LoadBalancer Service that k3s made this pod for. */
  | {
      code: "port-taken";
      scope: Scope;
      ports: HostPort[];
      hostNetwork: boolean;
      holders: Holder[];
      service?: { namespace: string; name: string };
    }
  | { code: "anti-affinity"; scope: Scope; term: PodAffinityTerm; holders: Holder[]; domains: number; widened: boolean }
  | { code: "repelled"; scope: Scope; term: PodAffinityTerm; holders: Holder[] }
  /** No placed pod matches. `waiting` are those that would, but have no node themselves. */
  | { code: "no-partner"; terms: PodAffinityTerm[]; namespaces: string[]; waiting: Holder[] }
  | { code: "partner-out-of-reach"; term: PodAffinityTerm; partners: Holder[]; closed: Closed }
  | { code: "topology-key-missing"; scope: Scope; rule: "spread" | "affinity"; key: string; anywhere: boolean }
  /** `closed` holds the domains that have too few pods, and so set the minimum. */
  | { code: "spread"; scope: Scope; skew: ReasonOf<"spread-skew">; closed: Closed }
  /** The new pod waits for what an old one holds, and the strategy removes no old pod first. */
  | {
      code: "rollout-deadlock";
      workload: Workload;
      budget: RolloutBudget;
      replicas: number;
      oldPods: Pod[];
      over: Cause;
    };

export type VolumeReason = VolumeBindingReason | VolumeInUseReason | VolumeLimitReason | VolumeZoneReason;

export type StorageCause =
  /** A bound volume can be reached only from some nodes. `nodes` are those, of any pool. */
  | ({
      code: "volume-stranded";
      pool: string;
      volume?: PersistentVolume;
      nodes: readonly NodeInfo[];
      /** The pod's own selector rules out the pool's nodes there. */
      deselected: boolean;
    } & VolumeTie)
  /** The nodes that the volume allows exist, and the other causes are about them. */
  | ({ code: "volume-confines" } & VolumeTie)
  | { code: "volumes-apart"; claims: VolumeTie[] }
  /** `classes` are all that exist. `meant` is the one that a missing class's name resembles. */
  | {
      code: "claim-unbound";
      reason: ReasonOf<"claim-unbound">;
      claim?: PersistentVolumeClaim;
      classes: StorageClass[];
      meant?: string;
      /** The provisioner's latest error. */
      event?: string;
      problem?: ProvisioningProblem;
      released?: Released;
    }
  | {
      code: "volume";
      scope: Scope;
      reason: VolumeReason;
      holders: Holder[];
      obstacle?: VolumeObstacle;
      released?: Released;
    }
  | { code: "devices"; scope: Scope; reason: DeviceReason };

export type ScaleUpCause = { code: "scale-up" | "pool-at-limit" | "scale-up-failing" | "pool-empty" } & Outlook;

/** What an autoscaler last said of the pod, for when its pools cannot be read. */
export type AutoscalerCause = { code: "autoscaler-event"; triggered: boolean; message: string };

export type CreationCause =
  /** `surge`: all replicas exist, and the refused pod is the extra one of a rollout. `meant`: a class of like name. */
  | { code: "refused"; refusal: AdmissionError; surge: boolean; meant?: string }
  /** Pods are missing, and nothing says why. */
  | { code: "no-pods" }
  /** A refusal that only the controller's report shows. `name` is that of the account, webhook or policy. */
  | {
      code: "create-failed";
      by:
        | "service-account"
        | "webhook"
        | "webhook-down"
        | "pod-security"
        | "policy"
        | "quota"
        | "priority-quota"
        | "node-selector"
        | "other";
      name?: string;
      message: string;
    };

export type StartCause =
  /** The image was not built for the node's `key`, which is `kubernetes.io/os` or `kubernetes.io/arch`. */
  | {
      code: "wrong-platform";
      node: string;
      pool: string;
      key: string;
      has: string;
      wanted?: string;
      image?: string;
      reason: string;
    }
  | { code: "node-down"; node: string; detail?: string }
  /** The kubelet turned the pod away or, with no `reason`, is about to. */
  | {
      code: "kubelet-rejected";
      node: string;
      reason?: string;
      message?: string;
      /** The template sets `nodeName`, so no scheduler has checked the node. */
      named: boolean;
      /** What the node lacks now, of the things that a kubelet checks. */
      lacks: Reason[];
      /** How many pods of the workload were rejected. */
      count: number;
      /** The workload has all its replicas, so this pod is only a leftover. */
      replaced: boolean;
    }
  /** `problem` is absent if the pod only seems to be slow to start. */
  | ({
      code: "not-starting";
      node: string;
      problem?: StartProblem;
      /** The init container that the others wait for. */
      initialising?: string;
    } & Complaint);

export type QueueCause =
  | { code: "gated"; gates: string[]; keeper?: GateKeeper }
  /** `alive`: it has placed other pods, or reported on this one. `byWebhook`: the template does not name it. */
  | {
      code: "other-scheduler";
      scheduler: string;
      alive: boolean;
      byWebhook: boolean;
      keeper?: SchedulerKeeper;
      meant?: string;
      message?: string;
    }
  | { code: "being-deleted" }
  /** Its template has been put right since, but the controller does not replace a pod that never started. */
  | { code: "outdated-pod"; workload: Workload }
  /** `begun`: the scheduler has chosen the node already, and `leaving` are shutting down. */
  | { code: "preempting"; node: string; leaving: Pod[]; begun: boolean }
  | { code: "awaiting-volume"; claims: string[]; node?: string; provisioner?: string; problem?: ProvisioningProblem }
  | { code: "scheduler-disagrees"; pools: string[]; nodes: number; message: string }
  | { code: "fits"; pools: string[]; nodes: number };

export type RunningCause =
  /** `pools` could take it now, its own included. It tolerates the pools in `unheld`, and nothing holds it there. */
  | { code: "running"; node: string; pool?: string; pools: string[]; unknown: boolean; unheld: Reserved[] }
  | { code: "misplaced"; node: string; pool: string; misplacement: Misplacement }
  | { code: "finished"; phase: string; node?: string; reason?: string; message?: string };

export type UnknownCause =
  /** `message` is what the scheduler itself last said. */
  { code: "unknown"; reasons: UnknownReason[]; message?: string } | { code: "internal-error"; error: string };

export type Cause =
  | SelectionCause
  | ResourceCause
  | NeighbourCause
  | StorageCause
  | ScaleUpCause
  | AutoscalerCause
  | CreationCause
  | StartCause
  | QueueCause
  | BatchCause
  | RunningCause
  | UnknownCause;

export type CauseOf<Code extends Cause["code"]> = Cause & { code: Code };
