import { compareText, ensure } from "@/lib/base/collections";
import { MultiMap } from "@/lib/base/multi-map";
import { isKind, type KindKey, type ObjectRef } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Event } from "@/lib/k8s/types/records";

type ByName = Map<string, KubeObject>;

/** By namespace, then by name, so that answers do not depend on the order in which objects arrived. */
export function compareObjects({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return compareText(a.namespace ?? "", b.namespace ?? "") || compareText(a.name, b.name);
}

/** Oldest first. An object without a creation time counts as the oldest. */
export function compareByCreation({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return compareText(a.creationTimestamp ?? "", b.creationTimestamp ?? "");
}

/** A reference's uid tells an object from an earlier one of the same name. */
function isSame(object: KubeObject, uid: string | undefined): boolean {
  return !uid || !object.metadata.uid || uid === object.metadata.uid;
}

/** Every object, by kind, namespace and name, and by what it refers to. */
export class ObjectStore {
  private readonly byKind = new Map<KindKey, Map<string, ByName>>();
  private readonly byOwnerName = new MultiMap<string, KubeObject>();
  private readonly eventsByName = new MultiMap<string, Event>();

  kinds(): KindKey[] {
    return [...this.byKind].flatMap(([kind, namespaces]) => (namespaces.size > 0 ? kind : [])).sort();
  }

  get(kind: KindKey, name: string, namespace = ""): KubeObject | undefined {
    return this.byKind.get(kind)?.get(namespace)?.get(name);
  }

  list(kind: KindKey, namespace?: string): KubeObject[] {
    const namespaces = this.byKind.get(kind);
    const chosen = namespace === undefined ? [...(namespaces?.keys() ?? [])].sort() : [namespace];
    return chosen.flatMap((name) => [...(namespaces?.get(name)?.values() ?? [])].sort(compareObjects));
  }

  all(): KubeObject[] {
    return [...this.byKind.values()].flatMap((namespaces) =>
      [...namespaces.values()].flatMap((byName) => [...byName.values()]),
    );
  }

  ownedBy(owner: KubeObject): KubeObject[] {
    const { name, namespace } = owner.metadata;
    const isOwned = ({ metadata }: KubeObject): boolean =>
      (!namespace || metadata.namespace === namespace) &&
      (metadata.ownerReferences ?? []).some(
        (reference) => reference.kind === owner.kind && reference.name === name && isSame(owner, reference.uid),
      );
    return [...this.byOwnerName.get(name)].filter(isOwned).sort(compareObjects);
  }

  /** Newest first. */
  eventsAbout(object: KubeObject): Event[] {
    const { name, namespace } = object.metadata;
    const isAbout = ({ involvedObject: about }: Event): boolean =>
      about.kind === object.kind && (!namespace || about.namespace === namespace) && isSame(object, about.uid);
    return [...this.eventsByName.get(name)]
      .filter(isAbout)
      .sort((a, b) => compareText(b.lastTimestamp ?? "", a.lastTimestamp ?? "") || compareObjects(b, a));
  }

  replace({ kind, name, namespace = "" }: ObjectRef, old: KubeObject | undefined, next: KubeObject | undefined): void {
    const namespaces = ensure(this.byKind, kind, () => new Map<string, ByName>());
    const objects = ensure(namespaces, namespace, (): ByName => new Map());
    if (next) objects.set(name, next);
    else objects.delete(name);
    if (objects.size === 0) namespaces.delete(namespace);
    if (old) this.markReferences(old, false);
    if (next) this.markReferences(next, true);
  }

  private markReferences(object: KubeObject, present: boolean): void {
    for (const { name } of object.metadata.ownerReferences ?? []) this.byOwnerName.mark(name, object, present);
    if (isKind(object, "Event")) this.eventsByName.mark(object.involvedObject.name ?? "", object, present);
  }
}
