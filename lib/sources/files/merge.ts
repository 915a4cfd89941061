import { compareText, ensure } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { isSameJson, type JsonObject, recordOf } from "@/lib/base/json-tree";
import type { WritableCluster } from "@/lib/cluster/cluster";
import { fullName, isKind, refOf } from "@/lib/k8s/kinds";
import { timestamp } from "@/lib/k8s/readers/meta";
import type { KubeObject } from "@/lib/k8s/types/meta";

/** One file's copy of an object. */
interface Copy {
  object: KubeObject;
  origin: string;
  /** NaN if the file does not say. */
  resourceVersion: number;
}

/** What the files show of the cluster and the time that they come from. */
interface Origin {
  nodes: Set<string>;
  /** The UIDs of objects that are made once with a cluster. */
  landmarks: Map<string, string>;
  /** Both are in UTC, and empty if no object has one. */
  lastHeartbeat: string;
  lastCreation: string;
}

interface Conflict {
  older: string;
  newer: string;
  /** Whether anything tells which of the two is newer. */
  isDated: boolean;
  example: string;
  count: number;
}

const LANDMARK = /^(?:Service kubernetes|Namespace (?:default|kube-system))$/;
/** Kubelets report every five minutes, so a longer gap is no accident of timing. */
const FAR_APART_MS = 3600_000;

function later(time: string, other: string | undefined = ""): string {
  return other > time ? other : time;
}

/** Above zero if `next` is the newer. Zero if nothing tells. */
function compareAge(held: Copy, next: Copy): number {
  const [before, after] = [held.object.metadata, next.object.metadata];
  const byCreation =
    before.uid !== after.uid && before.creationTimestamp && after.creationTimestamp
      ? compareText(after.creationTimestamp, before.creationTimestamp)
      : 0;
  return byCreation || next.resourceVersion - held.resourceVersion || 0;
}

/** Puts the objects of several files into one cluster, and notes where they cannot be of one cluster at one time. */
export class Merge {
  private readonly copies = new Map<KubeObject, Copy>();
  /** Most objects come only once, so copies are not indexed until one comes again. */
  private readonly unindexed: Copy[] = [];
  private readonly origins = new Map<string, Origin>();
  private readonly conflicts = new Map<string, Conflict>();

  constructor(private readonly cluster: WritableCluster) {}

  /** Of any file. It is about when the dump was taken. */
  get lastHeartbeat(): string | undefined {
    return [...this.origins.values()].map(({ lastHeartbeat }) => lastHeartbeat).reduce(later, "") || undefined;
  }

  /** Sees every object, even of a kind that podfit does not keep. */
  note(raw: JsonObject, name: string): void {
    const origin = ensure(this.origins, name, () => ({
      nodes: new Set<string>(),
      landmarks: new Map<string, string>(),
      lastHeartbeat: "",
      lastCreation: "",
    }));
    const metadata = recordOf(raw.metadata);
    if (raw.kind === "Pod") {
      origin.lastCreation = later(origin.lastCreation, timestamp(metadata.creationTimestamp));
    } else if (raw.kind === "Node") {
      const { conditions } = recordOf(raw.status);
      const time = Array.isArray(conditions) ? recordOf(conditions.at(-1)).lastHeartbeatTime : undefined;
      origin.lastHeartbeat = later(origin.lastHeartbeat, timestamp(time));
      origin.nodes.add(String(metadata.name));
    } else if (typeof metadata.uid === "string" && LANDMARK.test(`${raw.kind} ${metadata.name}`)) {
      origin.landmarks.set(`${raw.kind} ${metadata.namespace ?? ""}/${metadata.name}`, metadata.uid);
    }
  }

  /** Of two copies the newer counts, and a manifest counts over either. Says whether this one does. */
  put(object: KubeObject, raw: JsonObject, origin: string): boolean {
    const { kind, name, namespace } = refOf(object);
    const held = this.cluster.get(kind, name, namespace);
    const copy = { object, origin, resourceVersion: Number(recordOf(raw.metadata).resourceVersion) };
    const heldCopy = held && this.copyOf(held);
    if (heldCopy && !this.prefers(copy, heldCopy)) return false;
    // The cluster keeps the object that it has if the new one equals it.
    if (!this.cluster.put(object) && held) copy.object = held;
    this.unindexed.push(copy);
    return true;
  }

  private copyOf(object: KubeObject): Copy | undefined {
    for (const copy of this.unindexed.splice(0)) this.copies.set(copy.object, copy);
    return this.copies.get(object);
  }

  private prefers(copy: Copy, heldCopy: Copy): boolean {
    const [next, held] = [copy.object, heldCopy.object];
    if (!held.metadata.uid || !next.metadata.uid) return !next.metadata.uid;
    const age = compareAge(heldCopy, copy);
    const isDifferent = !isSameJson(held, next);
    // With nothing to go by, the choice must still not depend on the order of the flags.
    const isNewer = age === 0 ? compareText(copy.origin, heldCopy.origin) >= 0 : age > 0;
    if (isDifferent && copy.origin !== heldCopy.origin && !isKind(next, "Event")) {
      const [older, newer] = isNewer ? [heldCopy.origin, copy.origin] : [copy.origin, heldCopy.origin];
      const example = `${next.kind} ${fullName(next)}`;
      const isDated = age !== 0;
      ensure(this.conflicts, `${older}\0${newer}\0${isDated}`, () => ({ older, newer, isDated, example, count: 0 }))
        .count++;
    }
    return isNewer;
  }

  /** `mixesNodes`: some nodes may be of another cluster or time than the pods, and so look empty. */
  findings(): { warnings: string[]; mixesNodes: boolean } {
    const found = { warnings: [] as string[], mixesNodes: false };
    const origins = [...this.origins].sort(([a], [b]) => compareText(a, b));
    for (const [index, [name, origin]] of origins.entries()) {
      for (const [otherName, other] of origins.slice(index + 1)) {
        const conflicts = [...this.conflicts.values()].filter(({ older, newer }) =>
          [name, otherName].every((each) => each === older || each === newer),
        );
        const warning = mismatchOf([name, origin], [otherName, other], conflicts);
        if (!warning) continue;
        found.warnings.push(`${warning} Save everything again in one command.`);
        found.mixesNodes ||= !haveSameNodes(origin, other);
      }
    }
    return found;
  }
}

function haveSameNodes({ nodes: some }: Origin, { nodes: others }: Origin): boolean {
  if (some.size === 0 || others.size === 0) return true;
  return some.size === others.size && [...some].every((name) => others.has(name));
}

function mismatchOf(
  [a, first]: [string, Origin],
  [b, second]: [string, Origin],
  conflicts: Conflict[],
): string | undefined {
  const [landmark] = [...first.landmarks].find(([key, uid]) => (second.landmarks.get(key) ?? uid) !== uid) ?? [];
  if (landmark)
    return `${a} and ${b} come from different clusters: ${landmark.replace(" /", " ")} has another UID in each.`;
  const sharesNoNode = !haveSameNodes(first, second) && ![...first.nodes].some((name) => second.nodes.has(name));
  if (sharesNoNode && first.lastCreation && second.lastCreation) {
    return `${a} and ${b} seem to come from different clusters: each has nodes and pods, and they share no node.`;
  }
  const [conflict] = conflicts;
  if (conflict) {
    const { older, newer, isDated, example, count } = conflict;
    const what = `${counted(count, "object")} ${count === 1 ? "differs" : "differ"} between them, such as ${example}`;
    const kept = isDated
      ? `podfit kept the newer copies, from ${newer}, but ${older} may also hold objects that are gone`
      : `Nothing tells which is newer, and podfit kept the copies from ${newer}`;
    return `${a} and ${b} were saved at different times: ${what}. ${kept}.`;
  }
  const isBehind = (one: Origin, other: Origin): boolean =>
    Date.parse(later(other.lastHeartbeat, other.lastCreation)) - Date.parse(one.lastHeartbeat) > FAR_APART_MS;
  if (!isBehind(first, second) && !isBehind(second, first)) return undefined;
  const [older, newer] = isBehind(first, second) ? [a, b] : [b, a];
  return `${older} was saved at least an hour before ${newer}, so its nodes may have changed since.`;
}
