import { counted, listed } from "@/lib/base/english";
import { code, codes, quote } from "@/lib/base/prose";
import { resourceName } from "@/lib/k8s/words";
import { type DecodedMessage, type DecodedPhrase, decodeMessage, message } from "./decode";
import { type DescribedEvent, type DescribedPod, describedPods } from "./described-pod";

const IMAGE_FAULT = /^(?:ErrImage|ImagePull|InvalidImageName|ImageInspectError|RegistryUnavailable)/;

function requestsOf({ containers }: DescribedPod, resource: string): string | undefined {
  const amounts = containers.flatMap(({ name, requests }) =>
    requests.flatMap(([each, amount]) => (each === resource ? { name, amount } : [])),
  );
  const [only] = amounts;
  if (!only) return undefined;
  const byContainer = listed(amounts.map(({ name, amount }) => `${amount} in ${code(name)}`));
  return amounts.length === 1
    ? `${only.amount} of ${resourceName(resource)}`
    : `${resourceName(resource)} (${byContainer})`;
}

/** The pod's own side of one of the scheduler's reasons, as far as `describe` shows it. */
function ownSide(pod: DescribedPod, { id, text }: DecodedPhrase): string | undefined {
  const { selectors, tolerations, spread, claims } = pod;
  if (id === "insufficient") {
    const requests = requestsOf(pod, text.replace(/^Insufficient /i, ""));
    return requests && `The pod requests ${requests}.`;
  }
  if (id === "selector") {
    return selectors.length > 0
      ? `The pod selects ${codes(selectors)}. It may have node affinity too, which describe does not show.`
      : "The pod has no node selector, so the rule is its node affinity, which describe does not show.";
  }
  if (id === "taint") {
    return tolerations.length > 0
      ? `The pod tolerates ${codes(tolerations)}.`
      : "The pod has no toleration of its own.";
  }
  if (id.startsWith("spread") && spread.length > 0) return `The pod's constraint is ${codes(spread)}.`;
  return /^(?:claim|volume|no-volume|storage)/.test(id) && claims.length > 0
    ? `The pod uses ${codes(claims)}.`
    : undefined;
}

function withOwnSides(pod: DescribedPod, decoded: DecodedMessage): DecodedMessage {
  const reasons = decoded.reasons.map((phrase) => {
    return { ...phrase, meaning: [phrase.meaning, ownSide(pod, phrase)].filter(Boolean).join(" ") };
  });
  return { ...decoded, reasons };
}

/** One reason as the end of "no node takes it: ...". */
function inBrief(pod: DescribedPod, { id, text, count }: DecodedPhrase): string {
  if (count === undefined) return quote(text);
  const nodes = counted(count, "node");
  const requests = id === "insufficient" && requestsOf(pod, text.replace(/^Insufficient /i, ""));
  if (requests) return `${nodes} ${count === 1 ? "has" : "have"} too little free for its request of ${requests}`;
  if (id === "selector" && pod.selectors.length > 0) {
    return `${nodes} ${count === 1 ? "does" : "do"} not match its selector ${codes(pod.selectors)} or its affinity`;
  }
  if (id === "taint") return `${nodes} ${count === 1 ? "has" : "have"} a taint that it does not tolerate`;
  return `${quote(text)} on ${nodes}`;
}

function waiting(pod: DescribedPod, current: DecodedMessage[]): DecodedMessage {
  const name = `${code(pod.name)} is Pending with no node`;
  const nominated = pod.nominatedNode
    ? [`It is nominated for ${code(pod.nominatedNode)}, and waits for the pods that it preempted to end.`]
    : [];
  const scheduler = current.find(({ source }) => source === "scheduler");
  if (scheduler) {
    // A reason that comes late in the scheduler's order is about the nodes that came closest.
    const isEarly = ({ id }: DecodedPhrase): number => ["selector", "taint", "cordoned"].indexOf(id);
    const reasons = scheduler.reasons.toSorted((a, b) => isEarly(a) - isEarly(b)).map((each) => inBrief(pod, each));
    return message("pod", `${name}: ${listed(reasons) || "the scheduler found none"}.`, [], nominated);
  }
  const warning = pod.events?.findLast(({ isWarning }) => isWarning);
  if (warning) return message("pod", `${name}. Its last warning, ${warning.age} ago, says ${quote(warning.message)}.`);
  const lookup = `kubectl get pod ${pod.name.replace(/^(.*)\/(.*)$/, "$2 -n $1")} -o yaml`;
  return message(
    "pod",
    `${name}, and no event says why. It may have a scheduling gate, it may name another scheduler that is not running, or its events may have expired, which they do after an hour.`,
    [],
    [
      ...nominated,
      ...(pod.isScheduled === false
        ? ["Its PodScheduled condition is False, which a gate or a failed attempt sets."]
        : []),
      ...(pod.isScheduled === undefined ? ["It has no PodScheduled condition, so no scheduler has tried it yet."] : []),
      `${code(lookup)} tells which: look at ${codes(["spec.schedulingGates", "spec.schedulerName", "status.conditions"])}.`,
    ],
  );
}

function bound(pod: DescribedPod, node: string): DecodedMessage {
  const { name, status, containers, events = [] } = pod;
  const onNode = `the node ${code(node)}`;
  if (status === "Failed" || status === "Succeeded" || status.startsWith("Terminating")) {
    const why = [pod.reason && ` (${pod.reason})`, pod.message && `: ${quote(pod.message)}`].filter(Boolean).join("");
    const state = { Failed: "has failed", Succeeded: "has finished" }[status] ?? "is being deleted";
    return message("pod", `${code(name)} ${state} on ${onNode}${why}.`);
  }
  const stuck = containers.find(
    ({ state, reason }) => state === "Waiting" && reason && !/^(?:PodInit|ContainerCreating)/.test(reason),
  );
  const warning = events.findLast(({ isWarning, reason }) => isWarning && reason !== "FailedScheduling");
  const done = "It has a node, so scheduling is done.";
  if (!stuck && status === "Running") return message("pod", `${code(name)} is running on ${onNode}.`, [], [done]);
  const said = warning && `Its last warning, ${warning.age} ago, says ${quote(warning.message)}.`;
  if (stuck?.reason) {
    const fault = IMAGE_FAULT.test(stuck.reason)
      ? `cannot pull the image ${code(stuck.image ?? "")}`
      : stuck.reason === "CrashLoopBackOff"
        ? "keeps crashing"
        : "cannot start";
    const headline = `${code(name)} is on ${onNode}, but its container ${code(stuck.name)} ${fault} (${stuck.reason}).`;
    return message("pod", headline, [], said ? [said, done] : [done]);
  }
  const init = containers.find(({ isInit, state }) => isInit && state === "Running");
  const cause = warning
    ? `: ${quote(warning.message)} (${warning.reason}, ${warning.age} ago)`
    : init
      ? `: its init container ${code(init.name)} is still running`
      : "";
  return message("pod", `${code(name)} is on ${onNode}, but has not started${cause}.`, [], [done]);
}

function ago({ age = "" }: DecodedMessage): string {
  return /^\d/.test(age) ? `, from ${age} ago` : "";
}

function outdated(event: DecodedMessage): DecodedMessage {
  const what = event.reasons.length > 0 ? "These were its reasons then." : `It said then: ${event.headline}`;
  const headline = `An older event${ago(event)}${ago(event) && ","} no longer holds. ${what}`;
  return { ...event, headline, isOutdated: true, preemption: [], notes: [] };
}

function decodePod(pod: DescribedPod): DecodedMessage[] {
  const decodeEvent = ({ age, message: text }: DescribedEvent): DecodedMessage[] =>
    decodeMessage(text).map((decoded) => ({ ...withOwnSides(pod, decoded), age }));
  const newestFirst = (pod.events ?? [])
    .filter(({ reason }) => reason !== "Scheduled")
    .flatMap(decodeEvent)
    .reverse();
  const wording = ({ age: _, ...rest }: DecodedMessage): string => JSON.stringify(rest);
  const distinct = newestFirst.filter(
    (each, at) => at === newestFirst.findIndex((other) => wording(other) === wording(each)),
  );
  const isCurrent = (each: DecodedMessage): boolean =>
    !pod.node && each === distinct.find(({ source }) => source === each.source);
  const current = distinct.filter(isCurrent);
  return [
    pod.node ? bound(pod, pod.node) : waiting(pod, current),
    ...current.map((each) => ({ ...each, headline: `${each.headline} That is the latest word${ago(each)}.` })),
    ...distinct.filter((each) => !isCurrent(each)).map(outdated),
  ];
}

/** Decodes a message or, for `kubectl describe pod`, tells the pod's present state and then its events, newest first. */
export function decodeText(pasted: string): DecodedMessage[] {
  const pods = describedPods(pasted.replaceAll("\u00a0", " "));
  return pods.length > 0 ? pods.flatMap(decodePod) : decodeMessage(pasted);
}
