import { groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { isBuiltInKind, kindKey } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { ResourceEdit } from "../plan/steps";
import { nameOf } from "../plan/target";
import { managersOf } from "./managers";

const OWNED_KINDS = ["Deployment", "StatefulSet", "DaemonSet", "Pod"];

/** Flux and Argo CD mark what each of their builds applies. Other objects may all come from one kustomization. */
function buildOf(cluster: Cluster, object: KubeObject | undefined): string | undefined {
  const manager = managersOf(cluster, object).find(({ type }) => type === "flux-kustomization" || type === "argo");
  return manager && nameOf(manager);
}

/**
 * Whether the kustomization that builds this object may build one of the same name in another namespace. Only then
 * should a patch name the namespace: kustomize patches before it sets one, so such a target often matches nothing.
 */
export function mayHaveNamesake(
  cluster: Cluster,
  { apiVersion, kind, namespace, name }: ResourceEdit["object"],
): boolean {
  if (!namespace) return false;
  const isElsewhere = ({ metadata }: KubeObject): boolean => metadata.namespace !== namespace;
  const seesOthers = cluster.list("Namespace").length > 1 || cluster.list("Pod").some(isElsewhere);
  if (!seesOthers) return true;
  const key = apiVersion ? kindKey({ apiVersion, kind }) : kind;
  const byName = cluster.memo(
    `${key} by name`,
    () => groupBy<KubeObject, string>(cluster.list(key), ({ metadata }) => metadata.name),
    [key],
  );
  const namesakes = byName.get(name)?.filter(isElsewhere) ?? [];
  if (namesakes.length > 0) {
    const build = buildOf(cluster, cluster.get(key, name, namespace));
    return namesakes.some((other) => buildOf(cluster, other) === build);
  }
  // Custom resources are read only when needed, but the owner references of their workloads name them.
  const isOwnedByNamesake = (other: KubeObject): boolean =>
    isElsewhere(other) &&
    (other.metadata.ownerReferences ?? []).some((owner) => owner.kind === kind && owner.name === name);
  return !isBuiltInKind(key) && OWNED_KINDS.some((each) => cluster.list(each).some(isOwnedByNamesake));
}
