import { counted, listed } from "@/lib/base/english";
import { code, codes, quote } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import type { CauseOf } from "@/lib/diagnose/cause";
import type { KueueCause } from "@/lib/diagnose/queues/cause";
import { ADMISSION_GATED_BY, isKueueGate, PRIORITY_CLASS_LABEL } from "@/lib/k8s/queues";
import { formatSelector } from "@/lib/k8s/selectors";
import { amountOfResource, resourceName } from "@/lib/k8s/words";
import type { Hold, PendingCheck } from "@/lib/simulate/queues/hold";
import { conditionThatIs, refusalOf } from "@/lib/simulate/queues/objects";
import type { Standing } from "@/lib/simulate/queues/standing";
import type { CauseMessage, CauseMessages } from "../cause-message";
import { holderList, holderName, quoteIfAny, similarName } from "../phrases";
import { mismatchClause, queueName } from "./phrases";
import { full, tooBig, unused } from "./quota";
import { routeMessages } from "./route";

function kueueSays({ workload }: Standing): string {
  const message = refusalOf(workload)?.message;
  return message ? `Kueue says ${quote(message)}` : "Kueue has said nothing of it yet";
}

function checkList(checks: PendingCheck[]): string {
  const words = ({ name, state, message, controller }: PendingCheck): string =>
    `AdmissionCheck ${code(name)}${controller ? ` of controller ${code(controller)}` : ""} is ${code(state)}${quoteIfAny(message)}`;
  return listed(checks.map(words));
}

function deactivated({ reason = "", message, standing }: CauseOf<"queue-deactivated">): CauseMessage {
  const isByKueue = reason !== "Deactivated" && reason !== "" && message !== undefined;
  return {
    says: `its Workload ${code(standing.workload.metadata.name)} in ${queueName(standing)} is deactivated (${code("spec.active: false")}), so it is not queued${isByKueue ? `, and the reason given is ${quote(message)}` : ""}`,
    next: `reactivate the Workload${isByKueue ? ", once that is mended" : ""}`,
    title: "Deactivated in Kueue",
  };
}

function backoff({ reason, until, retries, checks, standing }: CauseOf<"queue-backoff">): CauseMessage {
  const timedOut = `its pods were not all ready in time (${code("waitForPodsReady")})`;
  const why =
    checks.length > 0
      ? checkList(checks)
      : reason === "PodsReadyTimeout"
        ? timedOut
        : `of ${code(reason ?? "an eviction")}`;
  return {
    says: `its quota in ${queueName(standing)} was taken back${retries && retries > 1 ? ` ${retries} times` : ""}, because ${why}`,
    next: `Kueue queues it again${until ? ` at ${code(until)}` : ""}`,
    title: "Evicted by Kueue, and backing off",
  };
}

function headWaits(hold: Hold | undefined): string {
  const [short] = hold && "shortfalls" in hold ? hold.shortfalls : [];
  if (!short) return "which cannot be admitted";
  const needs = `which needs ${amountOfResource(short.resource, short.asked)}`;
  if (short.isLasting) return `${needs} and can never get that much`;
  const owners = [...short.holders, ...short.cohortHolders].map(({ owner }) => owner);
  return owners.length > 0 ? `${needs} and waits for ${holderList(owners)} to give quota back` : needs;
}

function behind({ head, headHold, ahead, standing }: CauseOf<"queue-behind">): CauseMessage {
  const place = ahead === 1 ? "it stands behind" : `${ahead} Workloads stand ahead of it, first`;
  return {
    says: `its ${queueName(standing)} admits in strict order (${code("StrictFIFO")}), and ${place} ${holderName(head)}, ${headWaits(headHold)}`,
    next: "get that one admitted or take it out of the queue, unless this one can wait",
    title: `Behind ${holderName(head)} in ${queueName(standing)}`,
  };
}

function topology({ flavor, topology, level, fit, count, standing }: CauseOf<"queue-topology">): CauseMessage {
  const room = fit === 0 ? "none" : `at most ${fit}`;
  const where = level
    ? `must share one ${code(level)}, and there is room for ${room} in any one`
    : `must find room first, and there is room for ${room}`;
  return {
    says: `its ${queueName(standing)} has the quota, but flavor ${code(flavor)} places pods by Topology ${code(topology)}: its ${counted(count, "pod")} ${where}`,
    next: level
      ? "prefer that level instead of requiring it, or run fewer pods"
      : "ask for less, unless it can wait for room",
    title: `No room by topology in flavor ${code(flavor)}`,
  };
}

function noWorkload({ priorityClass, meant, standing }: CauseOf<"queue-no-workload">): CauseMessage {
  const waits = `it is meant for ${queueName(standing)}, but Kueue has made no Workload for it`;
  if (!priorityClass)
    return {
      says: waits,
      next: "check that Kueue runs and manages this kind and namespace",
      title: "No Workload in Kueue",
    };
  return {
    says: `${waits}, because its WorkloadPriorityClass ${code(priorityClass)} does not exist${similarName(meant)}`,
    next: meant
      ? `set its label ${code(PRIORITY_CLASS_LABEL)} to ${code(meant)}`
      : `remove its label ${code(PRIORITY_CLASS_LABEL)}, or ask the platform team for that class`,
    title: `No WorkloadPriorityClass ${code(priorityClass)}`,
  };
}

/** What the sentence about a held workload starts with. */
export function holdOpening({ state, pod }: Subject): string {
  const gates = pod.spec.schedulingGates?.map(({ name }) => name).filter(isKueueGate) ?? [];
  return `Kueue holds it${state === "pending" && gates[0] ? ` behind the gate ${code(gates[0])}` : ""}: `;
}

export const kueueMessages: CauseMessages<KueueCause> = {
  ...routeMessages,
  "queue-full": full,
  "queue-too-big": tooBig,
  "quota-unused": unused,
  "queue-deactivated": deactivated,
  "queue-backoff": backoff,
  "queue-behind": behind,
  "queue-topology": topology,
  "queue-no-workload": noWorkload,
  "queue-uncovered": ({ resources, covered, standing }) => ({
    says: `it requests ${listed(resources.map(resourceName))}, for which its ${queueName(standing)} has no quota (its ${code("coveredResources")} are ${codes(covered) || "none"})`,
    next: "give the queue a quota for that, unless the request is a mistake",
    title: `${queueName(standing)} does not cover ${listed(resources.map(resourceName))}`,
  }),
  "queue-no-flavor": ({ mismatches, standing }) => ({
    says: `it can use no flavor of its ${queueName(standing)}, as ${listed(mismatches.map(mismatchClause))}`,
    next: mismatches.some(({ why }) => why === "taint")
      ? "add the toleration, if it is meant for those nodes"
      : "ask for what one of those flavors has, or use another queue",
    title: `No flavor of ${queueName(standing)} suits it`,
  }),
  "queue-gated": ({ controllers, standing }) => ({
    says: `it does not enter ${queueName(standing)} while its annotation ${code(ADMISSION_GATED_BY)} names ${codes(controllers)}`,
    next: "find out why that controller has not released it",
    title: `Admission gated by ${codes(controllers)}`,
  }),
  "queue-limit-range": ({ names, standing }) => ({
    says: `it may not enter ${queueName(standing)}, because its requests break ${names.length > 0 ? `LimitRange ${codes(names, "or")}` : "a LimitRange"}`,
    leadsOn: ": ",
    next: "bring its requests within that range",
    title: "Outside a LimitRange",
  }),
  "queue-refused": ({ message, isAboutDevices, standing }) => ({
    says: `it may not enter ${queueName(standing)}, as Kueue cannot count its ${isAboutDevices ? "device claims" : "requests"} (${quote(message)})`,
    next: isAboutDevices
      ? `use a ResourceClaimTemplate whose class is in Kueue's ${code("deviceClassMappings")}, or ask the platform team to add the class`
      : "correct its requests",
    title: "Refused by Kueue",
  }),
  "queue-pods-ready": ({ unready, standing }) => ({
    says: `its ${queueName(standing)} has the quota, but Kueue admits nothing until the pods of ${holderList(unready) || "every admitted Workload"} are ready (${code("waitForPodsReady")})`,
    next: "get those pods running, or withdraw them",
    title: "Kueue waits for admitted pods to be ready",
  }),
  "queue-checks": ({ checks, standing }) => ({
    says: `it has quota in ${queueName(standing)}, but ${checkList(checks)}`,
    next: "look at that check's controller, if it does not pass by itself",
    title: `Waiting for AdmissionCheck ${codes(checks.map(({ name }) => name))}`,
  }),
  "queue-releasing": ({ standing }) => ({
    says: `it has quota in ${queueName(standing)}, and Kueue has yet to start it${quoteIfAny(conditionThatIs("False", "Admitted", standing.workload)?.message)}`,
    next: "if that takes more than a minute, Kueue's log says why",
    title: "Admitted by Kueue, and about to start",
  }),
  "queue-other": ({ standing }) => ({
    says: `it waits in ${queueName(standing)}, where podfit finds nothing in its way, and ${kueueSays(standing)}`,
    next: "check that Kueue is running, if it still waits in a minute",
    title: `Waiting in ${queueName(standing)}`,
  }),
  "flavor-no-nodes": ({ flavor, labels, meant }) => ({
    says: `its flavor ${code(flavor)} selects ${code(formatSelector({ matchLabels: labels }))}, which no node has${meant ? ` (nodes have ${code(formatSelector({ matchLabels: meant }))})` : ""}`,
    next: `correct the ${code("nodeLabels")} of ResourceFlavor ${code(flavor)}${meant ? "" : ", or add nodes that have them"}`,
    title: `No node has flavor ${code(flavor)}`,
  }),
  "then-blocked": ({ standing, fit, count, over }, subject, messageFor) => ({
    says: `once ${standing ? "admitted" : "resumed"}, ${fit === 0 ? "it would fit no node" : `only ${fit} of its ${count} pods would fit`}`,
    leadsOn: fit === 0 ? ": " : ", and for each of the rest, ",
    next: messageFor(over, subject).next,
    title: "Would not fit afterwards",
  }),
  suspended: () => ({
    says: `the Job is suspended (${code("spec.suspend: true")}), so it creates no pods, and no queue that podfit knows holds it`,
    next: "resume it when it should run",
    title: "Suspended",
  }),
};
