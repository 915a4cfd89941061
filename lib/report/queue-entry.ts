import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Cause } from "@/lib/diagnose/cause";
import { flavorsIn } from "@/lib/diagnose/queues/kueue";
import { namesOf } from "@/lib/k8s/kinds";
import { formatAmount } from "@/lib/k8s/quantity";
import type { ClusterQueue } from "@/lib/k8s/types/queue";
import { quotaNodeOf, withAncestors } from "@/lib/simulate/queues/cohorts";
import { flavorNames } from "@/lib/simulate/queues/flavors";
import type { GangSystem } from "@/lib/simulate/queues/gangs";
import { lineOf } from "@/lib/simulate/queues/line";
import { isAdmitted, refusalOf } from "@/lib/simulate/queues/objects";
import { standingFor } from "@/lib/simulate/queues/queued";
import { bindingLimits, quotaOf } from "@/lib/simulate/queues/quota";
import { cohortHoldersOf } from "@/lib/simulate/queues/shortfalls";
import type { Standing } from "@/lib/simulate/queues/standing";
import { type FlavorResource, holdersIn, reservationsOf } from "@/lib/simulate/queues/usage";
import { type Owner, ownerOf } from "@/lib/simulate/queues/workloads";

type Named = Omit<Owner, "apiVersion">;
type Demand = FlavorResource & { amount: number };

/** Amounts are Kubernetes quantities. */
export interface QuotaEntry extends FlavorResource {
  /** What this Workload asks for or, once it has quota, holds. */
  asked: string;
  nominal: string;
  used: string;
  borrowed: string;
  /** What the queue could still give now, and what it could give if nothing ran in its cohort. */
  available: string;
  most: string;
  /** The borrowing and lending limits that keep `available` down. */
  limits: { field: string; kind: string; name: string; amount: string }[];
  /** The largest in its own queue, and then those in the rest of the cohort. */
  holders: (Named & { clusterQueue: string; amount: string })[];
}

export interface QueueEntry {
  /** The name of Kueue's Workload, if there is one. */
  workload?: string;
  localQueue?: string;
  clusterQueue?: string;
  /** The queue's cohort, and then that one's ancestors. */
  cohorts: string[];
  strategy?: string;
  admitted: boolean;
  /** Those that it has or would get or, if that cannot be told, all of its queue's. */
  flavors: string[];
  quota: QuotaEntry[];
  /** Its place in the line, from 1, and the first of those that stand ahead. */
  position?: number;
  ahead: Named[];
  /** Kueue's own message. */
  message?: string;
}

export interface GangEntry {
  system: GangSystem;
  name: string;
  minimum?: number;
  members: number;
  /** How many would have a node at once, if that is too few. */
  fit?: number;
  message?: string;
}

const MOST_LISTED = 10;

function named({ kind, namespace, name }: Owner): Named {
  return { kind, namespace, name };
}

/** What the Workload holds, or else wants of each flavor that it may use. */
export function demandsOf({ workload, assignment }: Standing): Demand[] {
  const totals = new Map<string, Demand>();
  for (const { flavor, resource, amount } of reservationsOf(workload)) {
    const before = totals.get(`${flavor} ${resource}`)?.amount ?? 0;
    totals.set(`${flavor} ${resource}`, { flavor, resource, amount: before + amount });
  }
  // A later pod set's demand includes those before it.
  const attempts = assignment?.searches.flatMap(({ attempts }) => attempts) ?? [];
  for (const { flavor, resource, asked } of attempts.flatMap(({ demands }) => demands))
    if (asked > 0) totals.set(`${flavor} ${resource}`, { flavor, resource, amount: asked });
  return [...totals.values()];
}

function quotaEntry(cluster: Cluster, queue: ClusterQueue, key: Demand): QuotaEntry {
  const { flavor, resource, amount: asked } = key;
  const quota = quotaOf(cluster, queue, key);
  const text = (amount: number): string => formatAmount(resource, amount);
  const holders = [holdersIn(cluster, queue.metadata.name, key), cohortHoldersOf(cluster, queue, key)];
  return {
    flavor,
    resource,
    asked: text(asked),
    nominal: text(quota.nominal),
    used: text(quota.used),
    borrowed: text(Math.max(0, quota.used - quota.nominal)),
    available: text(quota.available),
    most: text(quota.most),
    limits: bindingLimits(cluster, queue, quota, "available").map((limit) => ({
      ...limit,
      amount: text(limit.amount),
    })),
    holders: holders
      .flatMap((some) => some.slice(0, MOST_LISTED))
      .map(({ owner, clusterQueue, amount }) => ({ ...named(owner), clusterQueue, amount: text(amount) })),
  };
}

export function cohortNames(cluster: Cluster, queue: ClusterQueue): string[] {
  return withAncestors(quotaNodeOf(cluster, queue)).flatMap(({ kind, name }) => (kind === "Cohort" ? name : []));
}

export function queueEntry(cluster: Cluster, subject: Subject): QueueEntry | undefined {
  const standing = standingFor(cluster, subject);
  if (!standing) return undefined;
  const { workload, queue } = standing;
  const line = queue && lineOf(cluster, queue);
  const place = line?.places.get(workload);
  const flavors = namesOf(flavorsIn(standing));
  return {
    workload: workload.metadata.name || undefined,
    localQueue: workload.spec.queueName,
    clusterQueue: queue?.metadata.name ?? workload.status?.admission?.clusterQueue,
    cohorts: queue ? cohortNames(cluster, queue) : [],
    strategy: queue && (queue.spec.queueingStrategy ?? "BestEffortFIFO"),
    admitted: isAdmitted(workload),
    flavors: flavors.length > 0 || !queue ? flavors : unique(flavorNames(queue)),
    quota: queue ? demandsOf(standing).map((demand) => quotaEntry(cluster, queue, demand)) : [],
    position: place === undefined ? undefined : place + 1,
    ahead:
      line?.workloads.slice(0, Math.min(place ?? 0, MOST_LISTED)).map((each) => named(ownerOf(cluster, each))) ?? [],
    message: refusalOf(workload)?.message,
  };
}

export function gangEntry(cause: Cause): GangEntry | undefined {
  if (!("gang" in cause)) return undefined;
  const { system, name, minimum, members, condition } = cause.gang;
  const fit = cause.code === "gang-short" ? cause.fit : undefined;
  return { system, name, minimum, members: members.length, fit, message: condition?.message };
}
