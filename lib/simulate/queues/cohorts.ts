import { ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { ClusterQueue, Cohort } from "@/lib/k8s/types/queue";
import { getKueue, listKueue, QUOTA_KINDS } from "./objects";

/** A ClusterQueue or a cohort, in the tree within which quota is lent. */
export interface QuotaNode {
  kind: "ClusterQueue" | "Cohort";
  name: string;
  /** A cohort exists as soon as something names it, with or without an object. */
  object?: ClusterQueue | Cohort;
  parent?: QuotaNode;
  children: QuotaNode[];
  /** It is its own ancestor. The loop is cut here, so that the tree can be walked. */
  isInCycle?: boolean;
}

export function withAncestors(node: QuotaNode): QuotaNode[] {
  return node.parent ? [node, ...withAncestors(node.parent)] : [node];
}

export function withDescendants(node: QuotaNode): QuotaNode[] {
  return [node, ...node.children.flatMap(withDescendants)];
}

export function rootOf(node: QuotaNode): QuotaNode {
  return node.parent ? rootOf(node.parent) : node;
}

function buildTrees(cluster: Cluster): Map<string, QuotaNode> {
  const cohorts = new Map<string, QuotaNode>();
  const cohortNamed = (name: string): QuotaNode =>
    ensure(cohorts, name, () => ({ kind: "Cohort", name, object: getKueue(cluster, "Cohort", name), children: [] }));
  const join = (node: QuotaNode, name: string | undefined): QuotaNode => {
    if (name === undefined) return node;
    const parent = cohortNamed(name);
    if (withAncestors(parent).includes(node)) return Object.assign(node, { isInCycle: true });
    parent.children.push(node);
    return Object.assign(node, { parent });
  };
  for (const { metadata, spec } of listKueue(cluster, "Cohort")) join(cohortNamed(metadata.name), spec.parentName);
  return new Map(
    listKueue(cluster, "ClusterQueue").map((object) => {
      const { name } = object.metadata;
      return [name, join({ kind: "ClusterQueue", name, object, children: [] }, object.spec.cohortName)];
    }),
  );
}

export function quotaNodeOf(cluster: Cluster, { metadata }: ClusterQueue): QuotaNode {
  return cluster.memo(buildTrees, () => buildTrees(cluster), QUOTA_KINDS).get(metadata.name) as QuotaNode;
}
