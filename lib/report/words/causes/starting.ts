import { unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import type { CauseOf, StartCause } from "@/lib/diagnose/cause";
import { rejectionCure, startCure } from "@/lib/diagnose/cures";
import type { StartProblem } from "@/lib/diagnose/start-problems";
import { NOT_READY, symptomOf } from "@/lib/diagnose/symptoms";
import { namesOf } from "@/lib/k8s/kinds";
import { reasonClause } from "@/lib/scheduler/reasons";
import type { CauseMessage, CauseMessages } from "../cause-message";
import { holderName, quoteIfAny } from "../phrases";
import { agentClause, agentRemedy } from "./selection";

const scheduled = (node: string): string => `scheduling is done: it is on node ${code(node)}`;

function heldClause({ claim, holders, nodes, attachment }: StartProblem & { type: "volume-held" }): string {
  const users = holders.map((holder) =>
    holder.own ? `its own pod ${codes(namesOf(holder.pods), "and", 2)}` : holderName(holder),
  );
  const where = nodes.length > 0 ? `node ${codes(unique(nodes))}` : "another node";
  const held =
    users.length > 0
      ? `${listed(users)} uses it on ${where}`
      : `${attachment ? `VolumeAttachment ${code(attachment)} still ties it` : "it is still attached"} to ${where}`;
  return `${claim ? `claim ${code(claim)}` : "its volume"} attaches to one node at a time, and ${held}`;
}

/** The objects involved, where the kubelet's own message does not name them. */
function involved(problem: StartProblem): string | undefined {
  switch (problem.type) {
    case "image":
      return problem.image && `image ${code(problem.image)} cannot be pulled`;
    case "reference":
      return `${problem.kind} ${code(problem.name)} ${problem.key ? `has no key ${code(problem.key)}` : "does not exist"}`;
    case "volume-held":
      return heldClause(problem);
    case "claim-skipped":
      return `claim ${code(problem.claim)} gets no volume until the scheduler picks a node (${code("WaitForFirstConsumer")}), which ${code("nodeName")} skips`;
    case "storage-driver":
      return `CSI driver ${code(problem.driver)} is not registered there${problem.agent ? `, because ${agentClause(problem.agent)}` : ""}`;
    case "network":
      return `the node has no working pod network${problem.agent ? `, and ${agentClause(problem.agent)}` : ""}`;
    case "runtime":
      return problem.runtimeClass && `the node lacks the runtime of RuntimeClass ${code(problem.runtimeClass)}`;
    case "addresses":
      return "no IP address is left for it";
    default:
      return undefined;
  }
}

function notStarting(cause: CauseOf<"not-starting">, subject: Subject): CauseMessage {
  const { node, container, reason, message, problem, initialising } = cause;
  const about = container ? ` for container ${code(container)}` : "";
  const report = reason && `the kubelet reports ${code(reason)}${about}${quoteIfAny(message)}`;
  if (!problem) {
    const wait = initialising
      ? `init container ${code(initialising)} has not finished`
      : (report ?? "its containers have not started yet");
    const next = initialising
      ? "if it stays so, that container's log says what it waits for"
      : "if it stays so, look at its events";
    return { says: `${scheduled(node)}, and ${wait}`, next, title: "Scheduled, not started yet" };
  }
  const objects = involved(problem);
  const said = objects && !message ? objects : [objects, report].filter(Boolean).join(": ");
  const agent = "agent" in problem ? problem.agent : undefined;
  return {
    says: `${scheduled(node)}, but ${said}`,
    next: agent ? agentRemedy(agent) : startCure(problem, cause, subject),
    title: message || !objects ? `Scheduled, but ${code(reason ?? "")}` : "Scheduled, but cannot start",
  };
}

function rejected(cause: CauseOf<"kubelet-rejected">, subject: Subject): CauseMessage {
  const { node, reason, message, named, lacks, count, replaced } = cause;
  const pods =
    count > 1 ? `${count} of its pods` : subject.pod.status?.phase === "Failed" ? "the pod" : "one of its pods";
  const report = `${reason ? ` with ${code(reason)}` : ""}${quoteIfAny(message)}`;
  const title = "Rejected by the kubelet";
  const next = replaced
    ? "the workload has all its replicas, so the failed pod can be deleted"
    : rejectionCure(cause, subject);
  if (!named) return { says: `the kubelet of node ${code(node)} rejected ${pods}${report}`, next, title };
  const clauses = lacks.map((each) =>
    reasonClause(each, { many: false, name: (others) => counted(others.length, "pod") }),
  );
  const lack = clauses.length > 0 ? `, where it does not fit (${listed(clauses)})` : "";
  const outcome =
    count > 0
      ? `has rejected ${pods}${clauses.length > 0 && reason ? ` with ${code(reason)}` : report}`
      : "will reject it";
  return {
    says: `its ${code("nodeName")} skips the scheduler and puts it on node ${code(node)}${lack}, and the kubelet ${outcome}`,
    next,
    title,
  };
}

export const startMessages: CauseMessages<StartCause> = {
  "wrong-platform": ({ node, pool, key, has, wanted, image, reason }) => ({
    says: `${scheduled(node)} in pool ${code(pool)}, which is ${code(`${key}=${has}`)}, and ${image ? `image ${code(image)}` : "its image"} seems not to be built for that (${code(reason)})`,
    next: wanted
      ? `select ${code(`${key}=${wanted}`)}, or build the image for ${code(has)} too`
      : `build the image for ${code(has)}`,
    title: `An image does not run on ${code(has)}`,
  }),
  "node-down": ({ node, detail }) => ({
    says: `${scheduled(node)}, which is not ready${quoteIfAny(detail)}`,
    next: `${symptomOf(NOT_READY, detail).cure} that node`,
    title: `Node ${code(node)} is not ready`,
  }),
  "kubelet-rejected": rejected,
  "not-starting": notStarting,
};
