import { groupBy, sumBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { CauseOf } from "@/lib/diagnose/cause";
import { amount, amountOfResource, resourceName } from "@/lib/k8s/words";
import type { QuotaLimit } from "@/lib/simulate/queues/quota";
import type { Shortfall } from "@/lib/simulate/queues/shortfalls";
import type { Standing } from "@/lib/simulate/queues/standing";
import { ownerId } from "@/lib/simulate/queues/workloads";
import type { CauseMessage } from "../cause-message";
import { holderList, holderName } from "../phrases";
import { mismatchClause, queueName } from "./phrases";

function cohortOf({ queue }: Standing): string | undefined {
  return queue?.spec.cohortName === undefined ? undefined : `cohort ${code(queue.spec.cohortName)}`;
}

function limitClause(
  { field, kind, name, amount: limit }: QuotaLimit,
  { resource }: Shortfall,
  { queue }: Standing,
): string {
  const whose = kind === "ClusterQueue" && name === queue?.metadata.name ? "the queue" : `${kind} ${code(name)}`;
  return `${whose} has a ${code(field)} of ${amount(resource, limit)}`;
}

function demand({ resource, asked, flavor }: Shortfall): string {
  return `${amountOfResource(resource, asked)} of flavor ${code(flavor)}`;
}

/** The other resources that are short, and why no other flavor will do. */
function otherWays({ shortfalls, mismatches }: CauseOf<"queue-full" | "queue-too-big">, first: Shortfall): string {
  const [[, ...alike] = [], ...others] = groupBy(shortfalls, ({ flavor }) => flavor).values();
  const resources = listed(alike.map(({ resource }) => resourceName(resource)));
  const inFlavor = ([{ flavor, resource, isLasting, most, holders, cohortHolders } = first]: Shortfall[]): string => {
    const owners = [...holders, ...cohortHolders].map(({ owner }) => owner);
    return isLasting || owners.length === 0
      ? `flavor ${code(flavor)} gives at most ${amountOfResource(resource, most)}`
      : `flavor ${code(flavor)} is in use by ${holderList(owners)}`;
  };
  const clauses = [
    ...(resources ? [`the ${resources} quota is too small as well`] : []),
    ...others.slice(0, 3).map(inFlavor),
    ...mismatches.slice(0, 3).map(mismatchClause),
  ];
  return clauses.length > 0 ? ` (${clauses.join("; ")})` : "";
}

export function tooBig(cause: CauseOf<"queue-too-big">): CauseMessage {
  const { standing, shortfalls } = cause;
  const title = `Too big for ${queueName(standing)}`;
  const [first] = shortfalls;
  if (!first) return { says: `it needs more than ${queueName(standing)} can ever give`, title };
  const { resource, most, nominal, limits } = first;
  const pods = sumBy(standing.workload.spec.podSets, ({ count }) => count);
  const cohort = cohortOf(standing);
  const parts = cohort
    ? `: a quota of ${amount(resource, nominal)}, and ${amount(resource, most - nominal)} borrowed from ${cohort}`
    : "";
  const because = limits.length > 0 ? `, as ${listed(limits.map((limit) => limitClause(limit, first, standing)))}` : "";
  const gives = most > 0 ? `can never give more than ${amount(resource, most)}` : "can give none";
  return {
    says: `it asks for ${demand(first)}${pods > 1 ? ` for its ${pods} pods` : ""}, but ${queueName(standing)} ${gives}${parts}${because}${otherWays(cause, first)}`,
    next: `ask for less at once, or ask the platform team to raise the ${limits[0] ? code(limits[0].field) : "quota"}`,
    title,
  };
}

function ownHolders({ holders, used, nominal, resource, asked }: Shortfall, { owner }: Standing): string {
  const quota = amount(resource, nominal);
  if (used === 0)
    return nominal === 0
      ? "the queue has no quota of its own"
      : `the queue's own quota of ${quota} is ${asked > nominal ? "too small" : "lent out"}`;
  const names = holders.map((holder) =>
    ownerId(holder.owner) === ownerId(owner) ? "its own replicas" : holderName(holder.owner),
  );
  const isOne = names.length === 1 && names[0] !== "its own replicas";
  const who = `${listed(names, "and", 3) || "other Workloads"} ${isOne ? "holds" : "hold"}`;
  if (used === nominal) return `${who} all ${quota} of the quota`;
  return used < nominal
    ? `${who} ${amount(resource, used)} of the quota of ${quota}`
    : `${who} ${amount(resource, used)}, which is ${amount(resource, used - nominal)} over the quota of ${quota}`;
}

function inCohort(shortfall: Shortfall, standing: Standing): string[] {
  const { cohortHolders, limits, resource } = shortfall;
  const cohort = cohortOf(standing);
  if (!cohort) return [];
  const borrowers = cohortHolders.filter(({ borrows }) => borrows);
  const shown = borrowers.length > 0 ? borrowers : cohortHolders;
  const capped = listed(limits.map((limit) => limitClause(limit, shortfall, standing)));
  if (limits.some(({ field }) => field === "borrowingLimit") || shown.length === 0)
    return [`it cannot borrow enough from ${cohort}${capped && `, as ${capped}`}`];
  const queues = codes(unique(shown.map(({ clusterQueue }) => clusterQueue)), "and", 3);
  const held = sumBy(shown, (holder) => holder.amount);
  const holds = `${shown.length === 1 ? "holds" : "hold"} ${amount(resource, held)}`;
  const owners = holderList(shown.map(({ owner }) => owner));
  return [
    `in ${cohort}, ${owners} ${holds} through ${queues}${borrowers.length > 0 ? " by borrowing" : ""}`,
    ...(capped ? [capped] : []),
  ];
}

/** Why Kueue does not evict anyone, where a reader would expect it to. */
function noPreemption(
  { holders, cohortHolders, used, asked, nominal }: Shortfall,
  { queue, workload }: Standing,
): string {
  const { withinClusterQueue = "Never", reclaimWithinCohort = "Never" } = queue?.spec.preemption ?? {};
  if (reclaimWithinCohort === "Never" && used + asked <= nominal && cohortHolders.some(({ borrows }) => borrows))
    return `, and the queue does not take back what it lent (${code("reclaimWithinCohort: Never")})`;
  const outranks = holders.some(({ priority }) => priority < (workload.spec.priority ?? 0));
  return withinClusterQueue === "Never" && outranks
    ? `, and its higher priority evicts nobody (${code("withinClusterQueue: Never")})`
    : "";
}

export function full(cause: CauseOf<"queue-full">): CauseMessage {
  const { standing, shortfalls, preempting, preempted } = cause;
  const [first] = shortfalls;
  const title = `Waiting for quota in ${queueName(standing)}`;
  if (!first) return { says: `it waits for quota in ${queueName(standing)}`, title };
  const { resource, idle, asked, limits } = first;
  const evicted = preempted ? `it was preempted${preempted.by ? ` for ${holderName(preempted.by)}` : ""}, and ` : "";
  const reasons = [ownHolders(first, standing), ...inCohort(first, standing)].join(", and ");
  const waits = `${evicted}it waits in ${queueName(standing)} for ${demand(first)}, but ${reasons}`;
  if (preempting) return { says: waits, next: "Kueue is evicting others to make room for it", title };
  const spare =
    resource.includes("/") && idle >= asked ? `, while the nodes of ${code(first.flavor)} have ${idle} idle` : "";
  return {
    says: `${waits}${noPreemption(first, standing)}${otherWays(cause, first)}${spare}`,
    next: `raise the ${limits[0] ? code(limits[0].field) : "quota"}, unless it can wait until quota is given back`,
    title,
  };
}

export function unused({ standing, waiting, held }: CauseOf<"quota-unused">): CauseMessage {
  const devices = held.filter(({ resource }) => resource.includes("/"));
  const shown = (devices.length > 0 ? devices : held).map((each) => amountOfResource(each.resource, each.amount));
  const flavors = codes(unique(held.map(({ flavor }) => flavor)));
  const what = shown.length > 0 ? `${listed(shown)} of flavor ${flavors}` : "quota";
  return {
    says: `Kueue has admitted it, so it holds ${what} in ${queueName(standing)} that ${waiting === 1 ? "it" : `its ${counted(waiting, "waiting pod")}`} cannot use`,
    title: `Holds unused quota in ${queueName(standing)}`,
  };
}
