import { expect, test } from "vitest";
import { clusterOf } from "@/lib/cluster/cluster-of";
import { troubledSubjects } from "@/lib/diagnose/troubled";
import { findFixes } from "@/lib/fix/find";
import { fullName } from "@/lib/k8s/kinds";
import { type Lab, sharedLab } from "../lab";
import { loadScenario, setUpScenario } from "../scenarios";
import { until } from "../until";
import { unfinished } from "./judge";
import { quietDump } from "./stage";

const QUICK = ["gpu-renamed-shared", "single-node-control-plane", "cloud-controller-locked-out", "kind-ingress-label"];
/** Their setups wait for a webhook or a policy. */
const SLOW = ["injected-sidecar-ephemeral", "project-selector-daemonset"];
/** Their setups keep the stand-in kubelet from starting a pod, even after the fix. */
const HELD = ["nodename-outofmemory", "rollout-multi-attach"];

let lab: Lab;

/** Gives the workload that was fixed. */
async function runFirstFix(name: string) {
  lab = await sharedLab();
  await setUpScenario(lab, `advice/${name}`);
  const { expectation } = loadScenario(`advice/${name}`);
  const cluster = clusterOf(await lab.dump(), { version: lab.version });
  const subject = troubledSubjects(cluster).find(({ pod }) => fullName(pod).startsWith(expectation.pod));
  await lab.run(findFixes(cluster, subject)[0].command);
  const { kind, metadata } = subject.workload;
  return { kind, namespace: metadata.namespace, name: metadata.name };
}

test.each(process.env.PODFIT_LONG ? [...QUICK, ...SLOW] : QUICK)(
  "the first fix of %s gets every replica running",
  async (name) => {
    const target = await runFirstFix(name);
    expect(unfinished(await quietDump(lab, (objects) => !unfinished(objects, target)), target)).toBeUndefined();
  },
);

test.runIf(process.env.PODFIT_LONG).each(HELD)(
  "the first fix of %s replaces each old pod with one that has a node",
  async (name) => {
    const target = await runFirstFix(name);
    await until("the old pods to be replaced", async () => {
      const { metadata, spec, status } = JSON.parse(await lab.kubectl("get", "deployment", target.name, "-o=json"));
      const unbound = await lab.kubectl("get", "pods", "--field-selector=spec.nodeName=", "-o=name");
      return (
        status.observedGeneration === metadata.generation &&
        status.updatedReplicas === spec.replicas &&
        status.replicas === spec.replicas &&
        unbound === ""
      );
    });
  },
);
