import { type GrowablePool, growablePools } from "@/lib/growth/growable-pools";
import { compareText, groupBy } from "@/lib/k8s/collections";
import type { Cluster } from "@/lib/model/cluster";
import type { NodeState } from "@/lib/model/node-state";
import type { Pool } from "@/lib/model/pools/pool";
import type { QueryContext } from "../query";

export interface Column {
  /** The pool's name, or the label's value. */
  id: string;
  name: string;
  nodes: readonly NodeState[];
  pool?: Pool;
  growable?: GrowablePool;
}

// No label value can hold a bracket.
const UNLABELLED = "(no label)";
const EMPTY_VALUE = "(empty)";

function poolColumns(cluster: Cluster): Column[] {
  const growables = new Map(growablePools(cluster).map((growable) => [growable.name, growable]));
  const columns: Column[] = cluster.pools.map((pool) => {
    const { name, nodes } = pool;
    return { id: name, name, nodes, pool, growable: growables.get(name) };
  });
  for (const { name } of cluster.pools) growables.delete(name);
  return [...columns, ...[...growables].map(([name, growable]) => ({ id: name, name, nodes: [], growable }))];
}

function labelColumns(cluster: Cluster, key: string): Column[] {
  const valueOn = ({ labels }: NodeState): string =>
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
export function findColumn({ cluster }: QueryContext, columnId: string, groupBy?: string): Column | undefined {
  return [...columnsOf(cluster, groupBy), ...columnsOf(cluster)].find(({ id }) => id === columnId);
}
