import { expect, test } from "vitest";
import { NODES, POOL_LABEL, TOLERATION } from "@/fixtures/owners/scene";
import { clusterOf } from "@/lib/cluster/cluster-of";
import { printYaml } from "@/lib/k8s/yaml";
import { assess } from "./assessment";
import { readInput } from "./manifests/input";
import { checkReport } from "./report";

const TAINTED = clusterOf(NODES.slice(1));
const prometheus = (spec: object): string =>
  printYaml({ apiVersion: "monitoring.coreos.com/v1", kind: "Prometheus", metadata: { name: "main" }, spec });
const inputOf = (text: string): ReturnType<typeof readInput> => readInput([{ name: "stack.yaml", text }], undefined);
const check = (text: string): ReturnType<typeof checkReport> => checkReport(TAINTED, inputOf(text), { fixes: true });

test("an operator's resource whose pods cannot run fails the check, and passes with its fix", () => {
  const text = prometheus({ replicas: 2 });
  const { report, exitCode } = check(text);
  expect([exitCode, report.skipped]).toEqual([1, []]);
  expect(report.workloads).toMatchObject([{ kind: "Prometheus", name: "main", cause: "untolerated", replicas: 2 }]);
  const [{ edited, paths }] = assess(TAINTED, inputOf(text), { wantsFixes: () => true }).entries[0].fixes;
  expect(paths).toContain("spec.tolerations");
  expect(check(edited).exitCode).toBe(0);
});

test("its replicas and requests count", () => {
  const spec = {
    tolerations: [TOLERATION],
    nodeSelector: { [POOL_LABEL]: "data" },
    resources: { requests: { cpu: "10" } },
  };
  expect(check(prometheus({ ...spec, replicas: 1 })).exitCode).toBe(0);
  expect(check(prometheus({ ...spec, replicas: 2 })).report.workloads).toMatchObject([
    { verdict: "blocked", placed: 1 },
  ]);
});

test("in the output of a catalogued chart, the answer is in values", () => {
  const { report } = check(`---\n# Source: kube-prometheus-stack/templates/prometheus.yaml\n${prometheus({})}`);
  expect(report.workloads[0].fixes[0]).toMatchObject({
    format: "helm-values",
    paths: expect.arrayContaining(["prometheus.prometheusSpec.tolerations"]),
  });
});
