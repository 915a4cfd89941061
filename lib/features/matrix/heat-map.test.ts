import { describe, expect, test } from "vitest";
import { namespace } from "@/lib/k8s/builders/objects";
import { daemonSet, deployment, statefulSet } from "@/lib/k8s/builders/workloads";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { parseChange } from "@/lib/simulate/changes/changes";
import { demoObjects } from "@/lib/sources/demo/cluster";
import { confinedTo, nodesOf } from "@/lib/sources/demo/pools";
import { ask, contextOf, now, rowOf, withPools } from "./asking.test-support";
import { describeCell } from "./cell-words";
import { nameParts, shortened, withoutPrefix } from "./name-parts";
import { formatRowId, parseRowId } from "./row-id";

const demo = contextOf(demoObjects(now));
const BY_NODE = { groupBy: "kubernetes.io/hostname" };
const lost = { pod: { nodeSelector: { team: "none" } }, pending: 1 };
const huge = { requests: { cpu: "500" } };

describe("groups", () => {
  test("roll a release up, counting the workloads that the view hides", () => {
    const { groups } = ask(demo, "matrixListing", { fold: "release" });
    const named = (title) => groups.find((group) => group.title === title);
    expect(named("argocd")).toMatchObject({
      rollUp: { running: 0, total: 7 },
      cause: { title: "No toleration for pool `tools`" },
    });
    expect(named("loki")).toMatchObject({ ids: [expect.any(String)], rollUp: { running: 4, total: 5 } });
  });

  test("tell a cause that 71 rows share once, and leave the odd one out", () => {
    const many = Array.from({ length: 71 }, (_, index) => deployment(now, `a/web-${index}`, lost));
    const { ids, groups } = ask(withPools(...many, deployment(now, "a/big", { ...huge, pending: 3 })), "matrixListing");
    expect(groups).toMatchObject([{ by: "cause", pods: 71, ids: ids.slice(0, 71) }]);
    expect(ids.slice(71)).toEqual(["Deployment/a/big"]);
  });

  test.each(["auto", "release", "namespace", "cause"])(
    "by %s keep every row, each beside the rest of its group",
    (fold) => {
      const { ids, groups } = ask(demo, "matrixListing", { view: "all", fold });
      expect(ids.toSorted()).toEqual(ask(demo, "matrixListing", { view: "all", fold: "none" }).ids.toSorted());
      expect(groups.length).toBeGreaterThan(1);
      for (const group of groups)
        expect(ids.slice(ids.indexOf(group.ids[0])).slice(0, group.ids.length)).toEqual(group.ids);
    },
  );
});

test("a row is closed everywhere only if it has no intended pool, whichever columns are in sight", () => {
  const { tolerations: _, ...untolerating } = confinedTo("payments");
  const context = withPools(
    deployment(now, "a/meant", { pod: untolerating, pending: 1 }),
    deployment(now, "a/lost", { ...lost, pod: { ...lost.pod, tolerations: [{ operator: "Exists" }] } }),
  );
  const rows = ["Deployment/a/meant", "Deployment/a/lost"];
  expect(ask(context, "matrixRows", { rows, columns: ["general"] }).rows).toMatchObject([
    { isClosedEverywhere: false, cells: [["general", { state: "never" }]] },
    { isClosedEverywhere: true, cells: [["general", { state: "never" }]] },
  ]);
});

test("whether a row is closed everywhere does not depend on the column in sight", () => {
  const context = withPools(
    deployment(now, "a/huge", { ...huge, pending: 1 }),
    deployment(now, "a/lost", { ...lost, pod: { ...lost.pod, tolerations: [{ operator: "Exists" }] } }),
  );
  const rows = ["Deployment/a/huge", "Deployment/a/lost"];
  for (const { id } of ask(context, "matrixLayout").columns) {
    expect(ask(context, "matrixRows", { rows, columns: [id] }).rows).toMatchObject([
      { state: "blocked", isClosedEverywhere: false },
      { state: "blocked", isClosedEverywhere: true },
    ]);
  }
});

describe("the search", () => {
  const teams = ["team-a", "team-b", "my-team-b"];
  const context = withPools(...teams.flatMap((team) => [namespace(team), statefulSet(now, `${team}/redis`, lost)]));

  test.each([
    ["team-b/redis-0", ["team-b"]],
    ["team-b/redis", ["team-b"]],
    ["team-a redis-0", ["team-a"]],
    ["pod/redis-0", ["my-team-b", "team-a", "team-b"]],
    ["statefulset.apps/redis", ["my-team-b", "team-a", "team-b"]],
    ["team-c/redis-0", []],
  ])("for %s finds %j", (search, namespaces) => {
    expect(ask(context, "matrixListing", { search }).ids.map((id) => parseRowId(id).namespace)).toEqual(namespaces);
  });
});

describe("a running workload", () => {
  test("fits, node by node, wherever one of its replicas runs", () => {
    const { cells, caveat } = rowOf(demo, "StatefulSet/monitoring/loki-write", BY_NODE);
    const homes = Object.values(cells).filter(({ running }) => running > 0);
    expect(homes.map(({ state }) => state)).toEqual(["fits", "fits"]);
    expect(caveat).toMatchObject({ type: "immovable", title: "2 replicas cannot move (volume)" });
  });

  test("has no caveat when each replica has another node", () => {
    const context = withPools(deployment(now, "a/web", { on: nodesOf("general", 0, 1) }));
    expect(rowOf(context, "Deployment/a/web")).toMatchObject({ running: 2, wanted: 2, caveat: undefined });
  });
});

describe("a DaemonSet", () => {
  test("that is blocked everywhere waits in every pool", () => {
    const context = withPools(
      daemonSet(now, "a/agent", { ...huge, pendingOn: [...nodesOf("general", 0, 1), ...nodesOf("memory")] }),
    );
    const { general, memory, gpu } = rowOf(context, "DaemonSet/a/agent").cells;
    expect([general, memory, gpu].map(({ state, waiting }) => [state, waiting])).toEqual([
      ["never", 2],
      ["never", 3],
      ["never", undefined],
    ]);
  });

  test("that lacks tolerations says how many nodes it is on", () => {
    const context = withPools(daemonSet(now, "a/agent", { on: [...nodesOf("general"), ...nodesOf("memory")] }));
    expect(rowOf(context, "DaemonSet/a/agent").caveat).toMatchObject({ type: "partial", title: "On 12 of 27 nodes" });
  });

  test("misses no node that its own selector leaves out", () => {
    const context = withPools(daemonSet(now, "a/agent", { pod: confinedTo("gpu"), on: nodesOf("gpu") }));
    expect(rowOf(context, "DaemonSet/a/agent").caveat).toBeUndefined();
  });
});

describe("a cell", () => {
  test("calls a cordoned node cordoned, and not full", () => {
    const context = withPools(deployment(now, "a/web", { pending: 1 }));
    const cordoned = context.cluster.nodes.find(({ object }) => object.spec?.unschedulable);
    const { cells } = rowOf(context, "Deployment/a/web", BY_NODE);
    expect(describeCell(cells[cordoned.labels[BY_NODE.groupBy]])).toMatch(/^Cordoned/);
  });

  test("claims no intent for a pod that names no pool", () => {
    const cells = Object.values(
      rowOf(withPools(deployment(now, "a/big", { ...huge, pending: 1 })), "Deployment/a/big").cells,
    );
    expect(cells.filter(({ meant }) => meant)).toEqual([]);
    expect(cells.filter(({ isGuess }) => isGuess)).toHaveLength(1);
  });
});

test("a column's header has its taints, and counts its GPUs", () => {
  const context = withPools(deployment(now, "a/train", { requests: { "nvidia.com/gpu": "2" }, on: nodesOf("gpu", 0) }));
  const [general, gpu] = ask(context, "poolUsage", { columns: ["general", "gpu"] });
  expect(general).toMatchObject({ taints: [], outOfService: 1, loads: { gpus: { allocatable: 0 } } });
  expect(gpu).toMatchObject({
    taints: [{ text: "nvidia.com/gpu=present:NoSchedule", short: "gpu", nodes: 3 }],
    loads: { gpus: { requested: 2 } },
  });
});

test("names lose what they share before what tells them apart", () => {
  const names = [
    "kube-prometheus-stack-operator",
    "kube-prometheus-stack-grafana",
    "kube-prometheus-stack-kube-state-metrics",
  ];
  const partsOf = nameParts(names);
  expect(names.map((name) => shortened(partsOf(name), 22))).toEqual([
    "kube-promethe…operator",
    "kube-prometheu…grafana",
    "kub…kube-state-metrics",
  ]);
});

test.each(["a/b", "50%", "a%2Fb"])("the name %s survives in a row's id", (name) => {
  expect(parseRowId(formatRowId({ kind: "Pod", namespace: name, name }))).toMatchObject({
    namespace: name,
    name,
    pod: undefined,
  });
});

test("a release's name is left off its rows, unless nothing would remain", () => {
  const names = ["argo-cd-repo-server", "argo-cd-redis", "argo-cd-", "redis"];
  const partsOf = nameParts(names);
  const shown = names.map((name) => shortened(withoutPrefix(partsOf(name), "argo-cd-"), 80));
  expect(shown).toEqual(["repo-server", "redis", "argo-cd-", "redis"]);
});

test("rows that are equally bad are in the order that people count", () => {
  const { ids } = ask(withPools(...[10, 9].map((index) => deployment(now, `a/web-${index}`, lost))), "matrixListing");
  expect(ids).toEqual(["Deployment/a/web-9", "Deployment/a/web-10"]);
});

test("after a zone's loss its casualties come first, and its nodes are no room", () => {
  demo.cluster.suppose((cluster) => {
    const { moves } = applyChanges(cluster, [parseChange("lose-zone:eu-west-1a")]);
    const casualties = moves.filter(({ left, node }) => left && !node).map(({ pod }) => pod);
    const { ids } = ask({ ...demo, casualties }, "matrixListing", { whatIf: ["lose-zone:eu-west-1a"] });
    const place = (name) => ids.findIndex((id) => id.endsWith(`/${name}`));
    for (const name of ["prometheus", "kafka"])
      expect(ids.slice(0, place("argocd-server"))).toContain(ids[place(name)]);
    const [{ loads }] = ask(demo, "poolUsage", { columns: ["memory"] });
    expect(loads.memory.requested / loads.memory.allocatable).toBeGreaterThan(0.9);
  });
});
