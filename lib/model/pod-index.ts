import { ensure } from "@/lib/k8s/collections";
import { namespaceOf } from "@/lib/k8s/kinds";
import { isFinished, isPending } from "@/lib/k8s/pods";
import { matchesSelector, requirementsOf } from "@/lib/k8s/selectors";
import type { LabelSelector, Labels } from "@/lib/k8s/types/meta";
import type { Pod, PodAffinityTerm } from "@/lib/k8s/types/pod";
import { MultiMap } from "./multi-map";
import type { NodeState } from "./node-state";
import type { NodeTable } from "./node-table";
import { jsonOf } from "./sharing";

/** Pods that occupy nodes, each with its node. The node's `index` is -1 if the node itself is gone. */
export type Placements = ReadonlyMap<Pod, NodeState>;

interface LabelGroup {
  labels: Labels;
  placements: Map<Pod, NodeState>;
}

interface NamespaceIndex {
  groups: Map<string, LabelGroup>;
  byLabel: MultiMap<string, LabelGroup>;
}

/** A required anti-affinity term, and the placed pods that carry it. */
export interface Repeller {
  term: PodAffinityTerm;
  namespace: string;
  placements: Map<Pod, NodeState>;
}

const ANY_NAMESPACE = "*";
const NO_LABELS: Labels = {};

/** Finds pods by what the filters ask about. Replicas share labels, so a selector is tested once for them all. */
export class PodIndex {
  readonly pending = new Set<Pod>();
  /** Unbound pods, by the node that they are nominated for. */
  readonly nominated = new MultiMap<string, Pod>();
  /** Placed pods, by `namespace/claim`. */
  readonly claimUsers = new MultiMap<string, Pod>();
  private readonly repellers = new Map<string, Repeller>();
  /** By the one namespace that their term looks into, or `ANY_NAMESPACE`. */
  private readonly repellersByReach = new MultiMap<string, Repeller>();
  private readonly namespaces = new Map<string, NamespaceIndex>();

  /** The maps that a pod was the last to leave. Undoing its removal refills them, since a judgement may hold them. */
  private readonly vacated = new WeakMap<Pod, Map<string, Map<Pod, NodeState>>>();

  constructor(private readonly nodes: NodeTable) {}

  occupiedNamespaces(): Iterable<string> {
    return this.namespaces.keys();
  }

  /** Those whose terms may look into this namespace. */
  repellersReaching(namespace: string): Repeller[] {
    return [...this.repellersByReach.get(namespace), ...this.repellersByReach.get(ANY_NAMESPACE)];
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
    if (isFinished(pod)) return;
    if (isPending(pod) && present) this.pending.add(pod);
    else this.pending.delete(pod);
    const { nodeName } = pod.spec;
    if (nodeName) this.markPlaced(pod, this.nodes.stateFor(nodeName), present);
    else if (pod.status?.nominatedNodeName) this.nominated.mark(pod.status.nominatedNodeName, pod, present);
  }

  private markPlaced(pod: Pod, node: NodeState, present: boolean): void {
    const namespace = namespaceOf(pod);
    node.markPod(pod, present);
    this.nodes.room.touch(node);
    this.markLabels(pod, node, present);
    for (const { persistentVolumeClaim } of pod.spec.volumes ?? []) {
      if (persistentVolumeClaim) this.claimUsers.mark(`${namespace}/${persistentVolumeClaim.claimName}`, pod, present);
    }
    for (const term of pod.spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []) {
      const key = namespace + jsonOf(term);
      const repeller = ensure(this.repellers, key, () => ({
        term,
        namespace,
        placements: this.placementsFor(pod, key),
      }));
      const { placements } = repeller;
      this.markIn(placements, key, pod, present ? node : undefined);
      if (placements.size === 0) this.repellers.delete(key);
      const reach = term.namespaceSelector || term.namespaces?.length ? ANY_NAMESPACE : namespace;
      this.repellersByReach.mark(reach, repeller, placements.size > 0);
    }
  }

  private placementsFor(pod: Pod, key: string): Map<Pod, NodeState> {
    return this.vacated.get(pod)?.get(key) ?? new Map();
  }

  private markIn(placements: Map<Pod, NodeState>, key: string, pod: Pod, node: NodeState | undefined): void {
    if (node) placements.set(pod, node);
    else placements.delete(pod);
    if (placements.size === 0) this.vacated.set(pod, (this.vacated.get(pod) ?? new Map()).set(key, placements));
  }

  private markLabels(pod: Pod, node: NodeState, present: boolean): void {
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
