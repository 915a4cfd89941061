import { boundedCache } from "@/lib/base/bounded-cache";
import { groupBy } from "@/lib/base/collections";
import { jsonOf } from "@/lib/base/json-tree";
import { code } from "@/lib/base/prose";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { taintKind } from "@/lib/cluster/taint-kinds";
import {
  firstUntolerated,
  forbidsScheduling,
  formatTaint,
  honouredTolerations,
  tolerates,
} from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { NodesReason, ReasonTable, SchedulerPlugin, Scores, Scoring } from "../plugin";
import { againstHighest, MAX_SCORE } from "../score";
import { type Status, unresolvable } from "../status";
import { TOPICS } from "../topics";
import { gatedField } from "../unknowns";

const COMPARISON_IS_GATED = gatedField("TaintTolerationComparisonOperators", "tolerations with the operator Gt or Lt");
const UNNAMED = unresolvable("node(s) had untolerated taint(s)");
const named = boundedCache(({ key, value = "" }: Taint) =>
  unresolvable(`node(s) had untolerated taint {${key}: ${value}}`),
);

export type TaintReason = { code: "untolerated-taint"; taint: Taint };

function taintMeaning({ taint }: TaintReason): string {
  const name = code(formatTaint(taint));
  return taintKind(taint) === "symptom"
    ? `The taint ${name} is a symptom: it marks a node that is unwell, starting or leaving, and goes away when that is over. Mend the node; a toleration would only send the pod to where it cannot work.`
    : `A taint is a node's "keep out" sign. Someone reserved these nodes with ${name}, and only pods that tolerate exactly that may enter. A toleration permits; it takes a selector to keep a pod there.`;
}

const REASONS: ReasonTable<TaintReason> = {
  "untolerated-taint": {
    label: ({ taint }) => (taintKind(taint) === "symptom" ? "node unready" : "taint"),
    isTemporary: ({ taint }) => taintKind(taint) === "symptom",
    clause: ({ taint }) => `does not tolerate the taint ${code(formatTaint(taint))}`,
    topic: TOPICS.taints,
    meaning: taintMeaning,
  },
};

/** A pod must tolerate every taint that forbids scheduling. */
export const taintToleration: SchedulerPlugin<"TaintToleration", TaintReason> = {
  name: "TaintToleration",
  title: "Taints",
  reads: [],
  isLocal: true,
  score: { weight: 3, title: "fewer PreferNoSchedule taints", of: scoreSoftTaints },
  reasons: REASONS,
  preFilter({ spec }, { features }) {
    const namesTaint = !features.MessageOmitsTaint;
    const tolerations = honouredTolerations(spec, features);
    // Gt and Lt may or may not be honoured while nobody has said how their gate is set.
    const atBest = features.TaintTolerationComparisonOperators === undefined ? spec.tolerations : tolerations;
    const blocks = (taint: Taint): boolean => forbidsScheduling(taint) && !tolerates(atBest, taint);

    function filter({ taints }: NodeInfo): Status {
      const first = firstUntolerated(tolerations, taints);
      if (!first) return "pass";
      const blocking = atBest === tolerations ? first : taints.find(blocks);
      if (!blocking) return "unknown";
      return namesTaint ? named(blocking) : UNNAMED;
    }

    function explain(nodes: NodeInfo[]): NodesReason<TaintReason>[] {
      const found = new Map<string, NodesReason<TaintReason>>();
      // Nodes with equal taints share one array, so a pool is usually one group.
      for (const [taints, alike] of groupBy(nodes, (node) => node.taints)) {
        for (const taint of taints.filter(blocks)) {
          const earlier = found.get(formatTaint(taint))?.nodes;
          const tainted = earlier ? [...earlier, ...alike].sort((a, b) => a.index - b.index) : alike;
          found.set(formatTaint(taint), { reason: { code: "untolerated-taint", taint }, nodes: tainted });
        }
      }
      return [...found.values()];
    }

    const sharedAs = `taints ${namesTaint} ${spec.tolerations && jsonOf(spec.tolerations)}`;
    return { filter, explain, sharedAs, whyUnknown: [COMPARISON_IS_GATED] };
  },
};

function scoreSoftTaints({ cluster, pod, feasible }: Scoring): Scores {
  const tolerations = honouredTolerations(pod.spec, cluster.features);
  const isAvoided = (taint: Taint): boolean => taint.effect === "PreferNoSchedule" && !tolerates(tolerations, taint);
  const avoided = againstHighest(feasible.map(({ taints }) => taints.filter(isAvoided).length));
  return avoided?.map((score) => MAX_SCORE - score) ?? MAX_SCORE;
}
