import { describe, expect, test } from "vitest";
import { loadScenario, scenarioNames } from "@/lab/scenarios";
import { clusterOf } from "@/lib/cluster/cluster-of";
import { listText, rawNode, rawPod } from "../objects.test-support";
import { openSource } from "../open";
import { contentsOf, openFiles, started, verdictsOf } from "../opened.test-support";
import { saveSnapshot } from "./save";

const textOf = (cluster, options) => [...saveSnapshot(cluster, options)].join("");
const reopen = async (cluster, options) => (await openFiles({ saved: textOf(cluster, options) })).cluster;

/** Verdicts without names: how many nodes pass, and how many each filter rejects. */
function tally(cluster) {
  const sizes = (byFilter) => Object.entries(byFilter).map(([filter, nodes]) => `${filter} ${nodes.length}`);
  return verdictsOf(cluster)
    .map(({ feasibleNodes, rejectedBy, unknownBy }) =>
      JSON.stringify([feasibleNodes.length, sizes(rejectedBy), sizes(unknownBy)]),
    )
    .sort();
}

const NEWER = ["mixed", "partitions", "shared-capacity", "extended-resources"].map((name) => `releases/1.36-${name}`);

describe.each([...scenarioNames(), ...NEWER, "demo"])("%s", async (name) => {
  const scenario = name === "demo" ? undefined : loadScenario(name);
  const cluster = scenario
    ? clusterOf(scenario.objects, { version: scenario.version })
    : (await started(openSource({ demo: true, watch: false }))).cluster;

  test("reopens with the same objects, coverage and version", async () => {
    const reopened = await reopen(cluster);
    expect(contentsOf(reopened)).toEqual(contentsOf(cluster));
    expect(reopened.version).toEqual(cluster.version);
  });

  test("keeps its verdicts and pools, and none of its names, when anonymized", async () => {
    const anonymous = await reopen(cluster, { anonymize: true });
    expect(tally(anonymous)).toEqual(tally(cluster));
    const sizes = ({ pools }) => pools.map(({ nodes }) => nodes.length).sort();
    expect(sizes(anonymous)).toEqual(sizes(cluster));
    const names = ["Node", "Pod", "PersistentVolumeClaim", "Deployment"].flatMap((kind) => cluster.list(kind));
    const text = textOf(cluster, { anonymize: true });
    const specific = names.map(({ metadata }) => metadata.name).filter((each) => /-.*\d/.test(each));
    expect(specific.filter((each) => text.includes(each))).toEqual([]);
  });
});

test("what could not be read stays unknown, even if the snapshot is declared complete", async () => {
  const { cluster } = await openFiles({ dump: listText([rawNode("a"), rawPod("web")]) });
  cluster.setCoverage("Pod", { cause: "forbidden", namespaces: ["default"] });
  expect(contentsOf(await reopen(cluster))).toEqual(contentsOf(cluster));
  const declared = await openFiles({ saved: textOf(cluster) }, { complete: true });
  expect(declared.cluster.gap("Pod")?.cause).toBe("forbidden");
});

test("a snapshot is of one moment, however the cluster changes while it is written", () => {
  const cluster = clusterOf([rawNode("a")]);
  const pieces = saveSnapshot(cluster);
  cluster.remove({ kind: "Node", name: "a" });
  expect(JSON.parse([...pieces].join("")).items).toHaveLength(1);
});

test("a name is replaced wherever it stands", () => {
  const taint = { key: "acme.example/team", value: "acme", effect: "NoSchedule" };
  const node = { ...rawNode("ip-172-31-9-14.acme.internal"), spec: { taints: [taint], providerID: "gce://acme/z/n" } };
  node.metadata.labels["node-role.kubernetes.io/acme"] = "";
  const message = "0/1 nodes are available: 1 node(s) had untolerated taint {acme.example/team: acme}.";
  const pod = rawPod("acme-web", "acme", {
    containers: [
      { name: "acme", image: "123456789012.dkr.example/acme", resources: { requests: { "acme.example/fpga": 1 } } },
    ],
  });
  pod.metadata.ownerReferences = [{ apiVersion: "acme.example/v1", kind: "AcmeApp", name: "acme" }];
  pod.status = { conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }] };
  const text = textOf(clusterOf([node, pod], { poolLabel: "acme" }), { anonymize: true, source: "acme-prod" });
  expect(text).not.toMatch(/acme|172-31|123456789012/i);
  const { key, value } = JSON.parse(text).items[0].spec.taints[0];
  expect(text).toContain(`0/1 nodes are available: 1 node(s) had untolerated taint {${key}: ${value}}.`);
});

test("the kept version 1 snapshot still opens", async () => {
  const { cluster, source } = await started(openSource({ from: ["fixtures/snapshots/version-1.json"], watch: false }));
  expect(source.status()).toMatchObject({ asOf: "2026-03-02T09:30:00.000Z", warnings: [] });
  expect(cluster.version.text).toBe("1.33.4");
  expect(cluster.gap("PersistentVolume")?.cause).toBe("forbidden");
  expect(cluster.get("Database.example.com", "orders", "shop").spec).toEqual({ nodeSelector: { disk: "ssd" } });
  expect(verdictsOf(cluster)).toMatchObject([{ feasibleNodes: [], rejectedBy: { NodeAffinity: ["a"] } }]);
});
