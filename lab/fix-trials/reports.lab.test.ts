import { expect, test } from "vitest";
import { clusterOf } from "@/lib/cluster/cluster-of";
import { troubledSubjects } from "@/lib/diagnose/troubled";
import { findFixes } from "@/lib/fix/find";
import type { Fix } from "@/lib/fix/fix";
import { type Lab, sharedLab } from "../lab";
import { loadScenario, scenarioNames, setUpScenario } from "../scenarios";
import { livePods, unfinished } from "./judge";
import { quietDump } from "./stage";

const scenarios = scenarioNames("reports").map(loadScenario);

let lab: Lab;

async function firstFixOf({ name, expectation }: (typeof scenarios)[number]) {
  lab = await sharedLab({ provisioner: true });
  await setUpScenario(lab, name);
  const cluster = clusterOf(await lab.dump(), { version: lab.version });
  const [namespace] = (expectation?.pod ?? expectation?.workload ?? "").split("/");
  const subject = troubledSubjects(cluster).find(({ pod }) => pod.metadata.namespace === namespace);
  const { kind = "", metadata } = subject?.workload ?? {};
  return {
    target: { kind, namespace, name: metadata?.name ?? "" },
    fix: (subject && findFixes(cluster, subject)[0]) as Fix,
  };
}

// A claim that is given a class gets its volume from the lab's provisioner, so that cure can be seen too.
const curable = scenarios.filter(
  ({ name, expectation }) => expectation?.fixable || name.endsWith("no-default-storageclass"),
);

test.each(curable)("the first fix of $name gets every replica running", async (scenario) => {
  const { target, fix } = await firstFixOf(scenario);
  await lab.run(fix.command);
  const dump = await quietDump(lab, (objects) => !unfinished(objects, target));
  expect(unfinished(dump, target)).toBeUndefined();

  const { mustNotTolerate = [], landsOn } = scenario.expectation ?? {};
  const cluster = clusterOf(dump);
  for (const { spec } of livePods(dump, target)) {
    const node = cluster.node(spec?.nodeName ?? "");
    expect(fix.poolsAfter).toContain(node && cluster.poolOf(node).name);
    expect(spec?.tolerations?.filter(({ key }) => !key || mustNotTolerate.includes(key))).toEqual([]);
    if (landsOn) expect(node?.labels[landsOn[0]]).toBe(landsOn[1]);
  }
});

test.each([
  ["karpenter-limit-reached", ["nodepool", "apps-ondemand", "-o=jsonpath={.spec.limits.cpu}"], "8", "12"],
  [
    "gpu-plugin-untolerated",
    ["daemonset", "nvidia-device-plugin", "-n=kube-system", "-o=jsonpath={..tolerations[2].key}"],
    "",
    "dedicated",
  ],
])("the first fix of %s changes the other object, and its undo changes it back", async (name, query, before, after) => {
  const { fix } = await firstFixOf(loadScenario(`reports/${name}`));
  const read = () => lab.kubectl("get", ...query).catch(() => "");
  await lab.run(fix.command);
  expect(await read()).toBe(after);
  await lab.run(fix.undo ?? "false");
  expect(await read()).toBe(before);
});
