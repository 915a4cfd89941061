import type { Gap } from "@/lib/cluster/coverage";
import type { LabelSelector } from "@/lib/k8s/types/meta";
import type { FlavorMismatch } from "./flavors";
import type { Shortfall } from "./shortfalls";
import type { Owner } from "./workloads";

export type QueueKindName = "LocalQueue" | "ClusterQueue";

/** Why a ClusterQueue admits nothing. `meant` is an existing object with a similar name. */
export type QueueFault =
  | { why: "missing"; kind: "ResourceFlavor" | "AdmissionCheck" | "Topology"; name: string; meant?: string }
  | { why: "check-inactive"; name: string; controller?: string; message?: string }
  | { why: "cohort-cycle"; name: string }
  | { why: "deleting" }
  | { why: "other"; message?: string };

export interface PendingCheck {
  name: string;
  state: string;
  controller?: string;
  message?: string;
}

/** Something is wrong on the way from the Workload to its quota. */
export type RouteHold =
  /** Without `name`, it names no queue. `others` are the queues of that kind which it could use. */
  | { code: "queue-missing"; kind: QueueKindName; name?: string; meant?: string; others: string[] }
  | { code: "queue-stopped"; kind: QueueKindName; name: string; policy: string }
  | { code: "queue-inactive"; faults: QueueFault[] }
  | { code: "queue-namespace"; selector?: LabelSelector }
  | { code: "queue-unread"; gap: Gap };

export type QuotaHold =
  | { code: "queue-uncovered"; resources: string[]; covered: string[] }
  | { code: "queue-no-flavor"; mismatches: FlavorMismatch[] }
  /** `mismatches` are the flavors that it may not use at all. */
  | { code: "queue-too-big"; shortfalls: Shortfall[]; mismatches: FlavorMismatch[] }
  /** `preempting`: Kueue is already evicting others to make room. `preempted`: it was itself evicted so. */
  | {
      code: "queue-full";
      shortfalls: Shortfall[];
      mismatches: FlavorMismatch[];
      preempting: boolean;
      preempted?: { by?: Owner };
    }
  /** At most `fit` of `count` pods find room in one domain of `level` or, without a level, on the flavor's nodes. */
  | { code: "queue-topology"; flavor: string; topology: string; level?: string; fit: number; count: number };

/** Every way in which Kueue keeps a Workload from running. */
export type Hold =
  | RouteHold
  | QuotaHold
  /** `reason` is that of the eviction, if Kueue deactivated it. */
  | { code: "queue-deactivated"; reason?: string; message?: string }
  | { code: "queue-gated"; controllers: string[] }
  | { code: "queue-backoff"; reason?: string; until?: string; retries?: number; checks: PendingCheck[] }
  | { code: "queue-limit-range"; names: string[] }
  /** Kueue cannot count what it asks for, such as a device claim whose class is not in Kueue's configuration. */
  | { code: "queue-refused"; message: string; isAboutDevices: boolean }
  /** In a StrictFIFO queue. `headHold` is what the first in line waits for. */
  | { code: "queue-behind"; head: Owner; headHold?: Hold; ahead: number }
  | { code: "queue-pods-ready"; unready: Owner[] }
  /** It has quota, and these have yet to agree. */
  | { code: "queue-checks"; checks: PendingCheck[] }
  /** Kueue has made no Workload for it. `priorityClass` is one that it names, and that does not exist. */
  | { code: "queue-no-workload"; priorityClass?: string; meant?: string }
  /** It is admitted, and Kueue has yet to resume it or lift its gate. */
  | { code: "queue-releasing" }
  /** podfit finds nothing in the way, so only Kueue's own message can say. */
  | { code: "queue-other" };
