import { expect, it } from "vitest";
import { clusterOf } from "@/lib/cluster/cluster-of";
import { parseChange } from "@/lib/simulate/changes/changes";
import { node, pod, running, ZONE, zonalSet } from "@/lib/simulate/changes/objects.test-support";
import { withAssessment } from "./assessment";
import { entriesOf } from "./entries";
import { whatIfReport } from "./report";

const many = <Made>(count: number, make: (index: number) => Made[]): Made[] =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
const crowded = [
  node("a", { cpu: "400", pool: "big" }),
  node("b", { zone: "z2" }),
  pod("hog", "3", { nodeName: "b" }),
  ...many(30, (index) => running("Deployment", `app${index}`, ["a"], "3")),
  ...many(30, (index) => zonalSet(`db${index}`, [["a", "z1"]])),
];

it("gives pods that are blocked alike the entries that each would get alone, with their own names and claims", () => {
  const cluster = clusterOf(crowded);
  withAssessment(cluster, [parseChange("drain:a")], ({ moves }) => {
    const alone = moves.flatMap((move) => entriesOf(cluster, [move], {}, () => []).pods);
    expect(entriesOf(cluster, moves, {}, () => []).pods).toEqual(alone);
    expect(alone.at(-1)?.summary).toContain("`data-db9-0`");
  });
});

it("gives a backlog one plan, and names each workload in its own copy", () => {
  const { pods, warnings } = whatIfReport(clusterOf(crowded), [parseChange("remove-pool:big")], { fixes: true }).report;
  const apps = pods.filter(({ name }) => name.startsWith("app"));
  expect(new Set(apps.map(({ fixes }) => fixes[0]?.title)).size).toBe(1);
  expect(apps.map(({ fixes }) => fixes[0]?.workloads?.[0]?.name)).toEqual(apps.map(({ workload }) => workload?.name));
  expect(warnings).toEqual([]);
});

it("says when the search for fixes runs out of its budget", () => {
  const closed = many(300, (index) => [node(`n${index}`, { pool: "closed", cpu: "100m" })]);
  const apps = many(14, (index) => running("Deployment", `app${index}`, ["a"], `${1000 + index}m`));
  const cluster = clusterOf([node("a", { cpu: "40" }), ...closed, ...apps]);
  withAssessment(cluster, [parseChange("drain:a")], ({ moves }) => {
    expect(entriesOf(cluster, moves, { fixes: true }, () => []).warnings.join()).toContain("so 2 workloads may have");
  });
});

it("does not advise adding nodes to the zone that is lost", () => {
  const labelSelector = { matchLabels: { app: "web" } };
  const spread = { labelSelector, topologyKey: ZONE, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" };
  const web = running("Deployment", "web", ["a", "b"], "1", { topologySpreadConstraints: [spread] });
  const cluster = clusterOf([node("a"), node("b", { zone: "z2" }), ...web]);
  const [entry] = whatIfReport(cluster, [parseChange("lose-zone:z1")], { fixes: true }).report.pods;
  expect(entry?.fixes.map(({ target }) => target.kind)).toContain("Deployment");
  expect(entry?.fixes.map(({ target }) => target.kind)).not.toContain("NodePool");
});
