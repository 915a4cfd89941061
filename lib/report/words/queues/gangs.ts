import { code, quote } from "@/lib/base/prose";
import type { GangCause } from "@/lib/diagnose/queues/cause";
import type { Gang } from "@/lib/simulate/queues/gangs";
import type { CauseMessages } from "../cause-message";
import { similarName } from "../phrases";

const SCHEDULERS = {
  Volcano: "Volcano",
  coscheduling: "the coscheduling plugin",
  Kubernetes: "the scheduler",
  Kueue: "Kueue",
};

function groupName({ system, kind, name }: Gang): string {
  return `${system === "Kueue" ? "pod group" : kind?.split(".")[0]} ${code(name)}`;
}

/** What the group's own scheduler wrote into it. */
function groupStatus({ system, condition, phase, queue }: Gang): string {
  const where = queue ? ` in its queue ${code(queue)}` : "";
  const said = condition?.message ?? condition?.reason;
  if (said) return ` (${SCHEDULERS[system]} says ${quote(said)}${where})`;
  return phase ? ` (${SCHEDULERS[system]} has it as ${code(phase)}${where})` : "";
}

/** podfit follows the rules of kube-scheduler, and of no other. */
function caveat({ system }: Gang): string {
  return system === "Volcano" || system === "coscheduling" ? "by podfit's own estimate, " : "";
}

export const gangMessages: CauseMessages<GangCause> = {
  "gang-missing": ({ gang, gap, meant }) =>
    gap
      ? {
          says: `it must start together with the rest of ${groupName(gang)}, which was not read`,
          next: gap.cause === "forbidden" ? "grant read access to that kind" : "save that object with the rest",
          title: "Its group was not read",
        }
      : {
          says: `it belongs to ${groupName(gang)}, which does not exist${similarName(meant)}, so ${SCHEDULERS[gang.system]} does not try it`,
          next: meant ? `name ${code(meant)} instead` : "create that group",
          title: `No ${groupName(gang)}`,
        },
  "gang-incomplete": ({ gang, minimum, present }) => ({
    says: `only ${present} of the ${minimum} pods that must start together in ${groupName(gang)} ${present === 1 ? "exists" : "exist"}${groupStatus(gang)}`,
    next: `create the other ${minimum - present}, or lower the group's size`,
    title: `Too few pods in ${groupName(gang)}`,
  }),
  "gang-short": ({ gang, minimum, fit, over }, subject, messageFor) => ({
    says: `${caveat(gang)}${fit === 0 ? "none" : fit} of the ${minimum} that must start together in ${groupName(gang)} would fit${over ? "" : ` within one ${code(gang.topologyKey ?? "")}`}${groupStatus(gang)}`,
    leadsOn: fit === 0 ? ": " : ", and for each of the rest, ",
    next: over ? messageFor(over, subject).next : "make room for all of them in one place",
    title: `Not all of ${groupName(gang)} fits`,
  }),
  "gang-waiting": ({ gang, minimum }) => ({
    says: `by podfit's own estimate, the ${minimum} that must start together in ${groupName(gang)} would fit, but it is left to ${SCHEDULERS[gang.system]}, whose own rules podfit does not know${groupStatus(gang)}`,
    next: "look at that scheduler's queue and events",
    title: `Left to ${SCHEDULERS[gang.system]}`,
  }),
};
