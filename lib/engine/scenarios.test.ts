import { describe, expect, test } from "vitest";
import { loadScenario, scenarioNames } from "@/lab/scenarios";
import { podCondition } from "@/lib/k8s/pods";
import { clusterOf } from "@/lib/sources/cluster-of";
import { judge } from "./judge";
import { nodeVerdicts } from "./node-verdicts";
import { isUnknown } from "./reasons";
import { conditionMessage } from "./scheduler-message";

describe.each(scenarioNames())("%s", (name) => {
  const { objects, verdicts, version } = loadScenario(name);
  const cluster = clusterOf(objects, { version });

  test("has a recorded verdict for each unbound pod", () => {
    expect(cluster.pendingPods().filter((pod) => !pod.spec.nodeName)).toHaveLength(verdicts.length);
  });

  test.each(verdicts)("$name gets the real scheduler's verdict, with a reason for each failure", (recorded) => {
    const judgement = judge(cluster, cluster.get("Pod", recorded.name, recorded.namespace));
    const { feasibleNodes, rejectedBy, message, unknownBy } = nodeVerdicts(judgement);
    expect({ feasibleNodes, rejectedBy, message, unknownBy }).toEqual({
      feasibleNodes: recorded.feasibleNodes,
      rejectedBy: recorded.rejectedBy,
      message: recorded.message,
      unknownBy: {},
    });
    const findings = judgement.findings(cluster.nodes).filter(({ reason }) => !isUnknown(reason));
    const blamed = new Set(findings.flatMap(({ nodes }) => nodes.map((node) => node.name)));
    expect(cluster.nodes.map((node) => node.name).filter((node) => !blamed.has(node))).toEqual(feasibleNodes);
  });
});

describe.each(["rules/preemption", "rules/devices"])("the whole message in %s", (name) => {
  const { objects, version } = loadScenario(name);
  const cluster = clusterOf(objects, { version });
  // This pod's stored message is from the attempt in which it preempted, and so is stale.
  const tried = cluster
    .pendingPods()
    .filter(
      (pod) => podCondition(pod, "PodScheduled")?.message && pod.metadata.name !== "budget-does-not-stop-preemption",
    );

  test.each(tried.map((pod) => [pod.metadata.name, pod]))("%s", (_, pod) => {
    expect(conditionMessage(judge(cluster, pod))).toBe(podCondition(pod, "PodScheduled").message);
  });
});
