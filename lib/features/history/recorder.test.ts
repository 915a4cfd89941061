import { expect, it } from "vitest";
import { clusterOf } from "@/lib/cluster/cluster-of";
import { slim } from "@/lib/k8s/readers/slim";
import { recordNight } from "@/lib/sources/demo/night";
import { Store } from "@/lib/sources/history/store";
import { Recorder } from "./recorder";
import { historyReport } from "./report";
import { parseTime, timeOf } from "./times";

const START = Date.parse("2026-01-31T03:00:00Z");
const taint = (key) => ({ key, effect: "NoSchedule" });

const node = (name, { spec = {}, labels = {} } = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, labels: { pool: name, ...labels } },
  spec,
  status: { allocatable: { cpu: "2", memory: "4Gi", pods: "10" } },
});

/** A cluster of node `a`, with a clock that the test moves. */
function recording() {
  const cluster = clusterOf([node("a")], { poolLabel: "pool" });
  const store = new Store({}, "", "test");
  let time = START;
  const recorder = new Recorder(cluster, store, time);
  cluster.observe((change) => recorder.note(change, time));
  const pass = (seconds) => {
    recorder.look(time);
    time += seconds * 1000;
    recorder.look(time);
    Array.from(recorder.judge(time));
    recorder.save();
  };
  const put = (raw) => {
    cluster.put(slim(raw, expect.unreachable));
    pass(60);
  };
  const pod = (nodeName?, cpu = "1") => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "web", namespace: "shop", uid: "1", creationTimestamp: timeOf(time) },
    spec: { nodeName, containers: [{ name: "web", resources: { requests: { cpu } } }] },
    status: nodeName
      ? { phase: "Running" }
      : {
          phase: "Pending",
          conditions: [
            { type: "PodScheduled", status: "False", reason: "Unschedulable", message: "0/1 nodes are available" },
          ],
        },
  });
  pass(0);
  const skip = (seconds) => {
    recorder.interrupt();
    time += seconds * 1000;
  };
  return { cluster, put, pass, pod, skip, report: () => historyReport(store, {}, new Date(time)) };
}

it("names the change that matters, not the latest, nor one that was taken back", () => {
  const { put, pod, report } = recording();
  put(node("a", { spec: { unschedulable: true } }));
  put(node("a"));
  put(node("a", { spec: { taints: [taint("upgrade")] } }));
  put(node("a", { spec: { taints: [taint("upgrade")] }, labels: { rack: "7" } }));
  put(pod());
  const [{ explanation, changes }] = report().episodes;
  expect(explanation).toBe("It fitted until 03:02 UTC, when node `a` of pool `a` got the taint `upgrade:NoSchedule`.");
  expect(changes).toHaveLength(1);
});

it("names the neighbour that freed the room, also if it took that room just before", () => {
  const { cluster, put, pass, pod, report } = recording();
  const waiting = () => ({ ...pod(), metadata: { ...pod().metadata, creationTimestamp: timeOf(START + 60_000) } });
  put({ ...pod("a", "2"), metadata: { name: "batch", namespace: "shop", uid: "2" } });
  put(waiting());
  cluster.remove({ kind: "Pod", namespace: "shop", name: "batch" });
  put({ ...pod("a"), metadata: waiting().metadata });
  pass(1);
  expect(report().episodes[0].ending).toBe("It started after Pod `shop/batch` freed room on `a`.");
});

it("names both changes when undoing either alone would not help", () => {
  const { put, pod, report } = recording();
  put(node("a", { spec: { taints: [taint("first")] } }));
  put(node("a", { spec: { taints: [taint("first"), taint("second")] } }));
  put(pod());
  expect(report().episodes[0].changes.map(({ summary }) => /`(\w+):/.exec(summary)[1])).toEqual(["first", "second"]);
});

it("says so when no change explains a wait", () => {
  const { put, pod, report } = recording();
  put(node("a", { spec: { taints: [taint("upgrade")] } }));
  put(pod(undefined, "64"));
  expect(report().episodes).toMatchObject([{ explanation: "No recorded change explains it.", changes: [] }]);
});

it("records a change of cause, and what ended the wait", () => {
  const { put, pod, report } = recording();
  put(node("a", { spec: { taints: [taint("upgrade")] } }));
  put(pod());
  put(node("a", { spec: { unschedulable: true } }));
  put(node("b"));
  put(pod("b"));
  const [{ phases, end, ending }] = report().episodes;
  expect(phases.map(({ cause }) => cause)).toEqual(["untolerated", "cordoned"]);
  expect([end, ending]).toEqual(["2026-01-31T03:04:00Z", "It started after node `b` of pool `b` joined the cluster."]);
});

it.each([0, 1])("names the edit that ended a wait, with %d looks between the old pod and the new", (looks) => {
  const { cluster, put, pass, pod, report } = recording();
  const deployment = (cpu) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", namespace: "shop" },
    spec: { replicas: 1, selector: {}, template: { spec: pod(undefined, cpu).spec } },
  });
  const replica = (uid, ...placement) => {
    const ownerReferences = [{ apiVersion: "apps/v1", kind: "Deployment", name: "web", controller: true }];
    return { ...pod(...placement), metadata: { ...pod().metadata, uid, ownerReferences } };
  };
  cluster.put(slim(deployment("3"), expect.unreachable));
  put(replica("old", undefined, "3"));
  cluster.put(slim(deployment("1"), expect.unreachable));
  cluster.remove({ kind: "Pod", namespace: "shop", name: "web" });
  if (looks > 0) pass(1);
  put(replica("new", "a"));
  const [{ phases, ending }] = report().episodes;
  expect(ending).toContain("`resources` changed");
  expect(phases.map(({ cause }) => cause)).toEqual(["too-big"]);
});

it("only counts a wait of under ten seconds", () => {
  const { cluster, put, pass, pod, report } = recording();
  cluster.put(slim(pod(), expect.unreachable));
  pass(9);
  put(pod("a"));
  expect(report()).toMatchObject({ episodes: [], briefWaits: 1 });
});

it("gives a lost connection as a gap, and does not make up how a wait ended in it", () => {
  const { put, pod, skip, report } = recording();
  put(pod(undefined, "64"));
  skip(600);
  put(pod("a"));
  expect(report()).toMatchObject({
    gaps: [{ start: "2026-01-31T03:01:00Z", end: "2026-01-31T03:11:00Z" }],
    episodes: [{ end: "2026-01-31T03:01:00Z", ending: "It ended while podfit was not watching." }],
  });
});

it("finds the causes of the demo's night", () => {
  const store = new Store({}, "", "demo");
  recordNight(store, new Date(START));
  const causeOf = (workload) => historyReport(store, { workload }, new Date(START)).episodes[0].explanation;
  expect(causeOf("shop/orders")).toMatch(/got the taint `upgrade=tonight:NoSchedule`, by `kubectl-taint`/);
  expect(causeOf("monitoring/prometheus")).toMatch(/was cordoned/);
  expect(causeOf("ci/runner")).toMatch(/of pool `spot`.* left the cluster/);
});

it.each([
  ["02:30", "2026-01-31T02:30:00Z"],
  ["23:00", "2026-01-30T23:00:00Z"],
  ["90m", "2026-01-31T01:30:00Z"],
  ["2026-01-30 12:00", "2026-01-30T12:00:00Z"],
  ["2026-01-30T12:00:00+02:00", "2026-01-30T10:00:00Z"],
])("reads the time %s", (text, time) => expect(parseTime(text, START)).toBe(time));

it("refuses what is no time", () => expect(() => parseTime("yesterday", START)).toThrow(/is not a time/));
