import { ensure, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { ADMISSION_GATED_BY } from "@/lib/k8s/queues";
import type { ClusterQueue, KueueWorkload, PodSet, ResourceFlavor } from "@/lib/k8s/types/queue";
import { type Assignment, assignFlavors } from "./assignment";
import type { Hold, PendingCheck } from "./hold";
import { isBackingOff, lineOf } from "./line";
import { conditionThatIs, getKueue, isAdmitted, QUOTA_KINDS, refusalOf } from "./objects";
import { quotaHolds } from "./quota-holds";
import { type Route, routeOf } from "./route";
import { isVariant, type Owner, openWorkloads, ownerOf } from "./workloads";

/** Where a Workload stands with Kueue. */
export interface Standing {
  workload: KueueWorkload;
  owner: Owner;
  queue?: ClusterQueue;
  /** The root cause first. An admitted Workload has none. */
  holds: Hold[];
  /** Absent once it has quota. */
  assignment?: Assignment;
  /** Those that each pod set has or would get. Absent when that cannot be told. */
  flavors?: Map<PodSet, ResourceFlavor[]>;
}

function unmetChecks(cluster: Cluster, { status }: KueueWorkload): PendingCheck[] {
  return (status?.admissionChecks ?? [])
    .filter(({ state }) => state !== "Ready")
    .map(({ name, state = "Pending", message }) => {
      return { name, state, message, controller: getKueue(cluster, "AdmissionCheck", name)?.spec.controllerName };
    });
}

/** What keeps the Workload out of the line altogether. */
function setAside(cluster: Cluster, workload: KueueWorkload): Hold[] {
  const { spec, status, metadata } = workload;
  const evicted =
    conditionThatIs("True", "DeactivationTarget", workload) ?? conditionThatIs("True", "Evicted", workload);
  if (spec.active === false) return [{ code: "queue-deactivated", reason: evicted?.reason, message: evicted?.message }];
  const controllers = metadata.annotations?.[ADMISSION_GATED_BY]?.split(",").map((name) => name.trim());
  if (controllers) return [{ code: "queue-gated", controllers }];
  const checks = unmetChecks(cluster, workload).filter(({ state }) => state !== "Pending");
  const { count: retries, requeueAt: until } = status?.requeueState ?? {};
  const isWaiting = isBackingOff(workload) || checks.length > 0;
  return isWaiting ? [{ code: "queue-backoff", reason: evicted?.reason, until, retries, checks }] : [];
}

/** What Kueue refuses in the pods themselves. It depends on Kueue's configuration, so only its message can tell. */
function invalidRequests(cluster: Cluster, workload: KueueWorkload): Hold[] {
  const { message = "" } = refusalOf(workload) ?? {};
  if (message.includes("LimitRange"))
    return [{ code: "queue-limit-range", names: namesOf(cluster.list("LimitRange", namespaceOf(workload))) }];
  const isAboutDevices = /DRA|DeviceClass|[rR]esource ?[cC]laim/.test(message);
  return isAboutDevices || message.includes("validation failed")
    ? [{ code: "queue-refused", message, isAboutDevices }]
    : [];
}

function isWaitingForPods(workload: KueueWorkload): boolean {
  return /^Waiting(ForPodsReady)?$/.test(refusalOf(workload)?.reason ?? "");
}

/** With `waitForPodsReady.blockAdmission`, Kueue marks one Workload and then stops, so that the rest get no message. */
function podsReadyHold(cluster: Cluster): Hold[] {
  const all = openWorkloads(cluster);
  if (!cluster.memo(isWaitingForPods, () => all.some(isWaitingForPods), QUOTA_KINDS)) return [];
  const find = (): Owner[] =>
    all
      .filter((each) => each.status?.admission && !isVariant(each) && !conditionThatIs("True", "PodsReady", each))
      .map((each) => ownerOf(cluster, each));
  return [{ code: "queue-pods-ready", unready: cluster.memo(podsReadyHold, find) }];
}

/** A StrictFIFO queue tries only its first Workload. Fair sharing between LocalQueues has an order of its own. */
function behindHead(cluster: Cluster, workload: KueueWorkload, queue: ClusterQueue): Hold[] {
  const { queueingStrategy, admissionScope } = queue.spec;
  if (queueingStrategy !== "StrictFIFO" || admissionScope?.admissionMode === "UsageBasedAdmissionFairSharing")
    return [];
  const { workloads, places } = lineOf(cluster, queue);
  const [[first], ahead = 0] = [workloads, places.get(workload)];
  if (!first || ahead === 0) return [];
  const head = standingOf(cluster, first);
  return [{ code: "queue-behind", head: head.owner, headHold: head.holds[0], ahead }];
}

function pendingHolds(
  cluster: Cluster,
  workload: KueueWorkload,
  route: Route,
  assignment: Assignment | undefined,
): Hold[] {
  const { queue } = route;
  const first = [...setAside(cluster, workload), ...route.holds, ...invalidRequests(cluster, workload)];
  if (!queue || !assignment || route.holds.some(({ code }) => code === "queue-unread")) return first;
  const ofQuota = quotaHolds(cluster, workload, queue, assignment);
  const lasting = ofQuota.filter(({ code }) => code !== "queue-full" && code !== "queue-topology");
  if (first.length + lasting.length > 0) return [...first, ...lasting];
  const passing = [...behindHead(cluster, workload, queue), ...ofQuota];
  return passing.length > 0 ? passing : podsReadyHold(cluster);
}

function flavorsGiven(cluster: Cluster, { spec, status }: KueueWorkload): Standing["flavors"] {
  const flavorsOf = (podSet: PodSet): ResourceFlavor[] => {
    const given = status?.admission?.podSetAssignments.find(({ name }) => name === podSet.name)?.flavors ?? {};
    return unique(Object.values(given)).flatMap((name) => getKueue(cluster, "ResourceFlavor", name) ?? []);
  };
  return new Map(spec.podSets.map((podSet) => [podSet, flavorsOf(podSet)]));
}

function flavorsExpected({ spec }: KueueWorkload, { searches }: Assignment): Standing["flavors"] {
  if (searches.some(({ best }) => !best)) return undefined;
  const flavorsOf = (podSet: PodSet): ResourceFlavor[] =>
    searches.flatMap((search) => (search.podSet === podSet && search.best?.flavor) || []);
  return new Map(spec.podSets.map((podSet) => [podSet, flavorsOf(podSet)]));
}

/** When the queue's name is a typo, the pods are judged with the flavors of the queue that was meant. */
function meantQueue(cluster: Cluster, workload: KueueWorkload, { holds }: Route): ClusterQueue | undefined {
  const missing = holds.find((hold) => hold.code === "queue-missing");
  const local = getKueue(cluster, "LocalQueue", missing?.meant, namespaceOf(workload));
  return getKueue(cluster, "ClusterQueue", missing?.kind === "LocalQueue" ? local?.spec.clusterQueue : missing?.meant);
}

function findStanding(cluster: Cluster, workload: KueueWorkload): Standing {
  const owner = ownerOf(cluster, workload);
  const admission = workload.status?.admission;
  if (admission) {
    const checks = unmetChecks(cluster, workload);
    const waiting: Hold = checks.length > 0 ? { code: "queue-checks", checks } : { code: "queue-releasing" };
    const [aside] = setAside(cluster, workload);
    const holds = aside ? [aside] : isAdmitted(workload) ? [] : [waiting];
    const queue = getKueue(cluster, "ClusterQueue", admission.clusterQueue);
    return { workload, owner, queue, holds, flavors: flavorsGiven(cluster, workload) };
  }
  const route = routeOf(cluster, workload);
  const likely = route.queue ?? meantQueue(cluster, workload, route);
  const assignment = likely && assignFlavors(cluster, workload, likely);
  const holds = pendingHolds(cluster, workload, route, assignment);
  return {
    workload,
    owner,
    queue: route.queue,
    holds: holds.length > 0 ? holds : [{ code: "queue-other" }],
    assignment,
    flavors: assignment && flavorsExpected(workload, assignment),
  };
}

export function standingOf(cluster: Cluster, workload: KueueWorkload): Standing {
  const known = cluster.cache(standingOf, () => new WeakMap<KueueWorkload, Standing>());
  return ensure(known, workload, () => findStanding(cluster, workload));
}
