import { sumBy } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import type { Hypothesis } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import { fullName } from "@/lib/k8s/kinds";
import type { Pod } from "@/lib/k8s/types/pod";
import { chanceOrders, type Order, otherOrders, playInOrders } from "../order";
import { addNodes } from "./add-nodes";
import { type Change, type ChangeKind, type ChangeOf, MOST_ADDED } from "./changes";
import { reconcileDaemonSets } from "./daemon-sets";
import { record } from "./evict";
import { addLabel, addTaint, cordon, lose, removeLabel, removePool, removeTaint, uncordon } from "./node-changes";
import { type ChangeResult, copyOf, type Effects, type Move, noEffects, type UpgradeResult } from "./outcome";
import { Placement } from "./placement";
import { restart } from "./restart";
import { scale } from "./scale";
import { planUpgrade, playUpgrade } from "./upgrade";
import { waitingPods } from "./waiting";

type Applier<Kind extends ChangeKind> = (cluster: Hypothesis, effects: Effects, change: ChangeOf<Kind>) => void;

const APPLIERS: { [Kind in ChangeKind]: Applier<Kind> } = {
  drain: cordon,
  cordon,
  uncordon,
  "lose-node": lose,
  "lose-zone": lose,
  "remove-pool": removePool,
  upgrade: planUpgrade,
  taint: addTaint,
  untaint: removeTaint,
  label: addLabel,
  unlabel: removeLabel,
  "add-nodes": addNodes,
  replicas: scale,
  restart,
};

export interface ApplyOptions {
  /** Works out what depends on the order of placement, which means placing every pod several times. */
  weighOrder?: boolean;
  /** With `weighOrder`, the most orders to draw by chance. */
  mostChanceOrders?: number;
  /** For many what-ifs on a large cluster: each pod takes the first node that fits, and Pending pods are left out. */
  rough?: boolean;
  /** A drain leaves the pods that a disruption budget never lets go. An upgrade always does. */
  honourBudgets?: boolean;
}

interface Played {
  effects: Effects;
  all: Move[];
  upgrades: UpgradeResult[];
}

/** A pod that was already waiting is reported only if the changes cure it. */
function isReported({ role, verdict }: Move): boolean {
  return role === "pending" ? verdict === "fits" : role !== "queued";
}

function keepsRunning({ node, isBare }: Move): boolean {
  return node !== undefined && !isBare;
}

function ownerKey(pod: Pod): string {
  const { kind, name } = controllerRef(pod) ?? { kind: "Pod", name: pod.metadata.name };
  return `${kind} ${pod.metadata.namespace}/${name}`;
}

/** The things that one order may end differently from another, each with the pod that it is about. */
class Fates {
  readonly pods = new Map<string, Pod>();
  readonly owners = new Map<string, Pod>();

  of({ all, effects, upgrades }: Played): [string, string | number][] {
    const gains = new Map<string, number>();
    const gain = (pod: Pod, count: number): void => {
      this.owners.set(ownerKey(pod), pod);
      gains.set(ownerKey(pod), (gains.get(ownerKey(pod)) ?? 0) + count);
    };
    for (const move of all) gain(move.pod, Number(keepsRunning(move)) - Number(move.left !== undefined));
    for (const pod of effects.dropped) gain(pod, -Number(pod.spec.nodeName !== undefined));
    const unusual = all.filter((move) => isReported(move) && (move.role === "pending" || !keepsRunning(move)));
    for (const { pod, role, isBare } of unusual) {
      if (role !== "pending" && !isBare) this.pods.set(fullName(pod), pod);
    }
    return [
      ...unusual.map(({ pod, verdict }): [string, string] => [fullName(pod), verdict]),
      ...[...gains].filter(([, count]) => count !== 0),
      ...upgrades.map(({ pool, nodes }): [string, string] => [pool, nodes.map(({ state }) => state).join()]),
    ];
  }
}

/** Every pod that may need a node, as far as that is known before any is placed. */
function podsInPlay(cluster: Hypothesis, { moves, guarded, upgrades }: Effects): Pod[] {
  const upgraded = upgrades.flatMap(({ target }) => cluster.pools.filter(({ name }) => name === target));
  return [
    ...[...moves.values(), ...guarded].map(({ pod }) => pod),
    ...upgraded.flatMap(({ nodes }) => nodes.flatMap(({ pods }) => [...pods])),
  ];
}

/** Makes the changes, and then places together every pod that needs a node. */
export function applyChanges(
  cluster: Hypothesis,
  changes: readonly Change[],
  options: ApplyOptions = {},
): ChangeResult {
  const added = sumBy(changes, (change) => (change.kind === "add-nodes" ? change.count : 0));
  if (added > MOST_ADDED)
    throw new UserError(`These changes add ${added} nodes, and podfit takes at most ${MOST_ADDED}.`);
  const start = noEffects(options.honourBudgets);
  for (const incoming of options.rough ? [] : waitingPods(cluster)) record(start, incoming);
  for (const change of changes) (APPLIERS[change.kind] as Applier<ChangeKind>)(cluster, start, change);
  reconcileDaemonSets(cluster, start);

  const specs = podsInPlay(cluster, start).map(({ spec }) => spec);
  const play = (copy: Hypothesis, order: Order): Played => {
    const placement = new Placement(copy, copyOf(start), { ...order, firstFit: options.rough }, specs.length);
    placement.settle();
    const upgrades = start.upgrades.map((upgrade) => playUpgrade(placement, upgrade));
    return { effects: placement.effects, upgrades, all: placement.finish() };
  };
  const others = options.weighOrder
    ? [...otherOrders(specs), ...chanceOrders(specs, cluster.nodes.length).slice(0, options.mostChanceOrders)]
    : [];
  const fates = new Fates();
  const { played, orderDependent } = playInOrders(cluster, others, play, (each) => fates.of(each));
  const { guarded, formerNodes, dropped, notes } = played.effects;
  const differing = (pods: Map<string, Pod>): Pod[] => [...orderDependent].sort().flatMap((key) => pods.get(key) ?? []);
  return {
    moves: played.all.filter(isReported),
    uncured: played.all.filter((move) => move.role === "pending" && !isReported(move)),
    guarded,
    formerNodes,
    dropped,
    notes,
    upgrades: played.upgrades,
    orderDependent: orderDependent.size > 0,
    atRisk: differing(fates.pods),
    unsteady: differing(fates.owners),
  };
}
