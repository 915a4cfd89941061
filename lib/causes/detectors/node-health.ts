import { CORDON_TAINT } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { NodeState } from "@/lib/model/node-state";
import { taintKind } from "@/lib/model/taint-kinds";
import { startupAgent } from "../agents";
import { type Detector, scopeOf } from "../blockage";
import type { Cause } from "../cause";
import { withCode } from "../survey";

/** What the node's own conditions say of the taint: `disk-pressure` comes from `DiskPressure`. */
function conditionBehind({ key }: Taint, { object }: NodeState): string | undefined {
  const name = key.replace("node.kubernetes.io/", "").replaceAll("-", "");
  const wanted = name === "notready" || name === "unreachable" ? "ready" : name;
  const condition = object.status?.conditions?.find(({ type }) => type.toLowerCase() === wanted);
  return condition && (condition.status === "True") !== (wanted === "ready") ? condition.message : undefined;
}

/** Nodes that are cordoned, unwell, starting or leaving. */
export const nodeHealth: Detector = (blockage) => {
  const { cluster, findings } = blockage;
  const causes = withCode(findings, "cordoned").map(
    (each): Cause => ({ code: "cordoned", scope: scopeOf(blockage, each) }),
  );
  const seen = new Set<string>();
  for (const finding of withCode(findings, "untolerated-taint")) {
    const { taint } = finding.reason;
    const [node] = finding.nodes;
    // One symptom often comes as two taints, with different effects.
    if (!node || taintKind(taint) !== "symptom" || seen.has(taint.key)) continue;
    seen.add(taint.key);
    const scope = scopeOf(blockage, finding);
    const evidence = { detail: conditionBehind(taint, node), agent: startupAgent(cluster, taint, node) };
    causes.push(
      taint.key === CORDON_TAINT.key
        ? { code: "cordoned", scope }
        : { code: "nodes-unwell", scope, taint, ...evidence },
    );
  }
  return causes;
};
