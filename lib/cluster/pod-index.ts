import { ensure } from "@/lib/base/collections";
import { jsonOf } from "@/lib/base/json-tree";
import { MultiMap } from "@/lib/base/multi-map";
import { namespaceOf } from "@/lib/k8s/kinds";
import { isFinished, isPending, isRejected, isTerminating } from "@/lib/k8s/pods";
import { matchesSelector, requirementsOf } from "@/lib/k8s/selectors";
import type { LabelSelector, Labels } from "@/lib/k8s/types/meta";
import type { Pod, PodAffinity, PodAffinityTerm } from "@/lib/k8s/types/pod";
import type { NodeInfo } from "./node-info";
import type { NodeTable } from "./node-table";
import { controllerRef } from "./ownership";
import { IndexedPlacements, type Placements } from "./placements";

interface LabelGroup {
  labels: Labels;
  placements: IndexedPlacements;
}

interface NamespaceIndex {
  groups: Map<string, LabelGroup>;
  byLabel: MultiMap<string, LabelGroup>;
}

/** What a term is to its pod. A number is a preference's weight, and negative for anti-affinity. */
export type TermRole = "repels" | "requires" | number;

/** An affinity or anti-affinity term, and the placed pods that carry it. */
export interface ExistingTerm {
  term: PodAffinityTerm;
  role: TermRole;
  namespace: string;
  placements: IndexedPlacements;
}

type TermWithRole = [PodAffinityTerm, TermRole];

const ANY_NAMESPACE = "*";
const NO_LABELS: Labels = {};

function* termsOf(rules: PodAffinity | undefined, required: TermRole, sign: 1 | -1): Generator<TermWithRole> {
  for (const term of rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []) yield [term, required];
  for (const { podAffinityTerm, weight } of rules?.preferredDuringSchedulingIgnoredDuringExecution ?? [])
    yield [podAffinityTerm, sign * weight];
}

/** Finds pods by what the filters ask about. Replicas share labels, so a selector is tested once for them all. */
export class PodIndex {
  readonly pending = new Set<Pod>();
  /** Failed pods that their kubelet refused. */
  readonly rejected = new Set<Pod>();
  /** Unbound pods, by the node that they are nominated for. */
  readonly nominated = new MultiMap<string, Pod>();
  /** Pods that are being deleted, by the node that they still occupy. */
  readonly terminating = new MultiMap<string, Pod>();
  /** Placed pods, by `namespace/claim`. */
  readonly claimUsers = new MultiMap<string, Pod>();
  private readonly terms = new Map<string, ExistingTerm>();
  /** By the one namespace that their term looks into, or `ANY_NAMESPACE`. */
  private readonly antiAffinityByReach = new MultiMap<string, ExistingTerm>();
  private readonly preferencesByReach = new MultiMap<string, ExistingTerm>();
  private readonly namespaces = new Map<string, NamespaceIndex>();
  /** Made when first read, and then kept up to date. */
  private running: MultiMap<string | Pod, Pod> | undefined;

  /** The maps that a pod was the last to leave. Undoing its removal refills them, since a filter result may hold them. */
  private readonly vacated = new WeakMap<Pod, Map<string, IndexedPlacements>>();

  constructor(private readonly nodes: NodeTable) {}

  occupiedNamespaces(): Iterable<string> {
    return this.namespaces.keys();
  }

  /** The pods that have started and are not being deleted, a set for each controller. Their node may be unread. */
  runningByController(): Iterable<ReadonlySet<Pod>> {
    if (!this.running) {
      this.running = new MultiMap();
      for (const { groups } of this.namespaces.values())
        for (const { placements } of groups.values()) for (const pod of placements.keys()) this.markRunning(pod, true);
    }
    return this.running.values();
  }

  /** Those whose terms may look into this namespace. */
  antiAffinityReaching(namespace: string): ExistingTerm[] {
    return [...this.antiAffinityByReach.get(namespace), ...this.antiAffinityByReach.get(ANY_NAMESPACE)];
  }

  /** The other terms that may look into this namespace. They only change scores. */
  preferencesReaching(namespace: string): ExistingTerm[] {
    return [...this.preferencesByReach.get(namespace), ...this.preferencesByReach.get(ANY_NAMESPACE)];
  }

  matching(namespace: string, selector: LabelSelector | undefined): Placements[] {
    const index = this.namespaces.get(namespace);
    if (!index || !selector) return [];
    const wanted = requirementsOf(selector).find(({ operator }) => operator === "In");
    const candidates = wanted
      ? [...new Set(wanted.values)].flatMap((value) => [...index.byLabel.get(`${wanted.key}=${value}`)])
      : [...index.groups.values()];
    return candidates.filter(({ labels }) => matchesSelector(selector, labels)).map(({ placements }) => placements);
  }

  mark(pod: Pod, present: boolean): void {
    if (isRejected(pod)) this.rejected[present ? "add" : "delete"](pod);
    if (isFinished(pod)) return;
    if (isPending(pod) && present) this.pending.add(pod);
    else this.pending.delete(pod);
    const { nodeName } = pod.spec;
    if (nodeName) this.markPlaced(pod, this.nodes.infoFor(nodeName), present);
    else if (pod.status?.nominatedNodeName) this.nominated.mark(pod.status.nominatedNodeName, pod, present);
  }

  private markPlaced(pod: Pod, node: NodeInfo, present: boolean): void {
    const namespace = namespaceOf(pod);
    node.markPod(pod, present);
    this.nodes.columns.touch(node);
    this.markLabels(pod, node, present);
    this.markRunning(pod, present);
    if (isTerminating(pod)) this.terminating.mark(node.name, pod, present);
    for (const { persistentVolumeClaim } of pod.spec.volumes ?? []) {
      if (persistentVolumeClaim) this.claimUsers.mark(`${namespace}/${persistentVolumeClaim.claimName}`, pod, present);
    }
    if (!pod.spec.affinity) return;
    const { podAffinity, podAntiAffinity } = pod.spec.affinity;
    const terms = [...termsOf(podAntiAffinity, "repels", -1), ...termsOf(podAffinity, "requires", 1)];
    for (const [position, [term, role]] of terms.entries()) {
      // A preference that a pod lists twice counts twice.
      const key = (role === "repels" ? "" : `${position} ${role} `) + namespace + jsonOf(term);
      const existing = ensure(this.terms, key, () => ({
        term,
        role,
        namespace,
        placements: this.placementsFor(pod, key),
      }));
      const { placements } = existing;
      this.markIn(placements, key, pod, present ? node : undefined);
      if (placements.size === 0) this.terms.delete(key);
      const reach = term.namespaceSelector || term.namespaces?.length ? ANY_NAMESPACE : namespace;
      const byReach = role === "repels" ? this.antiAffinityByReach : this.preferencesByReach;
      byReach.mark(reach, existing, placements.size > 0);
    }
  }

  private markRunning(pod: Pod, present: boolean): void {
    if (!this.running || isPending(pod) || isTerminating(pod)) return;
    const controller = controllerRef(pod);
    // A node's static pods have nothing to do with each other.
    this.running.mark((controller?.kind !== "Node" && controller?.uid) || pod, pod, present);
  }

  private placementsFor(pod: Pod, key: string): IndexedPlacements {
    return this.vacated.get(pod)?.get(key) ?? new IndexedPlacements();
  }

  private markIn(placements: IndexedPlacements, key: string, pod: Pod, node: NodeInfo | undefined): void {
    placements.mark(pod, node);
    if (placements.size === 0) this.vacated.set(pod, (this.vacated.get(pod) ?? new Map()).set(key, placements));
  }

  private markLabels(pod: Pod, node: NodeInfo, present: boolean): void {
    const { labels = NO_LABELS } = pod.metadata;
    const namespace = namespaceOf(pod);
    const index = ensure(this.namespaces, namespace, () => ({ groups: new Map(), byLabel: new MultiMap() }));
    const key = jsonOf(labels);
    const group = ensure(index.groups, key, (): LabelGroup => ({ labels, placements: this.placementsFor(pod, key) }));
    this.markIn(group.placements, key, pod, present ? node : undefined);
    const isFirstOrLast = group.placements.size === (present ? 1 : 0);
    if (!isFirstOrLast) return;
    for (const [name, value] of Object.entries(labels)) index.byLabel.mark(`${name}=${value}`, group, present);
    if (!present) index.groups.delete(key);
    if (index.groups.size === 0) this.namespaces.delete(namespace);
  }
}
