import type { Hypothesis } from "@/lib/cluster/cluster";
import type { Gap } from "@/lib/cluster/coverage";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isPending } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { AdmissionError } from "../admission/admit";
import { createPod, deletePod } from "../lifecycle";
import type { AddNodeFor, Placer } from "../placer";
import type { Revision } from "./revision";

export interface StalledPod {
  pod: Pod;
  /** Empty if the pod was created, and found no node. */
  refusals: AdmissionError[];
}

export interface FailedStart extends StalledPod {
  unknown: boolean;
}

export interface Rollout {
  replicas: number;
  /** The replicas that end up on a node, those that were there already included. */
  placed: { pod: Pod; node: NodeInfo }[];
  /** The first pod that could not be created or placed. */
  stalled?: StalledPod;
  /** The stuck pod might fit a node that could not be judged, or a pod's RuntimeClass was not read. */
  unknown: boolean;
  /** Kinds that admission reads and podfit could not, so that it may add or refuse more. */
  gaps: Gap[];
  /** The workload's own running pods that are replaced. */
  restarted: Pod[];
  /** Pods that are preempted. */
  evicted: Pod[];
  /** Stuck pods that the controller does not replace by itself. The play goes on as if they were deleted. */
  mustDelete: Pod[];
  /** Another order of placement gives another number of replicas. */
  orderDependent: boolean;
}

export function emptyRollout(replicas = 0): Rollout {
  return {
    replicas,
    placed: [],
    unknown: false,
    stalled: undefined,
    gaps: [],
    restarted: [],
    evicted: [],
    mustDelete: [],
    orderDependent: false,
  };
}

export function isAvailable(pod: Pod): boolean {
  return Boolean(pod.spec.nodeName) && !isPending(pod);
}

/** The moves that a controller and the scheduler can make, and the record of them. */
export class Stage {
  readonly rollout = emptyRollout();

  constructor(
    private readonly placer: Placer,
    readonly revision: Revision,
    /** The workload's pods at the start, less those that have finished or are leaving. */
    readonly existing: Pod[],
    private readonly scaleUp?: AddNodeFor,
  ) {}

  get cluster(): Hypothesis {
    return this.placer.cluster;
  }

  get isContrary(): boolean {
    return this.placer.order.contrary === true;
  }

  /** Counts a pod that stays where it is. */
  keep(pod: Pod): void {
    const node = this.cluster.node(pod.spec.nodeName ?? "");
    if (node) this.rollout.placed.push({ pod, node });
  }

  retire(pod: Pod): void {
    if (isAvailable(pod)) this.rollout.restarted.push(pod);
    deletePod(this.cluster, pod);
  }

  deleteByHand(pod: Pod): void {
    this.rollout.mustDelete.push(pod);
    deletePod(this.cluster, pod);
  }

  /** Creates and schedules a pod. If that fails, it says how, and leaves it to the controller to give up or retry. */
  start(manifest: Pod, mayScaleUp = true): FailedStart | undefined {
    const { pod, refusals, gaps } = createPod(this.cluster, manifest);
    const { rollout } = this;
    rollout.gaps.push(...gaps.filter((gap) => !rollout.gaps.some(({ kind }) => kind === gap.kind)));
    rollout.unknown ||= gaps.some(({ kind }) => kind === "RuntimeClass");
    return refusals.length > 0 ? { pod, refusals, unknown: false } : this.schedule(pod, mayScaleUp);
  }

  schedule(pending: Pod, mayScaleUp = true): FailedStart | undefined {
    const options = { preempt: true, scaleUp: mayScaleUp ? this.scaleUp : undefined };
    const { pod, node, evicted, unknown } = this.placer.place(pending, options);
    if (!node) return { pod, refusals: [], unknown };
    this.rollout.placed.push({ pod, node });
    this.rollout.evicted.push(...evicted);
    return undefined;
  }

  /** Records a failure as final, and says whether there was none. */
  succeeds(failure: FailedStart | undefined): boolean {
    if (!failure) return true;
    this.rollout.stalled ??= { pod: failure.pod, refusals: failure.refusals };
    this.rollout.unknown ||= failure.unknown;
    return false;
  }
}
