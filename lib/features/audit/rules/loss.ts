import { groupBy, unique } from "@/lib/base/collections";
import { code, codes } from "@/lib/base/prose";
import type { Cluster, Hypothesis } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { rowOfPod } from "@/lib/features/matrix/row-id";
import { whyUnplaced } from "@/lib/features/whatif/unplaced";
import type { Pod } from "@/lib/k8s/types/pod";
import { type ApplyOptions, applyChanges } from "@/lib/simulate/changes/apply";
import { drainablePods, staysOnLostNode } from "@/lib/simulate/changes/node-changes";
import { zoneNames } from "@/lib/simulate/changes/targets";
import { nodesByZone, zoneOf } from "@/lib/simulate/scale-up/likeness";
import { equalNodes } from "../equal-nodes";
import type { Harm, Ledger } from "../ledger";
import { isEasilyEmptied } from "../leeway";
import type { Rule, Scope } from "../rule";
import { recoveries, type Toll, tollsOf, whyLost } from "../tolls";
import type { Audited } from "../workloads";

type Domain = "node" | "zone";

interface Outcome {
  audited: Audited;
  harm: Omit<Harm, "target" | "changes">;
  /** `place` is such as "node `n1`". */
  describe(place: string): string;
}

/** Random orders of placement, times nodes. Every node's loss may be played in each. */
const CHANCE_EFFORT = 200;
const BY_ORDER = "Which workloads go short depends on the order in which their pods are placed.";

function replicasLeft(after: number, before: number): string {
  if (before === 1) return "its only replica down";
  return `${after === 0 ? "none" : after} of its ${before} replicas running`;
}

function nodesOf(cluster: Cluster, domain: Domain, target: string): readonly NodeInfo[] {
  return domain === "zone" ? (nodesByZone(cluster).get(target) ?? []) : [cluster.node(target) ?? []].flat();
}

function shortfall(cluster: Cluster, audited: Audited, toll: Toll, isUnsteady: boolean, grows?: string): Outcome {
  const before = audited.pods.length;
  const after = Math.max(0, before - toll.lost);
  const left = replicasLeft(after, before);
  if (grows) {
    return {
      audited,
      harm: { severity: "note", after, recoversAfterScaleUp: true },
      describe: (place) => `Losing ${place} leaves ${left}. It would recover after a scale-up of pool ${code(grows)}.`,
    };
  }
  return {
    audited,
    harm: { severity: after === 0 ? "outage" : "degraded", after, orderDependent: isUnsteady || undefined },
    describe: (place) =>
      [`Losing ${place} leaves ${left}.`, whyLost(cluster, toll), isUnsteady && BY_ORDER].filter(Boolean).join(" "),
  };
}

/** For a workload whose replicas all come back. */
function remark(audited: Audited, toll: Toll, isUnsteady: boolean): Outcome | undefined {
  const after = audited.pods.length;
  if (isUnsteady) {
    const describe = (place: string): string => `Losing ${place} may leave it short. ${BY_ORDER}`;
    return { audited, harm: { severity: "note", after, orderDependent: true }, describe };
  }
  const isBatch = audited.kind === "Job" || audited.kind === "CronJob";
  if (after < 2 || toll.displaced < after || toll.unknown.length > 0 || isBatch) return undefined;
  const describe = (place: string): string =>
    `${after === 2 ? "Both" : `All ${after}`} of its replicas depend on ${place}. If that is lost, they restart elsewhere, all at once.`;
  return { audited, harm: { severity: "note", after }, describe };
}

function outcomesOf(
  cluster: Hypothesis,
  scope: Scope,
  ledger: Ledger,
  [domain, target]: [Domain, string],
  options: ApplyOptions,
): Outcome[] {
  const result = applyChanges(cluster, [{ kind: `lose-${domain}`, target }], options);
  const tolls = tollsOf(cluster, result, nodesOf(cluster, domain, target).flatMap(drainablePods));
  const isHarmed = [...tolls].some(([row, { lost }]) => lost > 0 && scope.workloads.has(row));
  const growing = isHarmed || result.unsteady.length > 0 ? recoveries(cluster, tolls) : new Map<string, string>();
  const unsteady = new Set(result.unsteady.map((pod) => rowOfPod(cluster, pod)));
  return [...tolls].flatMap(([row, toll]) => {
    const audited = scope.workloads.get(row);
    if (!audited || audited.pods.length === 0) return [];
    const [unknown] = toll.unknown;
    if (unknown) ledger.addUnknown(audited, () => whyUnplaced(cluster, unknown));
    if (toll.lost > 0) return shortfall(cluster, audited, toll, unsteady.has(row), growing.get(row));
    return remark(audited, toll, unsteady.has(row) && growing.size === 0) ?? [];
  });
}

/** Whether a node's loss is known, without playing it, to give no finding. */
function isHarmless(cluster: Cluster, scope: Scope, node: NodeInfo): boolean {
  const pods = drainablePods(node);
  const holdsAllOf = ([row, here]: [string, Pod[]]): boolean =>
    here.length > 1 && here.length >= (scope.workloads.get(row)?.pods.length ?? Number.POSITIVE_INFINITY);
  return (
    isEasilyEmptied(cluster, node) &&
    !pods.some(staysOnLostNode) &&
    ![...groupBy(pods, (pod) => rowOfPod(cluster, pod))].some(holdsAllOf)
  );
}

/** Loses the first of some equal nodes, or a zone, and records the outcome for each of them. */
function lose(cluster: Cluster, scope: Scope, ledger: Ledger, domain: Domain, targets: string[]): void {
  const { rough } = scope;
  const [first = ""] = targets;
  const [node] = nodesOf(cluster, domain, first);
  if (!node || (rough && domain === "node" && isHarmless(cluster, scope, node))) return;
  const harmAt = (target: string, { harm }: Outcome): Harm => ({
    ...harm,
    target,
    changes: [`lose-${domain}:${target}`],
  });
  const play = (options: ApplyOptions): boolean =>
    cluster.suppose((cluster) => {
      const outcomes = outcomesOf(cluster, scope, ledger, [domain, first], options);
      const isReported = (each: Outcome): boolean =>
        each.harm.severity !== "note" && ledger.isNewWorst(each.audited, harmAt(first, each));
      if (!rough && !options.weighOrder && ledger.wantsWords && outcomes.some(isReported)) return false;
      for (const each of outcomes) {
        for (const target of targets) {
          ledger.add(each.audited, harmAt(target, each), () => each.describe(`${domain} ${code(target)}`));
        }
      }
      return true;
    });
  // Other orders of placement are played only for a loss that will be reported.
  if (!play({ rough })) play({ weighOrder: true, mostChanceOrders: Math.floor(CHANCE_EFFORT / cluster.nodes.length) });
}

export const nodeLoss: Rule = {
  scenarios(cluster, scope, ledger) {
    const occupied = scope.nodes
      .flatMap((name) => cluster.node(name) ?? [])
      .filter((node) => drainablePods(node).length > 0);
    return equalNodes(cluster, occupied).map((alike) => () => lose(cluster, scope, ledger, "node", alike));
  },
  others: (nodes) => `Losing ${codes(nodes, "or", 3)} hurts it too.`,
};

export const zoneLoss: Rule = {
  scenarios(cluster, scope, ledger) {
    // Nothing survives the loss of the only zone, and nobody needs to be told so for each workload.
    if (zoneNames(cluster).length < 2) return [];
    const zones = unique(scope.nodes.flatMap((name) => zoneOf(cluster.node(name)?.labels ?? {}) ?? [])).sort();
    return zones.map((zone) => () => lose(cluster, scope, ledger, "zone", [zone]));
  },
  others: nodeLoss.others,
};
