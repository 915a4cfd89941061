import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pod } from "@/lib/k8s/types/pod";
import { type AnyPlugin, type Framework, frameworkOf } from "./framework";
import { nominatedPodsAhead } from "./nominated-pods";
import type { FilterState } from "./plugin";
import type { PluginName } from "./plugins/registry";
import type { Reason } from "./reasons";
import { isFailure, type Status } from "./status";
import { type UnknownReason, unread } from "./unknowns";

/** A plugin that the scheduler does not skip for this pod. */
export class ActiveFilter {
  readonly name: PluginName;
  readonly unknowns: readonly UnknownReason[];
  private readonly hasUnknowns: boolean;

  constructor(
    readonly plugin: AnyPlugin,
    readonly state: FilterState<Reason>,
    cluster: Cluster,
  ) {
    this.name = plugin.name;
    this.unknowns = state.unknowns ?? unread(cluster, plugin.reads);
    this.hasUnknowns = this.unknowns.length > 0;
  }

  statusOn(node: NodeInfo): Status {
    const status = this.state.filter(node);
    return this.hasUnknowns && status === "pass" ? "unknown" : status;
  }
}

/** A trial of one node, in which its pods are evicted and spared one at a time. */
export interface Evictions {
  setEvicted(pod: Pod, isEvicted: boolean): void;
  status(): Status;
}

/** One pod's PreFilter results. Everything that runs a filter goes through this class. */
export class SchedulingCycle {
  readonly filters: ActiveFilter[] = [];
  /** By node, the pods that preemption has promised a place there, and that this pod must yield to. */
  readonly nominatedPods: ReadonlyMap<NodeInfo, Pod[]>;
  private readonly revision: number;

  constructor(
    readonly cluster: Cluster,
    readonly pod: Pod,
    readonly framework: Framework = frameworkOf(cluster, pod),
  ) {
    this.revision = cluster.revision;
    this.nominatedPods = nominatedPodsAhead(cluster, pod);
    for (const plugin of framework.filters) {
      const state = plugin.preFilter?.(pod, cluster, framework.args);
      if (state) this.filters.push(new ActiveFilter(plugin, state, cluster));
    }
  }

  /** Runs the filters on one node until one fails. */
  statusOn(node: NodeInfo, removed: readonly Pod[] = []): Status {
    if (removed.length > 0 || this.nominatedPods.has(node)) return this.evictionsOn(node, removed).status();
    this.assertCurrent();
    return runUntilFailure(this.filters, node);
  }

  /** Pods with an equal key get equal answers from a node with the same pods. Undefined if other nodes matter too. */
  localKey(): string | undefined {
    const keys = this.filters.map(({ state, unknowns }) =>
      unknowns.length > 0 ? undefined : (state.sharedAs ?? state.localKey?.()),
    );
    return keys.includes(undefined) ? undefined : keys.join("\n");
  }

  /** Starts with `removed` evicted. The node must pass first with its nominated pods, and then without. */
  evictionsOn(node: NodeInfo, removed: readonly Pod[]): Evictions {
    const ahead = this.nominatedPods.get(node);
    const crowded = ahead && node.trial(ahead, removed);
    const alone = node.trial([], removed);
    // A filter that looks only at the Node object, and that passes it, need not be asked again.
    const filters = this.filters.filter((each) => each.state.sharedAs === undefined || each.statusOn(node) !== "pass");
    return {
      setEvicted(pod, isEvicted) {
        crowded?.setEvicted(pod, isEvicted);
        alone.setEvicted(pod, isEvicted);
      },
      status: () => {
        this.assertCurrent();
        const withAhead = crowded ? runUntilFailure(filters, crowded) : "pass";
        if (isFailure(withAhead)) return withAhead;
        const without = runUntilFailure(filters, alone);
        return without === "pass" ? withAhead : without;
      },
    };
  }

  /** Plugins read the cluster's indexes lazily, so after a change they would silently give wrong answers. */
  protected assertCurrent(): void {
    if (this.cluster.revision !== this.revision) throw new Error("A filter result was read after the cluster changed");
  }
}

function runUntilFailure(filters: readonly ActiveFilter[], node: NodeInfo): Status {
  let passed: Status = "pass";
  for (const filter of filters) {
    const status = filter.statusOn(node);
    if (isFailure(status)) return status;
    if (status === "unknown") passed = status;
  }
  return passed;
}
