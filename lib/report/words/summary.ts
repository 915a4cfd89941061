import { ensure, unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { capitalise, code, plainText } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import { type Actor, actorFor } from "@/lib/diagnose/actor";
import type { Cause } from "@/lib/diagnose/cause";
import type { Diagnosis } from "@/lib/diagnose/diagnose";
import { isBatchCause, isHold } from "@/lib/diagnose/queues/cause";
import { namespaceOf } from "@/lib/k8s/kinds";
import { type CauseMessage, type CauseMessages, isOfDaemonSet, type MessageFor } from "./cause-message";
import { creationMessages } from "./causes/creation";
import { neighbourMessages } from "./causes/neighbours";
import { resourceMessages } from "./causes/resources";
import { scaleUpMessages } from "./causes/scale-up";
import { selectionMessages } from "./causes/selection";
import { startMessages } from "./causes/starting";
import { stateMessages } from "./causes/states";
import { storageMessages } from "./causes/storage";
import { hookOpening } from "./hooks";
import { gangMessages } from "./queues/gangs";
import { holdOpening, kueueMessages } from "./queues/kueue";

const MESSAGES: CauseMessages<Cause> = {
  ...selectionMessages,
  ...resourceMessages,
  ...neighbourMessages,
  ...storageMessages,
  ...scaleUpMessages,
  ...creationMessages,
  ...startMessages,
  ...stateMessages,
  ...kueueMessages,
  ...gangMessages,
};

/** The words for one cause: what it says, what to do, and its heading. */
export function messageFor(cause: Cause, subject: Subject): CauseMessage {
  const message = MESSAGES[cause.code] as (cause: Cause, subject: Subject, inner: MessageFor) => CauseMessage;
  return message(cause, subject, messageFor);
}

export const ACTOR_NAMES: Record<Actor, string> = {
  "workload-team": "the workload's team",
  "platform-team": "the platform team",
  "other-team": "that workload's team",
  nobody: "nobody",
};

function opening({ subject, cause, verdict }: Diagnosis): string {
  const { state, workload } = subject;
  if (isHold(cause)) return holdOpening(subject);
  const ofHook = verdict === "blocked" && hookOpening(subject);
  if (ofHook) return ofHook;
  if (cause.code === "refused" || cause.code === "create-failed")
    return `its pods ${state === "proposed" ? "would be" : "are"} refused at creation: `;
  if (state !== "not-created" || cause.code === "no-pods" || isBatchCause(cause)) return "";
  return `the ${workload?.kind} matches no node and so has no pods: `;
}

/** What will become of the blockers. It comes after them, so that the next step follows on from it. */
function isOutlook(cause: Cause): boolean {
  return "scaleUp" in cause || cause.code === "preempting" || cause.code === "outdated-pod";
}

function link({ code }: Cause): string {
  if (code === "preempting" || code === "outdated-pod" || code === "scale-up") return "; ";
  return ["other-pools", "autoscaler-event", "pool-at-limit", "scale-up-failing"].includes(code)
    ? ", and "
    : "; also, ";
}

/** A step without its alternatives and reasons, for a sentence that holds several. */
function bare(next: string): string {
  return next.split(/, (?:or|unless|as|since|if|so) /)[0] as string;
}

/** On one's own machine there is nobody else to ask. */
function withoutPlatformTeam(next: string): string {
  return next.replaceAll("ask the platform team for ", "get ").replaceAll("ask the platform team to ", "");
}

/** Who must do what. Where several causes each need a step, the later steps follow the first. */
function actionOf(
  { subject, cause, actor, belongsIn, local }: Diagnosis,
  further: Cause[],
  wordsFor: (cause: Cause) => CauseMessage,
): string | undefined {
  const next = belongsIn ? `move it to pool ${code(belongsIn)}, where the policy puts it` : wordsFor(cause).next;
  if (!next || actor === "nobody") return next;
  const stepFor = (other: Cause): string[] => {
    const step = wordsFor(other).next;
    const doer = actorFor(other, namespaceOf(subject.pod), isOfDaemonSet(subject));
    if (!step || doer === "nobody" || bare(step) === bare(next)) return [];
    return [local || doer === actor ? bare(step) : `have ${ACTOR_NAMES[doer]} ${bare(step)}`];
  };
  const isOneStory = belongsIn !== undefined || isOutlook(cause) || subject.state === "not-starting";
  const later = isOneStory ? [] : unique(further.filter((each) => link(each) === "; also, ").flatMap(stepFor));
  const steps = later.length > 0 ? `first ${bare(next)}, and then ${listed(later)}` : next;
  return local ? `you must ${withoutPlatformTeam(steps)}` : `${ACTOR_NAMES[actor]} must ${steps}`;
}

function clausesOf(diagnosis: Diagnosis): { story: string; action?: string } {
  const { subject, cause, also } = diagnosis;
  const messages = new Map<Cause, CauseMessage>();
  const wordsFor = (each: Cause): CauseMessage => ensure(messages, each, () => messageFor(each, subject));
  const settings = also.filter(({ code }) => code === "volume-confines" || code === "selector-imposed");
  const further = also.filter((each) => !settings.includes(each) && each.code !== "running");
  const clauses = (isOutlook(cause) ? [...further, cause] : [cause, ...further]).map((each, index, all) => {
    const before = all[index - 1];
    return `${before ? (wordsFor(before).leadsOn ?? link(each)) : ""}${wordsFor(each).says}`;
  });
  const setting = settings.map((each) => `${wordsFor(each).says}, and `).join("");
  return {
    story: capitalise(`${opening(diagnosis)}${setting}${clauses.join("")}`),
    action: actionOf(diagnosis, further, wordsFor),
  };
}

/** One sentence that names the cause with its identifiers, and says who must act. */
export function summarise(diagnosis: Diagnosis): string {
  const { story, action } = clausesOf(diagnosis);
  return action ? `${story}; ${action}.` : `${story}.`;
}

/** The summary as two sentences, for a page that sets them apart. */
export function summaryParts(diagnosis: Diagnosis): { cause: string; action?: string } {
  const { story, action } = clausesOf(diagnosis);
  return { cause: `${story}.`, action: action && `${capitalise(action)}.` };
}

/** Equal for workloads that share a cause. */
export function causeGroup({ cause, subject }: Diagnosis): { key: string; title: string } {
  const title = capitalise(messageFor(cause, subject).title);
  return { key: `${cause.code}:${plainText(title)}`, title };
}
