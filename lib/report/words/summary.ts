import type { Actor } from "@/lib/causes/actor";
import type { Cause } from "@/lib/causes/cause";
import type { Diagnosis } from "@/lib/causes/diagnose";
import type { Subject } from "@/lib/model/subject";
import { creationTellers } from "./causes/creation";
import { growthTellers } from "./causes/growth";
import { neighbourTellers, tellDeadlock } from "./causes/neighbours";
import { roomTellers } from "./causes/room";
import { selectionTellers } from "./causes/selection";
import { stateTellers } from "./causes/states";
import { storageTellers } from "./causes/storage";
import { capitalise } from "./phrases";
import type { Tellers, Telling } from "./telling";

const TELLERS: Tellers<Cause> = {
  ...selectionTellers,
  ...roomTellers,
  ...neighbourTellers,
  ...storageTellers,
  ...growthTellers,
  ...creationTellers,
  ...stateTellers,
  "rollout-deadlock": (cause, subject) => tellDeadlock(cause, subject, tell),
};

/** The words for one cause: what it says, what to do, and its heading. */
export function tell(cause: Cause, subject: Subject): Telling {
  return (TELLERS[cause.code] as (cause: Cause, subject: Subject) => Telling)(cause, subject);
}

export const ACTOR_NAMES: Record<Actor, string> = {
  "workload-team": "the workload's team",
  "platform-team": "the platform team",
  "other-team": "that workload's team",
  nobody: "nobody",
};

function opening({ subject: { state, workload }, cause }: Diagnosis): string {
  if (cause.code === "refused" || cause.code === "create-failed")
    return `its pods ${state === "proposed" ? "would be" : "are"} refused at creation: `;
  if (state !== "not-created" || cause.code === "no-pods") return "";
  return `the ${workload?.kind} matches no node and so has no pods: `;
}

/** How a further cause follows on from the first. */
function link(first: Cause, next: Cause): string {
  if (next.code === "other-pools") return ", and ";
  if ("growth" in first || first.code === "preempting") return "; as things stand, ";
  return first.code === "outdated-pod" ? "; as it was written, " : "; also, ";
}

/** One sentence that names the cause with its identifiers, and says who must act. */
export function summarise(diagnosis: Diagnosis): string {
  const { subject, cause, also, actor } = diagnosis;
  const { says, next } = tell(cause, subject);
  const setting = also
    .filter(({ code }) => code === "volume-confines")
    .map((each) => `${tell(each, subject).says}, and `);
  const further = also.filter(({ code }) => code !== "volume-confines" && code !== "running");
  const rest = further.map((each, index) => `${link(index === 0 ? cause : each, each)}${tell(each, subject).says}`);
  const action = next ? `; ${actor === "nobody" ? "" : `${ACTOR_NAMES[actor]} must `}${next}` : "";
  const isSetFirst = !("growth" in cause) && cause.code !== "near-miss";
  const story = isSetFirst
    ? [...setting, says, ...rest]
    : [says, ...rest.map((text, index) => (index === 0 ? text.replace(/, /, `, ${setting.join("")}`) : text))];
  return `${capitalise(opening(diagnosis) + story.join(""))}${action}.`;
}

/** Equal for workloads that share a cause. */
export function causeGroup({ cause, subject }: Diagnosis): { key: string; title: string } {
  const title = capitalise(tell(cause, subject).title);
  return { key: `${cause.code}:${title.replaceAll("`", "")}`, title };
}
