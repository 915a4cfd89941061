import { ensure, sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { amountOf } from "@/lib/k8s/quantity";
import type { ClusterQueue, FlavorQuota } from "@/lib/k8s/types/queue";
import { type QuotaNode, quotaNodeOf, rootOf, withAncestors, withDescendants } from "./cohorts";
import { conditionThatIs, isStopped, QUOTA_KINDS } from "./objects";
import { type FlavorResource, usedIn } from "./usage";

type LimitField = "borrowingLimit" | "lendingLimit";

export interface QuotaLimit {
  field: LimitField;
  kind: QuotaNode["kind"];
  name: string;
  amount: number;
}

export interface Quota extends FlavorResource {
  nominal: number;
  used: number;
  /** What the queue could still give now, with what it may borrow. */
  available: number;
  /** What it could give if nothing ran in its whole cohort. */
  most: number;
}

interface Totals {
  /** Its own quota, and what its children lend. */
  subtree: number;
  /** The part of that which its lending limit keeps from its parent. */
  kept: number;
  used: number;
}

export function writtenQuota({ object }: Pick<QuotaNode, "object">, key: FlavorResource): FlavorQuota | undefined {
  return object?.spec.resourceGroups
    .find(({ coveredResources }) => coveredResources.includes(key.resource))
    ?.flavors.find(({ name }) => name === key.flavor)
    ?.resources.find(({ name }) => name === key.resource);
}

/** A stopped or broken ClusterQueue neither lends nor borrows. */
function takesPart({ object }: QuotaNode): boolean {
  return object?.kind !== "ClusterQueue" || (!isStopped(object) && !conditionThatIs("False", "Active", object));
}

/** Kueue's arithmetic for one resource of one flavor. With `lifted`, as if that limit were not set. */
class Ledger {
  private readonly known = new Map<QuotaNode, Totals>();

  constructor(
    private readonly cluster: Cluster,
    private readonly key: FlavorResource,
    private readonly asker: QuotaNode,
    private readonly lifted?: { node: QuotaNode; field: LimitField },
  ) {}

  limit(node: QuotaNode, field: LimitField): number | undefined {
    const written = writtenQuota(node, this.key)?.[field];
    const isLifted = this.lifted?.node === node && this.lifted.field === field;
    return written === undefined || isLifted ? undefined : amountOf(this.key.resource, written);
  }

  totals(node: QuotaNode): Totals {
    return ensure(this.known, node, () => {
      const children = node.children
        .filter((child) => child === this.asker || takesPart(child))
        .map((child) => this.totals(child));
      const nominal = amountOf(this.key.resource, writtenQuota(node, this.key)?.nominalQuota);
      const subtree = nominal + sumBy(children, (child) => child.subtree - child.kept);
      const own = node.object?.kind === "ClusterQueue" ? usedIn(this.cluster, node.object, this.key) : 0;
      const used = own + sumBy(children, (child) => Math.max(0, child.used - child.kept));
      return { subtree, kept: Math.max(0, subtree - (this.limit(node, "lendingLimit") ?? subtree)), used };
    });
  }

  available(node: QuotaNode): number {
    const { subtree, kept, used } = this.totals(node);
    if (!node.parent) return subtree - used;
    const mayTake = subtree - Math.max(used, kept) + (this.limit(node, "borrowingLimit") ?? Infinity);
    return Math.max(0, kept - used) + Math.min(mayTake, this.available(node.parent));
  }

  most(node: QuotaNode): number {
    const { subtree, kept } = this.totals(node);
    if (!node.parent) return subtree;
    return Math.min(kept + this.most(node.parent), subtree + (this.limit(node, "borrowingLimit") ?? Infinity));
  }
}

export function quotaOf(cluster: Cluster, queue: ClusterQueue, { flavor, resource }: FlavorResource): Quota {
  const find = (): Quota => {
    const node = quotaNodeOf(cluster, queue);
    const ledger = new Ledger(cluster, { flavor, resource }, node);
    const { subtree: nominal, used } = ledger.totals(node);
    return { flavor, resource, nominal, used, available: Math.max(0, ledger.available(node)), most: ledger.most(node) };
  };
  return cluster.memo(`quota of ${queue.metadata.name} ${flavor} ${resource}`, find, QUOTA_KINDS);
}

/** The limits that keep this figure down: it would be higher without any one of them. */
export function bindingLimits(
  cluster: Cluster,
  queue: ClusterQueue,
  quota: Quota,
  figure: "available" | "most",
): QuotaLimit[] {
  const find = (): QuotaLimit[] => {
    const asker = quotaNodeOf(cluster, queue);
    const ledger = new Ledger(cluster, quota, asker);
    const candidates = [
      ...withAncestors(asker).map((node) => ({ node, field: "borrowingLimit" as const })),
      ...withDescendants(rootOf(asker)).map((node) => ({ node, field: "lendingLimit" as const })),
    ];
    return candidates.flatMap(({ node, field }) => {
      const amount = ledger.limit(node, field);
      const binds =
        amount !== undefined && new Ledger(cluster, quota, asker, { node, field })[figure](asker) > quota[figure];
      return binds ? { field, kind: node.kind, name: node.name, amount } : [];
    });
  };
  const key = `limits on ${figure} of ${queue.metadata.name} ${quota.flavor} ${quota.resource}`;
  return cluster.memo(key, find, QUOTA_KINDS);
}

/** The other ClusterQueues with which it shares quota. */
export function cohortMates(cluster: Cluster, queue: ClusterQueue): ClusterQueue[] {
  return withDescendants(rootOf(quotaNodeOf(cluster, queue))).flatMap((node) =>
    node.object?.kind === "ClusterQueue" && node.object !== queue && takesPart(node) ? node.object : [],
  );
}
