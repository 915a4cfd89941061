import { compareText, groupBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { parseRowId, type RowName, rowOfPod } from "@/lib/features/matrix/row-id";
import { isWorkload, replicasOf } from "@/lib/k8s/workloads";
import type { ChangeResult, Move } from "@/lib/simulate/changes/outcome";
import { isRunning } from "@/lib/simulate/changes/running";

/** A workload's running replicas before the changes, and once things have settled. */
export interface WorkloadOutcome extends RowName {
  /** Its row in the matrix. */
  row: string;
  before: number;
  after: number;
  /** The replicas that it should have afterwards. */
  wanted: number;
  /** Pods that cannot be judged. They are not counted in `after`. */
  unknown: number;
  /** Pods that a disruption budget keeps on a node that is being drained. They are counted in `after`. */
  held: number;
  orderDependent: boolean;
  /** The nodes that its pods leave, and those that they are likeliest to go to. */
  from: string[];
  to: string[];
}

/** By row id. */
export function runningReplicas(cluster: Cluster): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { pods } of cluster.nodes) {
    for (const pod of pods) {
      if (!isRunning(cluster, pod)) continue;
      const row = rowOfPod(cluster, pod);
      counts.set(row, (counts.get(row) ?? 0) + 1);
    }
  }
  return counts;
}

function wantedBy(
  cluster: Cluster,
  { kind, namespace, name }: RowName,
  before: number,
  after: number,
  moves: Move[],
): number {
  const workload = cluster.get(kind, name, namespace);
  const stated = workload && isWorkload(workload) && kind !== "CronJob" ? replicasOf(workload) : undefined;
  // A DaemonSet wants no pod on a node that has gone.
  return stated ?? (kind === "DaemonSet" ? after + moves.filter(({ node }) => !node).length : Math.max(before, after));
}

/** From 0 for a workload that lacks nothing it had or asked for, to 1 for one that is down. */
function harmTo({ before, after, wanted }: WorkloadOutcome): number {
  const due = after < before ? Math.min(before, wanted) : 0;
  return due > after ? (due - after) / due : 0;
}

function worstFirst(a: WorkloadOutcome, b: WorkloadOutcome): number {
  const shortfall = ({ wanted, after }: WorkloadOutcome): number => Math.max(0, wanted - after);
  return (
    harmTo(b) - harmTo(a) ||
    shortfall(b) - shortfall(a) ||
    Number(b.orderDependent) - Number(a.orderDependent) ||
    compareText(`${a.namespace}/${a.name}`, `${b.namespace}/${b.name}`)
  );
}

/** Every workload that the changes touch, worst first. `cluster` is as they have left it. */
export function workloadOutcomes(
  cluster: Cluster,
  counted: Map<string, number>,
  result: ChangeResult,
): WorkloadOutcome[] {
  const now = runningReplicas(cluster);
  const movesByRow = groupBy(result.moves, ({ pod }) => rowOfPod(cluster, pod));
  const heldByRow = groupBy(result.guarded, ({ pod }) => rowOfPod(cluster, pod));
  const unsteady = new Set(result.unsteady.map((pod) => rowOfPod(cluster, pod)));
  const changed = [...counted.keys(), ...now.keys()].filter((row) => counted.get(row) !== now.get(row));
  const outcomes = unique([...changed, ...movesByRow.keys(), ...heldByRow.keys(), ...unsteady]).map((row) => {
    const { kind, namespace, name } = parseRowId(row);
    const moves = movesByRow.get(row) ?? [];
    const unknown = moves.filter(({ verdict, isBare }) => verdict === "unknown" && !isBare).length;
    // The simulation gives a node to a pod of another scheduler, so that it takes its room.
    const unsure = moves.filter(({ verdict, pod }) => {
      const stored = verdict === "unknown" && cluster.get("Pod", pod.metadata.name, namespace);
      return stored && isRunning(cluster, stored);
    });
    const [before, after] = [counted.get(row) ?? 0, (now.get(row) ?? 0) - unsure.length];
    return {
      ...{ kind, namespace, name, row, before, after },
      wanted: wantedBy(cluster, { kind, namespace, name }, before, after, moves),
      unknown,
      held: heldByRow.get(row)?.length ?? 0,
      orderDependent: unsteady.has(row),
      from: unique(moves.flatMap(({ left }) => left?.node ?? [])),
      to: unique(moves.flatMap(({ node, isBare }) => (node && !isBare ? node : []))),
    };
  });
  return outcomes.sort(worstFirst);
}
