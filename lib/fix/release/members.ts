import { uniqueBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, podsOf, subjectOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { uncreatedSubject } from "@/lib/diagnose/troubled";
import { hookEvents, isTestHook } from "@/lib/k8s/helm-hooks";
import { isBuiltInKind, kindKey, namespaceOf } from "@/lib/k8s/kinds";
import { isFinished, isPending } from "@/lib/k8s/pods";
import { RELEASE_DIGEST, type ReleaseDigest, type ReleaseRef } from "@/lib/k8s/readers/helm-release";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload, WORKLOAD_KINDS } from "@/lib/k8s/workloads";
import { chartOf } from "../owners/chart";
import { type Ownership, ownershipOf } from "../owners/ownership";
import { argoSourceOf } from "../owners/values-holder";
import { type PatchTarget, patchTargetOf } from "../plan/patch-target";
import { type FixTarget, nameOf, refTo, targetOf } from "../plan/target";

/** One group of pods with the same template that a release runs. */
export interface Member {
  /** The object that the chart renders: a workload, or the operator's resource above one. */
  ref: FixTarget;
  target: PatchTarget;
  ownership: Ownership;
  /** Its events, if it is a hook. */
  hook: string[];
  /** It is in the cluster, and not only in the chart. */
  isLive: boolean;
  /** Its pods are what podfit expects of an operator. */
  isEstimate?: boolean;
}

export function isAgent({ target }: Member): boolean {
  return target.ref.kind === "DaemonSet";
}

export function releaseName({ namespace, name }: ReleaseRef): string {
  return `${namespace}/${name}`;
}

export function digestOf(cluster: Cluster, { namespace, name }: ReleaseRef): ReleaseDigest | undefined {
  return cluster.get(RELEASE_DIGEST, name, namespace) as ReleaseDigest | undefined;
}

/** Argo CD and Azure may render a chart without leaving a release in the cluster. Their objects count as one. */
export function releaseAbove(ownership: Ownership): ReleaseRef | undefined {
  const { managers, top, subject } = ownership;
  const [first] = managers;
  const namespace = top.namespace ?? namespaceOf(subject.pod);
  if (first?.type === "helm") return { namespace: first.namespace ?? namespace, name: first.name };
  const isRendered =
    first?.type === "argo"
      ? argoSourceOf(ownership, first).type === "Helm"
      : first?.type === "aks-extension" || first?.type === "flux-helm";
  return isRendered ? { namespace, name: chartOf(ownership).release } : undefined;
}

/** A Job for a bare pod, and without the status of an earlier run. */
function afresh(object: Workload | Pod): Workload {
  if (isWorkload(object)) return object.kind === "Job" ? { ...object, status: undefined } : object;
  const { nodeName: _, ...spec } = object.spec;
  const template = { metadata: { labels: object.metadata.labels }, spec };
  return { apiVersion: "batch/v1", kind: "Job", metadata: object.metadata, spec: { template } };
}

/** An object that Helm is yet to create. It creates a hook anew each time. */
export function futureMember(cluster: Cluster, object: Workload | Pod): Member {
  const hook = hookEvents(object);
  const uncreated = uncreatedSubject(cluster, afresh(object));
  const subject: Subject = hook.length > 0 ? { ...uncreated, state: "proposed" } : uncreated;
  const target = { ...patchTargetOf(cluster, subject), pods: [] };
  return { ref: targetOf(object), target, ownership: ownershipOf(cluster, subject), hook, isLive: false };
}

export function liveMember(cluster: Cluster, subject: Subject): Member {
  const ownership = ownershipOf(cluster, subject);
  const { top } = ownership;
  return {
    ref: refTo(top),
    target: patchTargetOf(cluster, subject),
    ownership,
    hook: hookEvents(top.object),
    isLive: true,
  };
}

/** The subject for a workload, with a Pending pod if it has one. Undefined for an operator's Job that has ended. */
export function subjectFor(cluster: Cluster, object: Workload | Pod): Subject | undefined {
  const pods = (isWorkload(object) ? podsOf(cluster, object) : [object]).filter((pod) => !isFinished(pod));
  const pod = pods.find(isPending) ?? pods[0];
  if (pod) return subjectOf(cluster, pod);
  if (!isWorkload(object) || (object.kind === "Job" && controllerRef(object))) return undefined;
  return { ...uncreatedSubject(cluster, object), state: "proposed" };
}

/** Workloads and pods that no built-in controller makes. */
function outermostIn(cluster: Cluster, namespace?: string): (Workload | Pod)[] {
  const isOutermost = (object: KubeObject): boolean => {
    const owner = controllerRef(object);
    return (!owner || !isBuiltInKind(kindKey(owner))) && !isTestHook(object);
  };
  const kinds = [...WORKLOAD_KINDS, "Pod"] as const;
  const find = (): (Workload | Pod)[] =>
    kinds.flatMap((kind): (Workload | Pod)[] => cluster.list(kind, namespace)).filter(isOutermost);
  return cluster.memo(`outermost in ${namespace}`, find, kinds);
}

/** Whatever may belong to the release. An operator's pods do only if the resource above them does, once it is read. */
export function candidatesFor(cluster: Cluster, { namespace, name }: ReleaseRef): Subject[] {
  const mayBelong = ({ metadata }: KubeObject): boolean => {
    const marked = metadata.annotations?.["meta.helm.sh/release-name"];
    return (
      marked === name || (metadata.namespace === namespace && (!marked || Boolean(metadata.ownerReferences?.length)))
    );
  };
  return outermostIn(cluster)
    .filter(mayBelong)
    .flatMap((object) => subjectFor(cluster, object) ?? []);
}

/** An operator's own pods are one member for each kind of pod. */
function distinctMembers(members: Member[]): Member[] {
  const firstPod = ({ target: { ref, pods } }: Member): string =>
    ref.kind === "Pod" ? `${pods.map(({ metadata }) => metadata.name).sort()[0]}` : nameOf(ref);
  return uniqueBy(members, firstPod);
}

/** The release's workloads in the cluster. `resources` are operator resources that the chart is known to make. */
export function liveMembers(cluster: Cluster, release: ReleaseRef, resources: FixTarget[] = []): Member[] {
  const belongs = ({ ownership, ref }: Member): boolean => {
    const above = releaseAbove(ownership);
    return above ? releaseName(above) === releaseName(release) : resources.some((each) => nameOf(each) === nameOf(ref));
  };
  const candidates = cluster.memo(`candidates for ${releaseName(release)}`, () =>
    candidatesFor(cluster, release).map((subject) => liveMember(cluster, subject)),
  );
  return distinctMembers(candidates.filter(belongs));
}

/** The releases that the cluster's objects name, for a message. */
export function knownReleases(cluster: Cluster): ReleaseRef[] {
  const above = outermostIn(cluster).flatMap((object) => {
    const subject = subjectFor(cluster, object);
    return (subject && releaseAbove(ownershipOf(cluster, subject))) ?? [];
  });
  const stored = cluster
    .list(RELEASE_DIGEST)
    .map((digest) => ({ namespace: namespaceOf(digest), name: digest.metadata.name }));
  return uniqueBy([...above, ...stored], releaseName);
}
