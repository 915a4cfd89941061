import { listed } from "@/lib/base/english";
import { actorFor } from "@/lib/diagnose/actor";
import type { Cause, CauseOf } from "@/lib/diagnose/cause";
import { fullName } from "@/lib/k8s/kinds";
import { formatAmount } from "@/lib/k8s/quantity";
import type { DeviceReason } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { COST } from "../search/costs";
import { type Adviser, platformTask, task } from "./adviser";

/** What must be done, and why. */
interface Task {
  wish: string;
  why: string;
}

function volumeTask({ reason }: CauseOf<"volume">): Task | undefined {
  switch (reason.code) {
    case "claim-missing":
      return { wish: `create claim ${reason.claim}`, why: "it does not exist" };
    case "claim-deleting":
      return { wish: `let claim ${reason.claim} go, and create it again`, why: "it is being deleted" };
    case "claim-in-use":
    case "disk-in-use":
      return {
        wish: `give each pod a volume of its own, or stop ${listed(reason.holders.map(fullName))}`,
        why: "only one pod may use the volume",
      };
    case "no-volume-to-bind":
      return {
        wish: `provide a ${formatAmount("storage", reason.size)} volume of class ${reason.storageClass} on a node that the pod may use`,
        why: `claim ${reason.claim} finds none`,
      };
    case "no-storage-capacity":
      return {
        wish: `free ${formatAmount("storage", reason.size)} in StorageClass ${reason.storageClass}`,
        why: `claim ${reason.claim} finds too little`,
      };
    default:
      return undefined;
  }
}

function deviceTask(reason: DeviceReason): Task {
  if (reason.code === "device-class-missing") {
    return {
      wish: `install the driver that provides DeviceClass ${reason.deviceClass}`,
      why: "that class does not exist",
    };
  }
  const verb = reason.code === "device-claim-missing" ? "create" : "correct and recreate";
  return {
    wish: `${verb} ResourceClaim ${reason.claim}, or its template`,
    why: "it cannot be used as it is",
  };
}

function taskFor(cause: Cause): Task | undefined {
  switch (cause.code) {
    case "volume":
      return volumeTask(cause);
    case "devices":
      return deviceTask(cause.reason);
    case "claim-unbound":
      return {
        wish: `provide a volume for claim ${cause.reason.claim}`,
        why: `nothing has provisioned one${cause.event ? ` (${cause.event})` : ""}`,
      };
    case "volume-stranded":
      if (cause.deselected)
        return {
          wish: `let the pod select ${cause.values.join(" or ")}, where claim ${cause.claim} is`,
          why: "a volume cannot move",
        };
      return {
        wish: `bring back a node with ${cause.key}=${cause.values.join(" or ")}`,
        why: `the data of claim ${cause.claim} can be reached only from there`,
      };
    case "volumes-apart":
      return {
        wish: `copy the data of ${listed(cause.claims.map(({ claim }) => claim))} into one zone, by snapshot`,
        why: "no node can reach them all",
      };
    case "topology-key-missing":
      return {
        wish: `give the nodes of pool ${cause.scope.pool} the label ${cause.key}`,
        why: `its ${cause.rule} rule needs that label`,
      };
    case "no-pods":
      return { wish: "read the workload's events, and check that its controller is running", why: "it lacks pods" };
    case "wrong-platform":
      return { wish: `build ${cause.image ?? "the image"} for ${cause.has}`, why: "it does not run there" };
    case "no-nodes":
      return { wish: "add a node to the cluster", why: "there is none" };
    case "other-scheduler":
      return cause.alive ? undefined : { wish: `start scheduler ${cause.scheduler}`, why: "it shows no sign of life" };
    case "create-failed":
      return {
        wish: `clear the refusal by ${cause.name ?? "the API server"}`,
        why: `its pods are refused: ${cause.message}`,
      };
    default:
      return undefined;
  }
}

/** Where podfit can say what must happen, but has no command for it. */
export const manualTasks: Adviser = (cause, context) => {
  const found = taskFor(cause);
  if (!found) return [];
  const { ref } = context.target;
  const isOthers =
    cause.code === "topology-key-missing" ||
    cause.code === "other-scheduler" ||
    actorFor(cause, ref.namespace, false) === "platform-team";
  const cost = COST.reshapePool + 1;
  const draft = { target: ref };
  return isOthers ? platformTask(context, cost, found.wish, found.why, draft) : task(cost, found.wish, draft);
};
