import { listed } from "@/lib/base/english";
import type { HoldCause } from "@/lib/diagnose/queues/cause";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { QueueFault } from "@/lib/simulate/queues/hold";
import type { Owner } from "@/lib/simulate/queues/workloads";
import { type FixPlan, planOf } from "../plan/plan";
import { type FixTarget, nameOf } from "../plan/target";
import type { QueueContext } from "./check";
import { forQueueOwner } from "./edits";

type Task = [wish: string, why: string, target: FixTarget];

function faultTask(fault: QueueFault | undefined, queue: FixTarget): Task {
  const why = `${nameOf(queue)} is inactive`;
  if (fault?.why === "check-inactive")
    return [`get AdmissionCheck ${fault.name} active`, why, { kind: "AdmissionCheck", name: fault.name }];
  if (fault?.why === "cohort-cycle")
    return [`correct the parentName of Cohort ${fault.name}`, why, { kind: "Cohort", name: fault.name }];
  return [`get ${nameOf(queue)} active, or give the LocalQueue another one`, why, queue];
}

function queueOwnerTask(cause: HoldCause): Task | undefined {
  const { owner, queue, workload } = cause.standing;
  const target = queue ? { kind: "ClusterQueue", name: queue.metadata.name } : owner;
  switch (cause.code) {
    case "queue-missing":
      return [`create ${cause.kind} ${cause.name}`, "it does not exist", { kind: cause.kind, name: cause.name ?? "" }];
    case "queue-inactive":
      return faultTask(cause.faults[0], target);
    case "queue-namespace":
      return [
        `add namespace ${namespaceOf(workload)} to the namespaceSelector of ${nameOf(target)}`,
        "that queue does not admit it",
        target,
      ];
    case "queue-no-flavor":
      return [
        `give ${nameOf(target)} a flavor that suits ${nameOf(owner)}`,
        "it can use none of the present ones",
        target,
      ];
    case "queue-gated":
      return [`find out why ${listed(cause.controllers)} has not released it`, "its admission is gated", owner];
    case "queue-checks": {
      const name = cause.checks[0]?.name ?? "";
      return [
        `look at the controller of AdmissionCheck ${name}`,
        "that check has not passed",
        { kind: "AdmissionCheck", name },
      ];
    }
    case "queue-no-workload":
    case "queue-other":
      return ["check that Kueue is running, and read its log", "Kueue has not admitted it", target];
    default:
      return undefined;
  }
}

/** `wish` is given the name by which to call the other job. */
function askOwner({ standing }: QueueContext, other: Owner, wish: (name: string) => string, why: string): FixPlan[] {
  const title = `Ask the owner of ${nameOf(other)} to ${wish("it")}`;
  const request = `Could you ${wish(nameOf(other))}? ${nameOf(standing.owner)} ${why}.`;
  return [planOf({ title, target: other, actor: "other-team", request })];
}

/** The next step, where podfit has no command for it. */
export function taskFor(context: QueueContext, cause: HoldCause): FixPlan[] {
  if (cause.code === "queue-behind") {
    const why = "waits behind it in a StrictFIFO queue";
    return askOwner(context, cause.head, (name) => `make ${name} smaller, or withdraw it`, why);
  }
  if (cause.code === "queue-refused" || cause.code === "queue-limit-range") {
    const title =
      cause.code === "queue-refused" && cause.isAboutDevices
        ? "Claim its devices through a ResourceClaimTemplate, of a class that Kueue has quota for"
        : "Correct the requests that Kueue refuses, and submit it again";
    return [planOf({ title, target: cause.standing.owner, actor: "workload-team" })];
  }
  const [unready] = cause.code === "queue-pods-ready" ? cause.unready : [];
  if (unready) {
    const why = "is not admitted until its pods are ready";
    return askOwner(context, unready, (name) => `get ${name} running, or withdraw it`, why);
  }
  const [wish, why, target] = queueOwnerTask(cause) ?? [];
  return wish && why && target ? [forQueueOwner(context, wish, why, { target })] : [];
}
