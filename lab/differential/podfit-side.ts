import { judge } from "@/lib/engine/judge";
import { nodeVerdicts } from "@/lib/engine/node-verdicts";
import { preempt } from "@/lib/engine/preemption";
import { conditionMessage } from "@/lib/engine/scheduler-message";
import { fullName } from "@/lib/k8s/kinds";
import { clusterOf } from "@/lib/sources/cluster-of";
import type { KubeObject } from "../api";
import { qualifiedName } from "../pod";
import type { HedgedOpinion } from "./opinion";

/** Reads the objects once; the result judges any pod among them. */
export function podfitOpinions(objects: KubeObject[], version: string): (pod: KubeObject) => HedgedOpinion {
  const cluster = clusterOf(objects, { version });
  return (raw) => {
    const pod = cluster.get("Pod", raw.metadata.name, raw.metadata.namespace);
    if (!pod) throw new Error(`podfit did not read the pod ${qualifiedName(raw)}.`);
    const judgement = judge(cluster, pod);
    const verdicts = nodeVerdicts(judgement);
    if (verdicts.feasibleNodes.length > 0) return verdicts;
    const { candidates } = preempt(judgement);
    const victims = candidates.map(({ node, victims }) => [node.name, victims.map(fullName).sort()]);
    return { ...verdicts, condition: conditionMessage(judgement), victims: Object.fromEntries(victims) };
  };
}
