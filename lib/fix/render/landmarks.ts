import type { Cluster, KubectlAccess } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import { isBuiltInKind, type ObjectOfKind } from "@/lib/k8s/kinds";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import { distinct } from "../plan/distinct";
import type { Action } from "../plan/steps";
import { type FixTarget, nameOf, refTo, targetOf } from "../plan/target";

/** An object whose UID tells its cluster from every other. */
export interface Landmark extends FixTarget {
  uid: string;
}

export const WRONG_CLUSTER = "Stopped: kubectl does not reach the cluster that podfit read. Nothing was changed.";

/** An API server always gives a UUID as the UID. Anything else was written by hand. */
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** What installers call the context of every cluster, so that another shell's kubeconfig may well have one too. */
const COMMON_CONTEXT =
  /^(default|default-context|admin|local|microk8s|kubernetes-(super-)?admin@(kubernetes|cluster\.local)|admin@talos-default)$/;

/** Whether the context and kubeconfig alone lead to one cluster. */
export function namesCluster({ context, kubeconfig }: KubectlAccess): boolean {
  return context !== undefined && (kubeconfig !== undefined || !COMMON_CONTEXT.test(context));
}

function firstOf<Item>(items: readonly Item[], find: (item: Item) => Landmark | undefined): Landmark | undefined {
  const item = items.find(find);
  return item && find(item);
}

function objectsOf(action: Action): FixTarget[] {
  return "objects" in action ? action.objects : "object" in action ? [action.object] : [];
}

/**
 * Up to two objects, either of which will do. One is near the steps, so whoever may run them may read it. The other
 * outlasts workloads. `replaced` are steps that have run by then, and so have given some objects new UIDs.
 */
export function landmarksFor(cluster: Cluster, steps: Action[], replaced: Action[] = []): Landmark[] {
  const objects = steps.flatMap(objectsOf);
  const namespace = objects.find((object) => object.namespace)?.namespace;
  const gone = new Set(
    replaced
      .filter((step) => step.type === "recreate" || (step.type === "call" && step.verb === "delete"))
      .flatMap(objectsOf)
      .map(nameOf),
  );
  const usable = (ref: FixTarget, uid = ""): Landmark | undefined =>
    isBuiltInKind(ref.kind) && UUID.test(uid) && !gone.has(nameOf(ref)) ? { ...refTo(ref), uid } : undefined;
  const known = (ref: FixTarget): Landmark | undefined =>
    usable(ref, cluster.get(ref.kind, ref.name, ref.namespace)?.metadata.uid);
  const controllerOf = (pod: Pod): Landmark | undefined => {
    const owner = controllerRef(pod);
    return owner && owner.kind !== "Node"
      ? usable({ ...owner, namespace: pod.metadata.namespace }, owner.uid)
      : undefined;
  };
  // In a dump without UIDs, each fix would otherwise look through every pod and node.
  const hasUid = (each: Pod | Node): boolean =>
    UUID.test(each.metadata.uid ?? "") || UUID.test(controllerRef(each)?.uid ?? "");
  const withUids = <Kind extends "Pod" | "Node">(kind: Kind, within?: string): ObjectOfKind<Kind>[] =>
    cluster.memo(`with UIDs in ${within}`, () => cluster.list(kind, within).filter(hasUid) as ObjectOfKind<Kind>[], [
      kind,
    ]);
  const inNamespace = objects.filter((object) => (object.namespace ?? namespace) === namespace);
  const near =
    firstOf(inNamespace, known) ??
    firstOf(withUids("Pod", namespace), controllerOf) ??
    firstOf(withUids("Pod", namespace), (pod) => known(targetOf(pod)));
  const lasting =
    firstOf([namespace ?? "default", "kube-system"], (name) => known({ kind: "Namespace", name })) ??
    firstOf(withUids("Node"), (node) => known(targetOf(node)));
  return distinct([near, lasting].filter((landmark) => landmark !== undefined));
}
