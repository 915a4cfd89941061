import { ensure } from "@/lib/base/collections";
import { interruption } from "@/lib/base/interruption";
import { isSameJson } from "@/lib/base/json-tree";
import { type FeatureGates, type Features, featuresOf } from "@/lib/k8s/features";
import {
  BUILT_IN_KINDS,
  type BuiltInKind,
  isKind,
  type KindKey,
  type ObjectOfKind,
  type ObjectRef,
  refOf,
} from "@/lib/k8s/kinds";
import type { CustomResource, KubeObject, LabelSelector } from "@/lib/k8s/types/meta";
import type { Node } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Event } from "@/lib/k8s/types/records";
import type { SchedulerConfig } from "@/lib/k8s/types/scheduler-config";
import { ASSUMED_VERSION, isNewer, type KubeVersion, parseVersion, readVersion } from "@/lib/k8s/version";
import { type Coverage, type Gap, gapIn } from "./coverage";
import { History } from "./history";
import type { NodeInfo } from "./node-info";
import { NodeTable } from "./node-table";
import { compareObjects, ObjectStore } from "./object-store";
import { PodIndex } from "./pod-index";
import type { Policy } from "./policy";
import { detectPools, POOL_SOURCES, type PoolLayout } from "./pools/detect";
import type { Pool } from "./pools/pool";
import type { ResourceColumn } from "./resource-columns";
import { partSharer } from "./sharing";
import { VolumeIndex } from "./volume-index";

export interface ClusterOptions {
  poolLabel?: string;
  /** The scheduler to follow, whatever the server or the kubelets say. */
  version?: string;
  featureGates?: FeatureGates;
  schedulerConfig?: SchedulerConfig;
  policy?: Policy;
}

/** What kubectl must be told in order to reach the cluster that was read. Empty if its defaults do. */
export interface KubectlAccess {
  context?: string;
  kubeconfig?: string;
}

/** One change to the real cluster. */
export interface ObjectChange {
  before?: KubeObject;
  after?: KubeObject;
  /** As the API server sent them. The reduced object keeps only the managers' names. */
  managedFields?: unknown;
}

type VersionSource = "user" | "server" | "kubelet";

type Stored<Kind extends KindKey> = Kind extends BuiltInKind ? ObjectOfKind<Kind> : CustomResource;

// biome-ignore lint/suspicious/noConfusingVoidType: a hypothesis may return nothing
export type NotPromise = void | null | string | number | boolean | (object & { then?: never });

type Assuming = "assume" | "assumeGone";

/** The cluster as a source holds it. Its changes are real, and last. */
export interface WritableCluster extends Omit<IndexedCluster, Assuming> {}

/** The cluster as everything else sees it. It can be changed only inside `suppose`. */
export interface Cluster
  extends Omit<WritableCluster, "put" | "remove" | "observe" | "setCoverage" | "setServerVersion"> {}

/** The handle that `suppose` gives. Its changes are undone when `suppose` returns. */
export interface Hypothesis extends Cluster, Pick<IndexedCluster, Assuming> {}

export function newCluster(options: ClusterOptions = {}): WritableCluster {
  return new IndexedCluster(options);
}

/** What podfit knows of a cluster. Watch events and hypotheses update the same indexes, in place. */
class IndexedCluster {
  /** The version given by the user, else the server's, else the newest kubelet's. */
  version: KubeVersion = ASSUMED_VERSION;
  features: Features;
  access: KubectlAccess = {};
  readonly podIndex: PodIndex;
  private readonly store = new ObjectStore();
  private readonly history = new History();
  private readonly nodeTable = new NodeTable(this);
  readonly volumeIndex = new VolumeIndex(this.nodeTable);
  private readonly covered = new Map<KindKey, Coverage>();
  private readonly slots = new Map<string, number>();
  private readonly observers = new Set<(change: ObjectChange) => void>();
  private readonly shareParts = partSharer();
  private versionFrom: VersionSource | undefined;
  /** The real pools, once a hypothesis has changed a node. A node keeps its pool whatever is supposed of it. */
  private realLayout: PoolLayout | undefined;
  private lastLayout: (PoolLayout & { revision: number }) | undefined;

  constructor(readonly options: ClusterOptions) {
    this.features = featuresOf(this.version, options.featureGates);
    this.podIndex = new PodIndex(this.nodeTable);
    if (options.version !== undefined) this.follow(parseVersion(options.version), "user");
  }

  /** Differs between any two states. */
  get revision(): number {
    return this.history.revision;
  }

  get<Kind extends KindKey>(kind: Kind, name: string, namespace?: string): Stored<Kind> | undefined {
    return this.store.get(kind, name, namespace) as Stored<Kind> | undefined;
  }

  /** Whether this very pod is stored, and has not been deleted or replaced. */
  hasPod(pod: Pod): boolean {
    return this.store.get("Pod", pod.metadata.name, pod.metadata.namespace) === pod;
  }

  /** In name order. The array is shared until the kind changes: copy it before sorting. */
  list<Kind extends KindKey>(kind: Kind, namespace?: string): Stored<Kind>[] {
    return this.memo(`list ${namespace ?? "*"}`, () => this.store.list(kind, namespace) as Stored<Kind>[], [kind]);
  }

  kinds(): KindKey[] {
    return this.store.kinds();
  }

  /** In no order, which saves sorting them. */
  objects(): KubeObject[] {
    return this.store.all();
  }

  ownedBy(owner: KubeObject): KubeObject[] {
    return this.store.ownedBy(owner);
  }

  eventsAbout(object: KubeObject): Event[] {
    return this.store.eventsAbout(object);
  }

  get nodes(): readonly NodeInfo[] {
    return this.nodeTable.all;
  }

  node(name: string): NodeInfo | undefined {
    return this.nodeTable.get(name);
  }

  get pools(): readonly Pool[] {
    return this.layout().pools;
  }

  poolOf(node: NodeInfo): Pool {
    return this.layout().byNode.get(node.name) as Pool;
  }

  /** Pods in phase Pending, bound or not. */
  pendingPods(): Pod[] {
    return [...this.podIndex.pending].sort(compareObjects);
  }

  /** The pods that occupy a node and match. */
  podsMatching(namespace: string, selector: LabelSelector | undefined): Pod[] {
    const groups = this.podIndex.matching(namespace, selector);
    return groups.flatMap((placements) => [...placements.keys()]).sort(compareObjects);
  }

  resourceColumn(resource: string): ResourceColumn {
    return this.nodeTable.columns.read(this.slotOf(resource), this.nodes);
  }

  slotOf(resource: string): number {
    return this.slots.get(resource) ?? ensure(this.slots, resource, () => this.slots.size);
  }

  get coverages(): ReadonlyMap<KindKey, Coverage> {
    return this.covered;
  }

  coverage(kind: KindKey): Coverage | undefined {
    return this.covered.get(kind);
  }

  gap(kind: KindKey, namespace?: string): Gap | undefined {
    return gapIn(kind, namespace, this.covered.get(kind));
  }

  gaps(): Gap[] {
    const kinds = new Set([...Object.keys(BUILT_IN_KINDS), ...this.covered.keys()]);
    return [...kinds].flatMap((kind) => this.gap(kind) ?? []);
  }

  /** Computes once per state of the cluster or, with `dependsOn`, once per state of those kinds. */
  memo<Value>(key: unknown, compute: () => Value, dependsOn?: readonly KindKey[]): Value {
    return this.history.memo(key, compute, dependsOn);
  }

  /** As `memo`, for a container that its callers go on filling. */
  cache<Container>(key: unknown, make: () => Container, dependsOn?: readonly KindKey[]): Container {
    return this.history.cache(key, make, dependsOn);
  }

  /** Runs `work`, and then undoes every change that it made. It cannot be async: a watch event would be undone too. */
  suppose<Result extends NotPromise>(work: (cluster: Hypothesis) => Result): Result {
    const { realLayout } = this;
    try {
      const result = this.history.suppose(() => work(this));
      if (result instanceof Promise) throw new Error("A hypothesis must be synchronous");
      return result;
    } finally {
      this.realLayout = realLayout;
    }
  }

  /** Adds or replaces an object until the hypothesis ends. */
  assume(object: KubeObject): void {
    interruption.check();
    this.change(refOf(object), object, true);
  }

  assumeGone(ref: ObjectRef): void {
    this.change(ref, undefined, true);
  }

  /** Adds or replaces a reduced object, and says whether that changed anything. */
  put(object: KubeObject, managedFields?: unknown): boolean {
    const ref = refOf(object);
    if (isSameJson(this.store.get(ref.kind, ref.name, ref.namespace), object)) return false;
    this.shareParts(object);
    if (isKind(object, "Node")) this.noteKubelet(object);
    const before = this.change(ref, object, false);
    for (const observer of this.observers) observer({ before, after: object, managedFields });
    return true;
  }

  remove(ref: ObjectRef): boolean {
    const old = this.change(ref, undefined, false);
    if (!old) return false;
    this.nodeTable.forgetIfUnused(isKind(old, "Pod") ? (old.spec.nodeName ?? "") : ref.name);
    for (const observer of this.observers) observer({ before: old });
    return true;
  }

  /** Calls the observer after each real change, until the returned function is called. */
  observe(observer: (change: ObjectChange) => void): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  setCoverage(kind: KindKey, coverage: Coverage): void {
    if (isSameJson(this.covered.get(kind), coverage)) return;
    this.covered.set(kind, coverage);
    this.history.record(kind);
  }

  setServerVersion(text: string): void {
    const version = readVersion(text);
    if (version && this.versionFrom !== "user") this.follow(version, "server");
  }

  private noteKubelet({ status }: Node): void {
    if (this.versionFrom === "user" || this.versionFrom === "server") return;
    const version = readVersion(status?.nodeInfo?.kubeletVersion ?? "");
    if (version && (!this.versionFrom || isNewer(version, this.version))) this.follow(version, "kubelet");
  }

  private follow(version: KubeVersion, from: VersionSource): void {
    this.versionFrom = from;
    if (version.text === this.version.text) return;
    this.version = version;
    this.features = featuresOf(version, this.options.featureGates);
    this.nodeTable.columns.clear();
    // Any remembered answer may rest on the old release's rules.
    for (const kind of Object.keys(BUILT_IN_KINDS)) this.history.record(kind);
  }

  /** Returns the object that was there. */
  private change(ref: ObjectRef, next: KubeObject | undefined, isAssumed: boolean): KubeObject | undefined {
    if (isAssumed !== this.history.isHypothetical) {
      throw new Error(isAssumed ? "This hypothesis has ended" : "A real change was made inside a hypothesis");
    }
    const old = this.store.get(ref.kind, ref.name, ref.namespace);
    if (old === next) return old;
    if (ref.kind === "Node" && isAssumed) this.realLayout ??= this.layout();
    this.write(ref, old, next);
    this.history.record(ref.kind, () => this.write(ref, next, old));
    return old;
  }

  private write(ref: ObjectRef, old: KubeObject | undefined, next: KubeObject | undefined): void {
    this.store.replace(ref, old, next);
    if (ref.kind === "Node") this.nodeTable.set(ref.name, next as Node | undefined);
    if (old) this.volumeIndex.mark(ref, old, false);
    if (next) this.volumeIndex.mark(ref, next, true);
    if (ref.kind !== "Pod") return;
    if (old) this.podIndex.mark(old as Pod, false);
    if (next) this.podIndex.mark(next as Pod, true);
  }

  /** `poolOf` is called once per node, so it skips even the look-up of the memo. */
  private layout(): PoolLayout {
    if (this.lastLayout?.revision !== this.revision)
      this.lastLayout = { ...this.findLayout(), revision: this.revision };
    return this.lastLayout;
  }

  private findLayout(): PoolLayout {
    const poolLabel = this.options.poolLabel ?? this.options.policy?.poolLabel;
    return this.memo(detectPools, () => detectPools(this, poolLabel, this.realLayout), POOL_SOURCES);
  }
}
