import { groupBy, sumBy, unique } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import { formatRowId, parseRowId, type RowName, rowOfPod } from "@/lib/features/matrix/row-id";
import { refOf } from "@/lib/k8s/kinds";
import { WORKLOAD_KINDS } from "@/lib/k8s/workloads";
import type { Journal, Move } from "./journal";
import type { RecordedChange, ToldChange } from "./records";
import { timeOf } from "./times";
import { undoChange } from "./undo-change";

/** Changes that were one act, such as a taint put on every node of a pool. */
export interface Suspect {
  told: ToldChange;
  /** `own`: an edit of the waiting workload. `neighbour`: pods that came or went. */
  type: "own" | "neighbour" | "cluster";
  /** When its last part happened. */
  until: string;
  undo(cluster: Hypothesis): void;
}

const ONE_ACT_MS = 5 * 60_000;
const RECENT_MS = 60 * 60_000;

/** Splits a series, oldest first, wherever it paused. */
function bursts<Item>(items: Item[], timeAt: (item: Item) => number): Item[][] {
  const found: Item[][] = [];
  for (const item of items) {
    const burst = found.at(-1);
    if (burst && timeAt(item) - timeAt(burst.at(-1) as Item) <= ONE_ACT_MS) burst.push(item);
    else found.push([item]);
  }
  return found;
}

/** Oldest first. The same thing done to several nodes of a pool within minutes is one act. */
export function actsIn(changes: readonly RecordedChange[]): RecordedChange[][] {
  const alike = groupBy(changes, (change) => (change.pool ? `${change.pool.name} ${change.happened}` : change));
  const acts = [...alike.values()].flatMap((group) => bursts(group, ({ at }) => Date.parse(at)));
  const order = new Map(changes.map((change, index) => [change, index]));
  const position = (act: RecordedChange[]): number => order.get(act.at(-1) as RecordedChange) ?? 0;
  return acts.sort((a, b) => position(a) - position(b));
}

export function tell(act: RecordedChange[]): ToldChange {
  const { at, kind, namespace, name, happened, manager, pool } = act[0] as RecordedChange;
  const nodes = unique(act.map((change) => change.name));
  const subject = !pool
    ? `${kind} ${code([namespace, name].filter(Boolean).join("/"))}`
    : nodes.length === 1
      ? `node ${code(name)} of pool ${code(pool.name)}`
      : `${nodes.length >= pool.size ? "every node" : `each of ${nodes.length} nodes`} of pool ${code(pool.name)} (${codes(nodes, "and", 3)})`;
  return { at, kind, namespace, name, summary: `${subject} ${happened}`, manager };
}

function undoAct(cluster: Hypothesis, act: RecordedChange[]): void {
  for (const change of act.toReversed()) undoChange(cluster, change);
}

function undoMoves(cluster: Hypothesis, moves: Move[]): void {
  for (const { pod, isArrival } of moves.toReversed()) {
    if (isArrival) cluster.assumeGone(refOf(pod));
    else cluster.assume(pod);
  }
}

function netMoves(moves: Move[], arrivals: boolean): number {
  return sumBy(moves, ({ isArrival }) => (isArrival === arrivals ? 1 : -1));
}

/** Pods that only replaced others of their workload took no room that was not taken before. */
function neighbourSuspect(moves: Move[], { kind, namespace, name }: RowName, arrivals: boolean): Suspect[] {
  const net = netMoves(moves, arrivals);
  const counting = moves.filter(({ isArrival }) => isArrival === arrivals);
  const [first] = counting;
  if (net <= 0 || !first) return [];
  const nodes = codes(unique(counting.map(({ pod }) => pod.spec.nodeName ?? "")), "and", 3);
  const what = kind === "Pod" ? "" : ` with ${counted(net, "pod")}`;
  const summary = `${kind} ${code(`${namespace}/${name}`)} ${arrivals ? `took the room${what} on` : "freed room on"} ${nodes}`;
  const told = { at: timeOf(first.time), kind, namespace, name, summary };
  const until = timeOf((counting.at(-1) as Move).time);
  return [{ told, type: "neighbour", until, undo: (cluster) => undoMoves(cluster, moves) }];
}

/** What may have changed things for this workload, newest first. `arrivals` picks pods that came, or pods that went. */
export function suspectsFor(
  cluster: Cluster,
  journal: Journal,
  row: RowName,
  start: string,
  arrivals: boolean,
): Suspect[] {
  const id = formatRowId(row);
  const isOwn = ({ kind, namespace = "", name }: RecordedChange): boolean =>
    formatRowId({ kind, namespace, name }) === id;
  const bears = (change: RecordedChange): boolean =>
    WORKLOAD_KINDS.some((kind) => kind === change.kindKey)
      ? isOwn(change)
      : (change.namespace ?? row.namespace) === row.namespace;
  const acts = actsIn(journal.changes.filter(bears)).map((act): Suspect => {
    const last = act.at(-1) as RecordedChange;
    const type = isOwn(last) ? "own" : "cluster";
    return { told: tell(act), type, until: last.at, undo: (cluster) => undoAct(cluster, act) };
  });
  // Of a node that was cordoned twice, only the second time still counts.
  const latest = new Map(acts.map((act) => [act.told.summary, act])).values();
  const byRow = () => [...groupBy(journal.moves, ({ pod }) => rowOfPod(cluster, pod))];
  const neighbours = cluster.cache(journal.moves, byRow, ["Pod"]).flatMap(([owner, all]) => {
    // Only what moved during the wait can have ended it. Its start is known to the second.
    const moves = arrivals ? all : all.filter(({ time }) => time >= Date.parse(start) + 1000);
    // A workload that lost pods and got them back long ago has only the room that it always had.
    const counts = (burst: Move[]): boolean =>
      netMoves(moves, arrivals) > 0 || (burst.at(-1) as Move).time > Date.parse(start) - RECENT_MS;
    return bursts(moves, ({ time }) => time)
      .filter(counts)
      .flatMap((burst) => neighbourSuspect(burst, parseRowId(owner), arrivals));
  });
  // The sort is stable, so within one second a pod's arrival stays after the change that made way for it.
  return [...latest, ...neighbours].sort((a, b) => Date.parse(a.until) - Date.parse(b.until)).reverse();
}
