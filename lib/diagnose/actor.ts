import type { Cause, CauseOf, Closed, Shortage } from "./cause";
import { lacksNodePerReplica } from "./cures";
import { isImposed } from "./request-parts";
import type { StartProblem } from "./start-problems";

/** Who must act. */
export type Actor = "workload-team" | "platform-team" | "other-team" | "nobody";

const PLATFORM_VOLUME_REASONS = [
  "volume-limit",
  "volume-missing",
  "claim-lost",
  "no-volume-to-bind",
  "no-storage-capacity",
];

function forUnboundClaim({ reason, classes, meant, released }: CauseOf<"claim-unbound">): Actor {
  const canChoose = !released && classes.length > 0 && (reason.why === "no-class" || meant !== undefined);
  return canChoose ? "workload-team" : "platform-team";
}

function forDevices({ reason }: CauseOf<"devices">): Actor {
  const isSupply =
    reason.code === "devices-unavailable" &&
    ["none-offered", "too-few-free", "capacity-used", "partitions", "pool-withheld", "tainted"].includes(reason.why);
  return isSupply || reason.code === "device-class-missing" || reason.code === "device-binding-failed"
    ? "platform-team"
    : "workload-team";
}

export function lacksOnlyRoom({ reasons }: Closed): boolean {
  return reasons.length > 0 && reasons.every(({ code }) => code === "insufficient" || code === "too-many-pods");
}

/** A request that must be cut to less than this share no longer describes the same workload. */
export const LEAST_KEPT_SHARE = 0.5;

/** The workload can override what admission added, or change its own autoscaler. The rest is the platform's. */
function forUnchosen({ unchosen }: Shortage): Actor | undefined {
  if (!unchosen) return undefined;
  return isImposed(unchosen) && !unchosen.rewritten?.autoscaler ? "platform-team" : "workload-team";
}

export function needsLargerNodes({ canMove, unchosen, asked, room, resource }: CauseOf<"too-big">): boolean {
  return !canMove && !unchosen && (room < LEAST_KEPT_SHARE * asked || !isDivisible(resource));
}

export function isDivisible(resource: string): boolean {
  return ["cpu", "memory", "ephemeral-storage"].includes(resource);
}

const NODE_PROBLEMS: StartProblem["type"][] = [
  "storage-driver",
  "runtime",
  "network",
  "addresses",
  "attach-limit",
  "mount-helper",
  "disk-full",
];

function forStart({ problem }: CauseOf<"not-starting">): Actor {
  if (!problem) return "nobody";
  const isStaleAttachment = problem.type === "volume-held" && problem.holders.length === 0;
  return isStaleAttachment || NODE_PROBLEMS.includes(problem.type) ? "platform-team" : "workload-team";
}

function forRejection({ replaced, named, reason = "" }: CauseOf<"kubelet-rejected">): Actor {
  if (replaced) return "nobody";
  return !named && /Unexpected|TopologyAffinity|Evicted|AppArmor/.test(reason) ? "platform-team" : "workload-team";
}

/** `namespace` is the pod's. `pinned`: it is a DaemonSet's, so that no other node would do. */
export function actorFor(cause: Cause, namespace: string, pinned: boolean): Actor {
  switch (cause.code) {
    case "running":
    case "fits":
    case "scale-up":
    case "preempting":
    case "being-deleted":
    case "unknown":
    case "internal-error":
    case "autoscaler-event":
    case "queue-backoff":
    case "queue-releasing":
    case "quota-unused":
      return "nobody";
    case "no-nodes":
    case "cordoned":
    case "node-down":
    case "pool-at-limit":
    case "scale-up-failing":
    case "scheduler-disagrees":
      return "platform-team";
    case "nodes-unwell":
      return cause.agent?.isOwn ? "workload-team" : "platform-team";
    case "full":
      return cause.leaving.length > 0 ? "nobody" : pinned ? "workload-team" : (forUnchosen(cause) ?? "platform-team");
    case "too-big":
      return forUnchosen(cause) ?? (needsLargerNodes(cause) ? "platform-team" : "workload-team");
    case "label-nowhere":
    case "labels-conflict":
      return cause.imposed ? "platform-team" : "workload-team";
    case "untolerated":
      return cause.noWorkers || cause.onlyForAddOns ? "platform-team" : "workload-team";
    case "other-scheduler":
      return cause.byWebhook && !cause.alive && !cause.keeper ? "platform-team" : "workload-team";
    case "port-taken":
      return lacksNodePerReplica(cause) && !pinned ? "platform-team" : "workload-team";
    case "finished":
      if (cause.reason !== "Evicted") return "nobody";
      return /low on resource|had condition/.test(cause.message ?? "") ? "platform-team" : "workload-team";
    case "platform-node":
      if (cause.said === "") return "nobody";
      return cause.agent || cause.optedOut || cause.said !== undefined || cause.platform.step?.own
        ? "workload-team"
        : "platform-team";
    case "gated":
      return cause.keeper ? "platform-team" : "workload-team";
    case "kubelet-rejected":
      return forRejection(cause);
    case "spread":
    case "partner-out-of-reach":
      return lacksOnlyRoom(cause.closed) ? "platform-team" : "workload-team";
    case "pod-slots":
      return pinned ? "workload-team" : "platform-team";
    case "not-advertised":
      return cause.plugin || cause.elsewhere.length + cause.substitutes.length === 0
        ? "platform-team"
        : "workload-team";
    case "node-gone":
      return cause.by === "daemon-set" ? "nobody" : "workload-team";
    case "repelled":
      return cause.holders.some((holder) => holder.namespace !== namespace) ? "other-team" : "workload-team";
    case "volume-stranded":
      return cause.deselected ? "workload-team" : "platform-team";
    case "awaiting-volume":
      return cause.problem?.type === "access-mode" ? "workload-team" : "platform-team";
    case "claim-unbound":
      return cause.problem?.type === "access-mode" ? "workload-team" : forUnboundClaim(cause);
    case "volume":
      return PLATFORM_VOLUME_REASONS.includes(cause.reason.code) ? "platform-team" : "workload-team";
    case "devices":
      return forDevices(cause);
    case "pool-empty":
      return cause.scaleUp.outcome === "would-not-fit" ? "workload-team" : "platform-team";
    case "refused":
      return cause.refusal.code === "quota-exceeded" && !cause.surge ? "platform-team" : "workload-team";
    case "create-failed":
      return cause.by === "webhook-down" || cause.by === "priority-quota" ? "platform-team" : "workload-team";
    case "not-starting":
      return forStart(cause);
    // Whoever owns the queues is taken to be the platform team.
    case "queue-stopped":
    case "queue-inactive":
    case "queue-namespace":
    case "queue-unread":
    case "queue-uncovered":
    case "queue-gated":
    case "queue-checks":
    case "queue-other":
    case "flavor-no-nodes":
    case "gang-waiting":
      return "platform-team";
    case "queue-missing":
      return cause.kind === "LocalQueue" && cause.others.length > 0 ? "workload-team" : "platform-team";
    case "queue-no-workload":
      return cause.priorityClass ? "workload-team" : "platform-team";
    case "queue-full":
      return cause.preempting ? "nobody" : "platform-team";
    case "queue-behind":
    case "queue-pods-ready":
      return "other-team";
    case "then-blocked":
    case "gang-short":
      return cause.over ? actorFor(cause.over, namespace, pinned) : "platform-team";
    case "gang-missing":
      return cause.gap ? "platform-team" : "workload-team";
    default:
      return "workload-team";
  }
}
