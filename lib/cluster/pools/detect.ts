import { compareText, groupBy } from "@/lib/base/collections";
import type { Cluster } from "../cluster";
import type { NodeInfo } from "../node-info";
import { likenessOf, nameLikenesses } from "./likeness";
import { markFromLabel, OPENSHIFT_MACHINE, type PoolMark, poolMark } from "./marks";
import type { Pool } from "./pool";
import { exactSelector } from "./selector";

export const POOL_SOURCES = ["Node", OPENSHIFT_MACHINE];

/** Which pool a node is in. Nodes with equal keys are in the same one. */
interface Membership extends PoolMark {
  key: string;
}

export interface PoolLayout {
  pools: readonly Pool[];
  byNode: ReadonlyMap<string, Pool>;
  memberships: ReadonlyMap<string, Membership>;
  byKey: ReadonlyMap<string, Pool>;
}

function assign(
  nodes: readonly NodeInfo[],
  markOf: (node: NodeInfo) => PoolMark | undefined,
  earlier: PoolLayout | undefined,
): Map<string, Membership> {
  const memberships = new Map<string, Membership>();
  const unmarked: NodeInfo[] = [];
  for (const node of nodes) {
    const kept = earlier?.memberships.get(node.name);
    const mark = kept ? undefined : markOf(node);
    const membership = kept ?? (mark && { ...mark, key: `${mark.platform} ${mark.name}` });
    if (membership) memberships.set(node.name, membership);
    else unmarked.push(node);
  }
  const names = nameLikenesses(unmarked);
  for (const node of unmarked) {
    const key = likenessOf(node);
    memberships.set(node.name, { key, name: names.get(key) ?? key, platform: "grouped" });
  }
  return memberships;
}

/** Two platforms, or two groups, may arrive at the same name. */
function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  taken.add(name);
  return name;
}

/** Groups nodes into pools. With `earlier`, nodes and pools that were there keep their place, name and selector. */
export function detectPools(cluster: Cluster, poolLabel: string | undefined, earlier?: PoolLayout): PoolLayout {
  const { nodes } = cluster;
  const markOf = (node: NodeInfo): PoolMark | undefined =>
    poolLabel ? markFromLabel(node, poolLabel, "label") : poolMark(cluster, node);
  const memberships = assign(nodes, markOf, earlier);
  const membershipOf = (node: NodeInfo): Membership => memberships.get(node.name) as Membership;
  const isGrouped = (node: NodeInfo): number => Number(membershipOf(node).platform === "grouped");
  const markedFirst = nodes.toSorted((a, b) => isGrouped(a) - isGrouped(b));

  const taken = new Set(earlier?.pools.map(({ name }) => name));
  const byKey = new Map<string, Pool>();
  const byNode = new Map<string, Pool>();
  for (const [key, members] of groupBy(markedFirst, (node) => membershipOf(node).key)) {
    const { name, platform, label } = membershipOf(members[0] as NodeInfo);
    const known = earlier?.byKey.get(key);
    const pool: Pool = known
      ? { ...known, nodes: members }
      : { name: claimName(name, taken), platform, nodes: members, selector: exactSelector(members, nodes, label) };
    byKey.set(key, pool);
    for (const node of members) byNode.set(node.name, pool);
  }
  return { pools: [...byKey.values()].sort((a, b) => compareText(a.name, b.name)), byNode, memberships, byKey };
}
