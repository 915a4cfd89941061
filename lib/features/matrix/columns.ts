import { compareText, groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import type { Pool } from "@/lib/cluster/pools/pool";
import { type ScalablePool, scalablePools } from "@/lib/simulate/scale-up/scalable-pools";

export interface Column {
  /** The pool's name, or the label's value. */
  id: string;
  name: string;
  nodes: readonly NodeInfo[];
  pool?: Pool;
  scalable?: ScalablePool;
}

// No label value can hold a bracket.
const UNLABELLED = "(no label)";
const EMPTY_VALUE = "(empty)";

function poolColumns(cluster: Cluster): Column[] {
  const scalables = new Map(scalablePools(cluster).map((scalable) => [scalable.name, scalable]));
  const columns: Column[] = cluster.pools.map((pool) => {
    const { name, nodes } = pool;
    return { id: name, name, nodes, pool, scalable: scalables.get(name) };
  });
  for (const { name } of cluster.pools) scalables.delete(name);
  return [...columns, ...[...scalables].map(([name, scalable]) => ({ id: name, name, nodes: [], scalable }))];
}

function labelColumns(cluster: Cluster, key: string): Column[] {
  const valueOn = ({ labels }: NodeInfo): string =>
    Object.hasOwn(labels, key) ? labels[key] || EMPTY_VALUE : UNLABELLED;
  return [...groupBy(cluster.nodes, valueOn)]
    .map(([name, nodes]) => ({ id: name, name, nodes }))
    .sort((a, b) => Number(a.id === UNLABELLED) - Number(b.id === UNLABELLED) || compareText(a.id, b.id));
}

/** Pools, those with no node last; or, with `groupBy`, the values of that node label. */
export function columnsOf(cluster: Cluster, groupBy?: string): Column[] {
  return cluster.memo(`columns ${groupBy ?? ""}`, () =>
    groupBy ? labelColumns(cluster, groupBy) : poolColumns(cluster),
  );
}

/** A pool can be asked for by name however the columns are grouped. */
export function findColumn(cluster: Cluster, columnId: string, groupBy?: string): Column | undefined {
  return [...columnsOf(cluster, groupBy), ...columnsOf(cluster)].find(({ id }) => id === columnId);
}
