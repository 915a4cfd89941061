import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { poolNames } from "@/lib/diagnose/node-facts";
import { isKind, namespaceOf } from "@/lib/k8s/kinds";
import { DEFAULT_SCHEDULER } from "@/lib/k8s/pods";
import { isQuantity, thousandths } from "@/lib/k8s/quantity";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload, templateOf, withTemplate } from "@/lib/k8s/workloads";
import { admit } from "@/lib/simulate/admission/admit";
import type { Admission } from "@/lib/simulate/admission/step";
import { samplePod } from "@/lib/simulate/controllers/desired-pods";
import { playRollout, type Rollout } from "@/lib/simulate/controllers/rollout";
import { Stage } from "@/lib/simulate/controllers/stage";
import { deletePod } from "@/lib/simulate/lifecycle";
import { Placer } from "@/lib/simulate/placer";
import { createClaim } from "@/lib/simulate/volumes";
import type { Item, Runnable } from "./input";

// What `kubectl apply` would do with each object. Call these inside `suppose`.

export function liveVersionOf<Kind extends Runnable>(cluster: Cluster, object: Kind): Kind | undefined {
  return cluster.get(object.kind, object.metadata.name, namespaceOf(object)) as Kind | undefined;
}

/** A pod, or one pod of a workload, after admission. */
export function admitSample(cluster: Cluster, object: Runnable): Admission {
  return admit(cluster, isWorkload(object) ? samplePod(cluster, object) : object);
}

export function applySupporting(cluster: Hypothesis, items: readonly Item[]): void {
  const objects = items.map(({ object }) => object);
  for (const object of objects) {
    if (isKind(object, "PersistentVolumeClaim")) continue;
    const { name, namespace } = object.metadata;
    // A volume or a device claim that exists keeps what it is bound to.
    const isKept = /^(PersistentVolume|ResourceClaim)$/.test(object.kind) && cluster.get(object.kind, name, namespace);
    const fresh = isKind(object, "PersistentVolume") ? { ...object, status: { phase: "Available" } } : object;
    if (!isKept) cluster.assume(fresh);
  }
  for (const claim of objects.filter((object) => isKind(object, "PersistentVolumeClaim"))) {
    if (!cluster.get(claim.kind, claim.metadata.name, claim.metadata.namespace)) createClaim(cluster, claim);
  }
}

const SERVER_DEFAULTS: Readonly<Record<string, string>> = { schedulerName: DEFAULT_SCHEDULER, protocol: "TCP" };
const ADDED_BY_SERVER = /controller-uid$|job-name$|^kubectl\.kubernetes\.io\//;

/** A part of an object, without what the API server would add to it or spell differently. */
export function essence(part: object): unknown {
  return JSON.parse(JSON.stringify(part), (key, value: unknown) => {
    if (SERVER_DEFAULTS[key] === value || ADDED_BY_SERVER.test(key)) return undefined;
    if (typeof value === "string") return isQuantity(value) ? String(thousandths(value)) : value;
    return typeof value === "object" && value !== null && Object.keys(value).length === 0 ? undefined : value;
  });
}

/** The workload as it would be stored: what the manifest leaves out or does not change is the live one's. */
export function asApplied(cluster: Cluster, workload: Workload): Workload {
  const live = liveVersionOf(cluster, workload);
  if (!live) return workload;
  const replicas = "replicas" in live.spec && { replicas: live.spec.replicas };
  const spec = { ...replicas, ...JSON.parse(JSON.stringify(workload.spec)) };
  const metadata = { ...workload.metadata, uid: live.metadata.uid };
  const status = live.kind === "StatefulSet" ? live.status : undefined;
  const merged = { ...workload, metadata, spec, status } as Workload;
  return isSameJson(essence(templateOf(live)), essence(templateOf(workload)))
    ? withTemplate(merged, templateOf(live))
    : merged;
}

function applyPod(cluster: Hypothesis, pod: Pod): Rollout {
  const live = liveVersionOf(cluster, pod);
  if (live) deletePod(cluster, live);
  const stage = new Stage(new Placer(cluster, 1), { hash: "", isCurrent: () => false }, []);
  stage.succeeds(stage.start(pod));
  return { ...stage.rollout, replicas: 1 };
}

export function applyRunnable(cluster: Hypothesis, object: Runnable): Rollout {
  return isWorkload(object) ? playRollout(cluster, asApplied(cluster, object)) : applyPod(cluster, object);
}

export function poolsReached(cluster: Cluster, { placed }: Rollout): string[] {
  const nodes = placed.map(({ node }) => node);
  return poolNames(cluster, nodes);
}
