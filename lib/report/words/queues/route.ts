import { listed } from "@/lib/base/english";
import { code, codes, quote } from "@/lib/base/prose";
import type { CauseOf } from "@/lib/diagnose/cause";
import { namespaceOf } from "@/lib/k8s/kinds";
import { QUEUE_LABEL } from "@/lib/k8s/queues";
import { formatSelector } from "@/lib/k8s/selectors";
import type { QueueFault } from "@/lib/simulate/queues/hold";
import { refusalOf } from "@/lib/simulate/queues/objects";
import type { CauseMessage } from "../cause-message";
import { quoteIfAny, similarName } from "../phrases";
import { queueName } from "./phrases";

function missing({ kind, name, meant, others, standing: { workload } }: CauseOf<"queue-missing">): CauseMessage {
  const namespace = `namespace ${code(namespaceOf(workload))}`;
  const choice = meant ? code(meant) : codes(others, "or");
  const existing = others.length > 0 ? ` (there ${others.length === 1 ? "is" : "are"} ${codes(others)})` : "";
  const there = similarName(meant) || existing;
  if (kind === "ClusterQueue")
    return {
      says: `its LocalQueue ${code(workload.spec.queueName ?? "")} points at ClusterQueue ${code(name ?? "")}, which does not exist${there}`,
      next: meant
        ? `point the LocalQueue at ${choice}`
        : "create that ClusterQueue, or point the LocalQueue at another",
      title: `No ClusterQueue ${code(name ?? "")}`,
    };
  const next =
    others.length > 0 ? `set its label ${code(QUEUE_LABEL)} to ${choice}` : `create a LocalQueue in ${namespace}`;
  if (name === undefined) return { says: "it names no LocalQueue to wait in", next, title: "Names no queue" };
  return {
    says: `it names LocalQueue ${code(name)}, which does not exist in ${namespace}${there}`,
    next,
    title: `No LocalQueue ${code(name)}`,
  };
}

/** What is wrong with a ClusterQueue, and what to do about it. */
function faultWords(fault: QueueFault): { says: string; next: string } {
  switch (fault.why) {
    case "missing":
      return {
        says: `its ${fault.kind} ${code(fault.name)} does not exist${similarName(fault.meant)}`,
        next: `create ${fault.kind} ${code(fault.name)}, or ${fault.meant ? `use ${code(fault.meant)}` : "take it out of the queue"}`,
      };
    case "check-inactive":
      return {
        says: `its AdmissionCheck ${code(fault.name)} is not active${quoteIfAny(fault.message)}`,
        next: fault.message
          ? `mend AdmissionCheck ${code(fault.name)}`
          : `start the controller ${fault.controller ? `${code(fault.controller)} ` : ""}of AdmissionCheck ${code(fault.name)}`,
      };
    case "cohort-cycle":
      return {
        says: `cohort ${code(fault.name)} is its own ancestor`,
        next: `correct the ${code("parentName")} of cohort ${code(fault.name)}`,
      };
    case "deleting":
      return { says: "it is being deleted", next: "give the LocalQueue another ClusterQueue" };
    case "other":
      return { says: `of what Kueue reports: ${quote(fault.message ?? "")}`, next: "mend the ClusterQueue" };
  }
}

function unread({ gap, standing }: CauseOf<"queue-unread">): CauseMessage {
  const said = refusalOf(standing.workload)?.message;
  const kind = `${gap.kind.split(".")[0]} objects`;
  const isInFiles = gap.cause === "absent" || gap.cause === "partial";
  return {
    says: `it waits in ${queueName(standing)}${said ? `, where Kueue says ${quote(said)}` : ""}, but ${isInFiles ? `the files lack Kueue's ${kind}` : `podfit could not read Kueue's ${kind}`}, which would tell why`,
    next: isInFiles ? "save Kueue's objects with the rest" : "grant read access to Kueue's objects",
    title: "Held by Kueue",
  };
}

export const routeMessages = {
  "queue-missing": missing,
  "queue-stopped": ({ kind, name, policy }: CauseOf<"queue-stopped">): CauseMessage => ({
    says: `its ${kind} ${code(name)} is stopped (${code(`stopPolicy: ${policy}`)}) and admits nothing`,
    next: "resume that queue, if the reason for stopping it has passed",
    title: `${kind} ${code(name)} is stopped`,
  }),
  "queue-inactive": ({ faults, standing }: CauseOf<"queue-inactive">): CauseMessage => ({
    says: `its ${queueName(standing)} is inactive, because ${listed(faults.map((fault) => faultWords(fault).says))}`,
    next: faults[0] && faultWords(faults[0]).next,
    title: `${queueName(standing)} is inactive`,
  }),
  "queue-namespace": ({ selector, standing }: CauseOf<"queue-namespace">): CauseMessage => {
    const namespace = `namespace ${code(namespaceOf(standing.workload))}`;
    return {
      says: selector
        ? `its ${queueName(standing)} has the ${code("namespaceSelector")} ${code(formatSelector(selector))}, which ${namespace} does not match`
        : `its ${queueName(standing)} has no ${code("namespaceSelector")}, and so admits nothing from ${namespace} or any other`,
      next: selector
        ? "label the namespace or widen the selector, if it may use that queue"
        : "give the queue a selector",
      title: `${queueName(standing)} is closed to ${namespace}`,
    };
  },
  "queue-unread": unread,
};
