import { counted, listed } from "@/lib/base/english";
import { code, codes, flatten, quote } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import type { CauseOf, QueueCause, RunningCause, UnknownCause } from "@/lib/diagnose/cause";
import { evictionCure } from "@/lib/diagnose/cures";
import { fullName } from "@/lib/k8s/kinds";
import { taintList } from "@/lib/k8s/words";
import { unknownClauses } from "@/lib/scheduler/unknowns";
import { type CauseMessage, type CauseMessages, isOfDaemonSet } from "../cause-message";
import { poolList } from "../phrases";
import { obstacleList } from "../reasons";
import { provisioningMessage } from "./storage";

function gated({ gates, keeper }: CauseOf<"gated">): CauseMessage {
  const held = `no scheduler tries it while it has the scheduling ${gates.length === 1 ? "gate" : "gates"} ${codes(gates)}`;
  const title = `Gated by ${codes(gates)}`;
  if (!keeper)
    return {
      says: held,
      next: `remove ${gates.length === 1 ? "the gate" : "the gates"}, unless something else is meant to`,
      title,
    };
  const { name, lifts, said } = keeper;
  const word = said ? `, and ${flatten(said.kind)} ${code(said.name)} says ${quote(said.message)}` : "";
  return {
    says: `${held}, which ${name} ${lifts ? `lifts ${lifts}` : "set and must lift"}${word}`,
    next: `${said ? "settle that" : `find out why ${name} still holds it`}, as lifting the gate by hand would bypass that controller`,
    title,
  };
}

function running({ node, pool, pools, unknown, unheld }: CauseOf<"running">, subject: Subject): CauseMessage {
  const title = "Running";
  if (isOfDaemonSet(subject))
    return { says: `it runs on node ${code(node)}, as the pod that its DaemonSet made for that node`, title };
  const others = pools.filter((other) => other !== pool);
  const elsewhere =
    others.length > 0
      ? `could also run in ${poolList(others)}`
      : pools.length > 0
        ? "no other pool would take it"
        : "no node would take it if it were recreated now";
  const says = `it runs on node ${code(node)}${pool ? ` in pool ${code(pool)}` : ""}, and ${unknown ? "where else it could run is unknown" : elsewhere}`;
  if (unheld.length === 0) return { says, title };
  const tolerated = `the ${taintList(unheld.map(({ taint }) => taint))} of ${poolList(unheld.map((each) => each.pool.name))}`;
  return {
    says: `${says}; it tolerates ${tolerated}, but nothing holds it there`,
    next: "a toleration only permits a pool, so pin it if it should always run there",
    title,
  };
}

function otherScheduler(cause: CauseOf<"other-scheduler">): CauseMessage {
  const { scheduler, alive, byWebhook, keeper, meant, message } = cause;
  const name = `scheduler ${code(scheduler)}`;
  if (keeper) {
    return {
      says: `${keeper.name} keeps it from every scheduler, with the ${code("schedulerName")} ${code(scheduler)}, while ${keeper.holdsWhile}`,
      next: keeper.cure,
      title: `Held back by ${keeper.name}`,
    };
  }
  if (alive) {
    return {
      says: `it passes the default scheduler's filters, but it is left to ${name}, whose own rules podfit does not know${message ? ` and which says ${quote(message)}` : ""}`,
      next: "look at that scheduler's queue and events",
      title: `Left to ${name}`,
    };
  }
  return {
    says: `${byWebhook ? `a webhook set its ${code("schedulerName")} to` : `its ${code("schedulerName")} is`} ${code(scheduler)}, which shows no sign of life (it has placed no pod and never reported on this one), so nothing is trying to schedule it`,
    next: byWebhook
      ? "start that scheduler, or remove its webhook"
      : meant
        ? `change it to ${code(meant)}`
        : `remove ${code("schedulerName")}, or ask the platform team to start that scheduler`,
    title: `No sign of ${name}`,
  };
}

function misplaced({ node, pool, misplacement }: CauseOf<"misplaced">): CauseMessage {
  const runs = `it runs on node ${code(node)} in pool ${code(pool)}`;
  if (misplacement.code === "no-longer-passes") {
    const obstacles = obstacleList(misplacement.filterReasons.map(({ reason }) => reason));
    return {
      says: `${runs}, but could not be scheduled there again because of ${obstacles}`,
      next: "settle that before the pod is next replaced",
      title: "Runs where it no longer fits",
    };
  }
  if (misplacement.code === "outside-policy") {
    const { allowed, outside } = misplacement;
    const isAway = !allowed.includes(pool);
    return {
      says: `${runs}, ${isAway ? "but" : `and could land in ${poolList(outside)}, but`} the policy puts it in ${poolList(allowed)}`,
      next: `pin it to ${code(misplacement.pool.name)}`,
      title: isAway ? `Belongs in ${codes(allowed, "or")}, running elsewhere` : `Not pinned to ${codes(allowed, "or")}`,
    };
  }
  const [home, taint] = [code(misplacement.pool.name), taintList([misplacement.taint])];
  const isAway = misplacement.code === "runs-elsewhere";
  return {
    says: isAway
      ? `${runs}, though it tolerates the ${taint} of pool ${home} and so seems meant for that, but nothing keeps it out of ${poolList(misplacement.elsewhere)}`
      : `${runs}, whose ${taint} it tolerates, but nothing keeps it there and it could as well land in ${poolList(misplacement.elsewhere)}`,
    next: `select ${home} too, since a toleration permits a pool but does not pin to it`,
    title: isAway ? `Runs outside its intended pool ${home}` : `Not pinned to ${home}`,
  };
}

function awaitingVolume({ claims, node, provisioner, problem }: CauseOf<"awaiting-volume">): CauseMessage {
  const passes = `it passes every filter${node ? ` and was given node ${code(node)}` : ""}`;
  if (problem) {
    const message = provisioningMessage(problem);
    return { ...message, says: `${passes}, but ${message.says}` };
  }
  return {
    says: `${passes}, but waits for a volume to be provisioned for claim ${codes(claims)}`,
    next: `check ${provisioner ? `provisioner ${code(provisioner)}` : "the provisioner"} if that takes more than a minute or two`,
    title: "Waiting for a volume to be provisioned",
  };
}

const fitsOn = ({ nodes, pools }: { nodes: number; pools: string[] }): string =>
  `it fits ${counted(nodes, "node")} in ${poolList(pools)}`;

export const stateMessages: CauseMessages<QueueCause | RunningCause | UnknownCause> = {
  gated,
  "other-scheduler": otherScheduler,
  "being-deleted": () => ({
    says: "it is being deleted, so no scheduler will place it",
    next: "if it stays, a finalizer is holding it",
    title: "Being deleted",
  }),
  "outdated-pod": ({ workload }) => ({
    says: `the template of StatefulSet ${code(workload.metadata.name)} has since been changed and would now fit, but a StatefulSet does not replace a pod that never started`,
    next: "delete this pod",
    title: "A stuck pod predates its template's fix",
  }),
  preempting: ({ node, leaving, begun }) => ({
    says: `its priority lets it in on node ${code(node)} by evicting ${codes(leaving.map(fullName), "and", 3)}`,
    next: begun ? "it starts once they have shut down" : "nobody needs to act",
    title: "Getting in by preemption",
  }),
  "awaiting-volume": awaitingVolume,
  "scheduler-disagrees": (cause) => ({
    says: `${fitsOn(cause)} by podfit's calculation, but the scheduler last said ${quote(cause.message.replace(/ (no new claims|preemption:|still not).*/s, ""))}, which is either out of date or comes from rules that podfit cannot see`,
    next: "check the scheduler's profile and extenders if the pod is still Pending in five minutes",
    title: "Fits, though the scheduler said no",
  }),
  fits: (cause, { state }) => ({
    says: fitsOn(cause),
    next:
      state === "pending"
        ? "the scheduler has not tried it yet, so it was only just created or the scheduler is not running"
        : undefined,
    title: state === "pending" ? "Not tried by the scheduler yet" : "Fits",
  }),
  running,
  misplaced,
  finished: (cause) => {
    const { phase, node, reason, message } = cause;
    return {
      says: `it has ${phase === "Failed" ? "failed" : "ended"} (${code(reason ?? phase)}${message ? `: ${quote(message)}` : ""})${node ? ` on node ${code(node)}` : ""}, and no longer takes up room`,
      next: evictionCure(cause),
      title: phase === "Failed" ? "Failed" : "Finished",
    };
  },
  unknown: ({ reasons, message }) => {
    const why = listed(unknownClauses(reasons)) || "what blocks it could not be worked out";
    const isUnread = reasons.some((reason) => reason.code === "unread");
    const isAbsent = reasons.some(
      (reason) => reason.code === "unread" && ["absent", "partial"].includes(reason.gap.cause),
    );
    return {
      says: `it cannot be judged, because ${why}${message ? `, and the scheduler itself said ${quote(message)}` : ""}`,
      next: isAbsent
        ? "save the whole cluster, with the command that the warning gives"
        : isUnread
          ? "ask the platform team for read access"
          : undefined,
      title: "Cannot be judged",
    };
  },
  "internal-error": ({ error }) => ({
    says: `podfit failed while explaining it (${quote(error)})`,
    next: "the other pods are not affected",
    title: "Could not be explained",
  }),
};
