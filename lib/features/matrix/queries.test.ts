import { describe, expect, test } from "vitest";
import { ownedBy, pod } from "@/lib/k8s/builders/objects";
import { daemonSet, deployment, statefulSet } from "@/lib/k8s/builders/workloads";
import { refOf } from "@/lib/k8s/kinds";
import { slim } from "@/lib/k8s/readers/slim";
import { demoObjects } from "@/lib/sources/demo/cluster";
import { confinedTo, nodesOf, poolObjects, ZONE_LABEL } from "@/lib/sources/demo/pools";
import { ask, contextOf, now, rowOf, withPools } from "./asking.test-support";
import { findColumn } from "./columns";
import { findRow } from "./rows";

const demo = contextOf(demoObjects(now));
const HUGE = { requests: { cpu: "500" } };

describe("the listing", () => {
  test("keeps the four states apart, worst first", () => {
    const states = ask(demo, "matrixListing", { view: "all", fold: "none" }).ids.map((id) => rowOf(demo, id).state);
    const four = ["blocked", "not-created", "not-starting", "misplaced"];
    expect([...new Set(states)].filter((state) => four.includes(state))).toEqual(four);
    expect(rowOf(demo, "Deployment/staging/preview").state).toBe("not-created");
    expect(rowOf(demo, "Deployment/media/pdf-renderer").state).toBe("not-starting");
    expect(rowOf(demo, "Job/shop/schema-migration").state).toBe("waiting");
  });

  test("has a misplaced workload in its own view, and not among the Pending", () => {
    expect(ask(demo, "matrixListing", { view: "misplaced" }).ids).toContain("Deployment/payments/ledger");
    expect(rowOf(demo, "Deployment/payments/ledger")).toMatchObject({ state: "misplaced", causes: [] });
    expect(findRow(demo.cluster, "Deployment/payments/ledger").subjects).toHaveLength(2);
    expect(ask(demo, "matrixListing").ids).not.toContain("Deployment/payments/ledger");
  });

  test("gives one row to a StatefulSet or DaemonSet, and one line to a shared cause", () => {
    const lost = { pod: { nodeSelector: { team: "none" } }, pending: 40 };
    const context = withPools(
      statefulSet(now, "a/db", lost),
      deployment(now, "a/web", { ...lost, pending: 2 }),
      daemonSet(now, "a/agent", { ...HUGE, pendingOn: nodesOf("general", 0, 1, 2) }),
    );
    const { ids, causes } = ask(context, "matrixListing");
    expect(ids).toEqual(["StatefulSet/a/db", "Deployment/a/web", "DaemonSet/a/agent"]);
    expect(causes).toMatchObject([{ pods: 42, workloads: 2, first: { row: "StatefulSet/a/db" } }, { pods: 3 }]);
  });

  test.each([
    [{ namespace: "research" }, ["Deployment/research/notebook"]],
    [{ search: "ML  embed" }, ["Deployment/ml/embedder"]],
    [{ search: "search/indexer-2" }, ["StatefulSet/search/indexer"]],
    [{ state: "not-created", namespace: "staging" }, ["Deployment/staging/preview"]],
    [{ pool: "gpu", namespace: "ml" }, ["Deployment/ml/embedder", "Job/ml/fine-tune"]],
    [{ search: "no such thing" }, []],
  ])("narrows to %j", (filter, ids) => {
    expect(ask(demo, "matrixListing", filter).ids).toEqual(ids);
  });

  test("lists for each cause as many rows as it counts", () => {
    for (const { key, workloads } of ask(demo, "matrixListing").causes) {
      expect(ask(demo, "matrixListing", { cause: key }).ids).toHaveLength(workloads);
    }
  });

  test("narrows the rows to -n", () => {
    const { namespaces } = ask({ ...demo, namespace: "shop" }, "matrixListing", { view: "all" });
    expect(namespaces).toEqual(["shop"]);
  });

  test("follows a change that is not to the workload's own pods", () => {
    const context = withPools(deployment(now, "a/web", { pod: { nodeSelector: { team: "a" } }, pending: 1 }));
    expect(ask(context, "matrixListing").states).toEqual([{ state: "blocked", workloads: 1 }]);
    const { object } = context.cluster.node(nodesOf("general", 0)[0]);
    context.cluster.put({
      ...object,
      metadata: { ...object.metadata, labels: { ...object.metadata.labels, team: "a" } },
    });
    expect(ask(context, "matrixListing")).toMatchObject({ states: [{ state: "waiting" }], nextPass: undefined });
  });

  test("catches up in passes when there are too many rows to judge at once", () => {
    const lost = { pod: { nodeSelector: { team: "a" } }, pending: 1 };
    const context = withPools(...Array.from({ length: 250 }, (_, index) => deployment(now, `a/web-${index}`, lost)));
    expect(ask(context, "matrixListing")).toMatchObject({ states: [{ workloads: 250 }], nextPass: undefined });
    context.cluster.put(slim({ ...poolObjects(now)[3], metadata: { name: "new", labels: { team: "a" } } }));
    expect(ask(context, "matrixListing").nextPass).toBe(1);
    const later = ask(context, "matrixListing", { pass: 1 });
    expect(later).toMatchObject({ states: [{ state: "waiting", workloads: 250 }], nextPass: undefined });
  });

  test("does not keep the Pending rows waiting for the running ones, and says how many are left", () => {
    const stray = { pod: { tolerations: confinedTo("payments").tolerations }, requests: {}, on: nodesOf("general", 0) };
    const context = withPools(...Array.from({ length: 250 }, (_, index) => deployment(now, `a/web-${index}`, stray)));
    expect(ask(context, "matrixListing")).toMatchObject({ totals: { misplaced: 200 }, unjudged: 50 });
    expect(ask(context, "matrixListing", { pass: 1 })).toMatchObject({ totals: { misplaced: 250 }, unjudged: 0 });
  });

  test("keeps what it found under a what-if out of the real answer", () => {
    const context = withPools(deployment(now, "a/web", { pending: 1 }));
    context.cluster.suppose(() => {
      for (const { object } of context.cluster.nodes) context.cluster.assumeGone(refOf(object));
      expect(ask(context, "matrixListing", { whatIf: ["no nodes"] }).states[0].state).not.toBe("waiting");
    });
    expect(ask(context, "matrixListing").states).toEqual([{ state: "waiting", workloads: 1 }]);
  });
});

describe("a row", () => {
  test("marks the pool that was meant, and tells never from full from scale-up", () => {
    expect(rowOf(demo, "Deployment/ml/embedder").cells.gpu).toMatchObject({ state: "never", meant: true });
    const { memory } = rowOf(demo, "Deployment/analytics/query-worker").cells;
    expect(memory).toMatchObject({ state: "full", meant: true, running: 2 });
    expect(rowOf(demo, "Job/analytics/nightly-export").cells.batch).toMatchObject({ state: "scale-up", total: 0 });
  });

  test("says once what holds on every node", () => {
    expect(rowOf(demo, "Deployment/research/notebook").everywhere).toHaveLength(1);
  });

  test("shows where a running workload is, and where else it could go", () => {
    const context = withPools(deployment(now, "a/web", { on: nodesOf("general", 0, 0, 1) }));
    const { state, cells } = rowOf(context, "Deployment/a/web");
    expect(state).toBe("running");
    expect(cells.general).toMatchObject({ state: "fits", fit: 8, total: 9, running: 3 });
    expect(cells.memory).toMatchObject({ state: "fits", running: 0 });
  });

  test("does not hold a running DaemonSet to the node of one of its pods", () => {
    const context = withPools(daemonSet(now, "a/agent", { on: [...nodesOf("general", 0, 1), ...nodesOf("memory")] }));
    const { cells } = rowOf(context, "DaemonSet/a/agent");
    expect(cells.memory).toMatchObject({ state: "fits", fit: 3, running: 3 });
    expect(cells.gpu.reasons).toHaveLength(1);
  });

  test("is never green when the pods on the nodes were not read", () => {
    const context = withPools(deployment(now, "a/web", { pod: confinedTo("memory"), pending: 1 }));
    context.cluster.setCoverage("Pod", { cause: "forbidden", namespaces: ["a"] });
    expect(rowOf(context, "Deployment/a/web")).toMatchObject({
      state: "unknown",
      cells: { memory: { state: "unknown" } },
    });
    expect(ask(context, "matrixLayout").sawEverything).toBe(false);
    expect(ask(context, "poolUsage").flatMap(({ loads }) => loads ?? [])).toEqual([]);
  });

  test("counts the pods that run on nodes which were not read", () => {
    const context = contextOf(deployment(now, "a/web", { on: ["unseen-1", "unseen-2"] }));
    expect(rowOf(context, "Deployment/a/web")).toMatchObject({ state: "running", running: 2 });
  });

  test("is reported gone once its workload is", () => {
    const answer = ask(demo, "matrixRows", { rows: ["Deployment/no/such", "nonsense"], columns: [] });
    expect(answer).toEqual({ rows: [], gone: ["Deployment/no/such", "nonsense"] });
  });
});

describe("ids", () => {
  test("survive the pod being replaced", () => {
    const context = withPools(deployment(now, "a/web", { ...HUGE, pending: 1 }));
    const old = findRow(context.cluster, "Deployment/a/web").subject.pod;
    context.cluster.remove(refOf(old));
    context.cluster.put({ ...old, metadata: { ...old.metadata, name: "web-next" } });
    for (const id of ["Deployment/a/web", `Deployment/a/web/${old.metadata.name}`]) {
      expect(findRow(context.cluster, id).subject.pod.metadata.name).toBe("web-next");
    }
  });

  test("name the Deployment even when only its pods were read", () => {
    const pods = deployment(now, "a/web", { ...HUGE, pending: 2 }).filter(({ kind }) => kind === "Pod");
    expect(ask(withPools(pods), "matrixListing").ids).toEqual(["Deployment/a/web"]);
  });

  test("reach each of a workload's causes, and any pod by its own name", () => {
    const set = statefulSet(now, "a/db", { ...HUGE, pending: 2 });
    const spec = { containers: [{ name: "db" }], nodeSelector: { team: "none" } };
    const context = withPools(set, pod(now, "a/db-2", { spec, age: 1, meta: { ownerReferences: ownedBy(set[0]) } }));
    const { causes } = rowOf(context, "StatefulSet/a/db");
    expect(causes.map(({ target }) => findRow(context.cluster, target).subjects.length)).toEqual([2, 1]);
    expect(findRow(context.cluster, "Pod/a/db-1").subject.pod.metadata.name).toBe("db-1");
  });
});

describe("columns", () => {
  test("end with the pools that can grow but have no node", () => {
    expect(ask(demo, "matrixLayout").columns.at(-1)).toEqual({ id: "batch", name: "batch", nodes: 0, canGrow: true });
  });

  test("regroup by any label, keeping the nodes that lack it", () => {
    const context = withPools();
    const { columns } = ask(context, "matrixLayout", { groupBy: "disktype" });
    expect(columns.map(({ id, nodes }) => [id, nodes])).toEqual([
      ["ssd", 3],
      ["(no label)", context.cluster.nodes.length - 3],
    ]);
    expect(findColumn(context.cluster, "eu-west-1c", ZONE_LABEL).nodes).toHaveLength(5);
    expect(findColumn(context.cluster, "gpu", ZONE_LABEL).pool.name).toBe("gpu");
  });
});
