import { describe, expect, test } from "vitest";
import type * as z from "zod";
import { loadScenario, scenarioNames } from "@/lab/scenarios";
import type { Cluster } from "@/lib/cluster/cluster";
import { clusterOf } from "@/lib/cluster/cluster-of";
import type { Query } from "@/lib/features/query";
import { whatIfQueries } from "@/lib/features/whatif/queries";
import { deployment } from "@/lib/k8s/builders/workloads";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { parseChange } from "@/lib/simulate/changes/changes";
import { at, figureOf } from "./amounts";
import { arranged, withFix, withMoves } from "./overlays";
import { mapQueries } from "./queries";
import { crowdObjects, NOW, sampleNode, sampleObjects } from "./sample.test-support";
import type { Capacity, ClusterMap, Tile } from "./view";

const queries = { ...mapQueries, ...whatIfQueries };
type Queries = typeof queries;
const sample = clusterOf(sampleObjects());

function ask<Name extends keyof Queries>(
  name: Name,
  params: z.input<Queries[Name]["params"]>,
  cluster: Cluster = sample,
): NonNullable<ReturnType<Queries[Name]["answer"]>> {
  const query: Query = queries[name];
  return JSON.parse(
    JSON.stringify(query.answer({ cluster, now: NOW, sourceName: "prod" }, query.params.parse(params))),
  );
}

/** By node name, for the nodes where `read` finds something. */
function byNode<Value>({ bands }: ClusterMap, read: (tile: Tile) => Value): Record<string, Value> {
  const entries = bands.flatMap(({ tiles }) => tiles.map((tile) => [tile.name, read(tile)] as const));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function loudNotes(map: ClusterMap): Record<string, unknown> {
  return byNode(map, ({ verdict }) => (verdict?.state === "closed" ? undefined : verdict?.note));
}

function stranded({ resources }: ClusterMap, { stranded }: Capacity): string[] | undefined {
  return stranded && resources.flatMap((name, slot) => (at(stranded, slot) ? figureOf(name, at(stranded, slot)) : []));
}

function afterChanges(changes: string[], row?: string, cluster: Cluster = sample): ClusterMap {
  const map = cluster.suppose((cluster) => {
    applyChanges(cluster, changes.map(parseChange));
    return ask("map", { row }, cluster);
  });
  return withMoves(map, ask("mapMoves", { changes, row }, cluster));
}

describe("capacity", () => {
  const map = ask("map", {});

  test("strands what is free on cordoned and exhausted nodes, and sums it by pool", () => {
    expect(byNode(map, (tile) => stranded(map, tile))).toEqual({
      "web-3": ["4 CPU", "16Gi memory"],
      "data-1": ["6 CPU"],
      "data-2": ["5 CPU"],
      "gpu-1": ["24Gi memory", "3 GPUs"],
    });
    expect(map.bands.filter(({ name }) => name === "data").map((band) => stranded(map, band))).toEqual([["11 CPU"]]);
  });

  test.each([
    ["pod slots", { cpu: "4", memory: "8Gi", pods: "2" }, { cpu: "1", memory: "1Gi" }, ["2 CPU", "6Gi memory"]],
    [
      "memory, less what its small pods could still take",
      { cpu: "4", memory: "20Gi" },
      { cpu: "100m", memory: "1Gi" },
      ["2 CPU"],
    ],
  ])("strands the rest of a node that is out of %s", (_, size, requests, expected) => {
    const on = Array<string>("pods" in size ? 2 : 18).fill("a-1");
    const map = ask(
      "map",
      {},
      clusterOf([sampleNode("a-1", "z", size), ...deployment(NOW, "n/app", { on, requests })]),
    );
    expect(byNode(map, (tile) => stranded(map, tile))).toEqual({ "a-1": expected });
  });

  test("has each device's state, with the partitions of one card together", () => {
    expect(byNode(map, ({ devices }) => devices?.map(({ group, state }) => `${group ?? "alone"} ${state}`))).toEqual({
      "gpu-2": [
        ...["card-0", "card-1"].flatMap((card) => [`${card} overlapped`, `${card} taken`, `${card} free`]),
        "alone tainted",
      ],
    });
  });

  test("puts the full pools first only when there are too many to see", () => {
    const firstOf = (pools: number): string | undefined => {
      const map = ask("map", {}, clusterOf(crowdObjects(pools, 3)));
      return arranged({ ...map, bands: map.bands.toReversed() }).bands[0]?.name;
    };
    expect([firstOf(3), firstOf(12)]).toEqual(["pool102", "pool100"]);
  });
});

describe("a chosen workload", () => {
  test.each([
    ["Deployment/shop/cache", { "data-1": "8Gi short", "data-2": "8Gi short" }],
    ["Deployment/ops/deployer", { "tools-1": "taint dedicated=tools" }],
    ["Deployment/shop/front", { "web-1": "fits", "web-2": "fits", "web-3": "cordoned" }],
    ["Pod/ml/tuner", { "gpu-1": "no such device", "gpu-2": "partitions in use" }],
  ])("%s is told what each node of its pool says", (row, notes) => {
    expect(loudNotes(ask("map", { row }))).toEqual(notes);
  });

  test("has its neighbours, volume and spread marked", () => {
    const proxy = ask("map", { row: "Deployment/shop/proxy" });
    expect(byNode(proxy, ({ neighbour }) => neighbour)).toEqual({ "web-1": "front", "web-2": "front" });
    expect(ask("map", { row: "StatefulSet/shop/index" }).columns).toContainEqual({
      name: "zone-c",
      volume: "data-index-0",
    });
    expect(arranged(ask("map", { row: "Deployment/shop/api" })).columns.map(({ spread }) => spread)).toEqual([
      { pods: 1, isAtLimit: true },
      { pods: 1, isAtLimit: true },
      { pods: 0, isAtLimit: false },
    ]);
  });

  test("has no intended pool when nothing tells the pools apart", () => {
    const nodes = ["a-1", "b-1"].map((name) => sampleNode(name, "z", { cpu: "1", memory: "1Gi" }));
    const cluster = clusterOf([...nodes, ...deployment(NOW, "n/big", { pending: 1, requests: { cpu: "2" } })]);
    const map = ask("map", { row: "Deployment/n/big" }, cluster);
    expect(map.bands.map(({ verdict }) => verdict?.isMeant)).toEqual([false, false]);
    expect(loudNotes(map)).toEqual({ "a-1": "too small", "b-1": "too small" });
  });

  test("a DaemonSet fits the nodes that it runs on", () => {
    const states = byNode(ask("map", { row: "DaemonSet/ops/agent" }), ({ verdict }) => verdict?.state);
    expect(Object.values(states)).toEqual(Array(8).fill("fits"));
  });

  test.each([
    ["Deployment/ops/deployer", /^Tolerate/, { "tools-1": "zone-c" }],
    ["StatefulSet/shop/index", /^Add 1 node/, { "new node 1": "zone-c" }],
  ])("the fix for %s opens nodes", (row, title, opened) => {
    const fix = ask("mapFixes", { row }).fixes.find((each) => title.test(each.title));
    const map = fix && withFix(ask("map", { row }), fix);
    expect(map && byNode(map, ({ isOpened, column }) => isOpened && column)).toEqual(opened);
  });

  test("a row that is gone leaves the plain map", () => {
    expect(ask("map", { row: "Deployment/shop/gone" })).toEqual(ask("map", {}));
  });

  test.each(scenarioNames("reports"))("fits where the real scheduler says it does: %s", (name) => {
    const { objects, version, verdicts } = loadScenario(name);
    const cluster = clusterOf(objects, { version });
    for (const { namespace, name: pod, feasibleNodes } of verdicts) {
      const map = ask("map", { row: `Pod/${namespace}/${pod}` }, cluster);
      if (map.chosen?.kind === "DaemonSet") continue;
      const fitting = byNode(map, ({ verdict }) => (verdict?.state === "fits" ? true : undefined));
      expect([map.chosen?.pod, Object.keys(fitting).sort()]).toEqual([pod, feasibleNodes]);
    }
  });
});

describe("a what-if", () => {
  test("shows which nodes lose pods for good, and where the others go", () => {
    const map = afterChanges(["lose-zone:zone-a"]);
    expect(byNode(map, ({ traffic }) => (traffic?.stuck ? traffic.casualties : undefined))).toEqual({
      "web-1": ["api"],
      "data-1": ["db"],
      "gpu-1": ["trainer"],
    });
    expect(byNode(map, ({ traffic }) => traffic?.arrived || undefined)).toEqual({ "web-2": 1 });
    expect(ask("whatIf", { changes: ["lose-zone:zone-a"] }).gist).toBe(
      "2 workloads go down, and 1 more loses replicas",
    );
  });

  test("keeps the nodes of a removed pool in sight", () => {
    const removed = byNode(afterChanges(["remove-pool:data"]), ({ condition, traffic }) =>
      condition === "removed" ? traffic?.stuck : undefined,
    );
    expect(removed).toEqual({ "data-1": 1, "data-2": 3 });
  });

  test("calls no pod lost whose Pending sibling takes its place", () => {
    const changes = ["upgrade:web=1"];
    const lost = ask("whatIf", { changes }).workloads.filter(({ before, after }) => after < before);
    expect([lost, byNode(afterChanges(changes), ({ traffic }) => traffic?.stuck || undefined)]).toEqual([[], {}]);
  });

  test("counts casualties beyond those that it lists", () => {
    const apps = Array.from({ length: 50 }, (_, index) =>
      deployment(NOW, `n/app${index}`, { on: ["a-1"], requests: {} }),
    );
    const cluster = clusterOf([sampleNode("a-1", "z", { cpu: "1", memory: "1Gi", pods: "60" }), ...apps.flat()]);
    expect(ask("whatIf", { changes: ["lose-node:a-1"] }, cluster).gist).toBe("50 workloads go down");
  });

  test.each([
    ["add-nodes:data=1", "2 workloads gain replicas"],
    ["replicas:shop/front=20", "1 workload does not get all its replicas"],
    ["replicas:shop/front=3", "1 workload gains replicas"],
    ["lose-node:data-2", "1 workload goes down"],
  ])("%s comes to: %s", (change, gist) => {
    expect(ask("whatIf", { changes: [change] }).gist).toBe(gist);
  });
});
