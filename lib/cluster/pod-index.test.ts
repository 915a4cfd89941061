import { expect, test } from "vitest";
import { Random } from "@/lab/differential/generate/random";
import { refOf } from "@/lib/k8s/kinds";
import { testPod, testSpec } from "./builders.test-support";
import { clusterOf } from "./cluster-of";

const namesIn = (cluster) =>
  [...cluster.podIndex.runningByController()]
    .map((pods) => [...pods].map(({ metadata }) => metadata.name).sort())
    .sort();

function podOf(name, { kind = "ReplicaSet", uid, phase = "Running", deletionTimestamp }) {
  const pod = testPod(name, testSpec("1", { nodeName: "unread" }));
  const ownerReferences = uid && [{ apiVersion: "v1", kind, name: uid, uid, controller: true }];
  return { ...pod, metadata: { ...pod.metadata, ownerReferences, deletionTimestamp }, status: { phase } };
}

test("running pods are grouped by controller, but for static and bare pods", () => {
  const cluster = clusterOf([
    ...["web-1", "web-2"].map((name) => podOf(name, { uid: "web" })),
    ...["etcd", "proxy"].map((name) => podOf(name, { kind: "Node", uid: "node" })),
    podOf("bare", {}),
    podOf("starting", { uid: "web", phase: "Pending" }),
    podOf("leaving", { uid: "web", deletionTimestamp: "2026-01-01T00:00:00Z" }),
  ]);
  expect(namesIn(cluster)).toEqual([["bare"], ["etcd"], ["proxy"], ["web-1", "web-2"]]);
});

test.each([1, 2, 3, 4])("the groups equal fresh ones through changes and hypotheses, seed %d", (seed) => {
  const random = new Random(seed);
  const cluster = clusterOf([]);
  function wander(depth) {
    for (let step = 0; step < 12; step++) {
      const phase = random.pick(["Running", "Running", "Pending", "Succeeded"]);
      const pod = podOf(`p${random.int(0, 20)}`, { uid: random.perhaps(0.8, ["a", "b", "c"]), phase });
      if (depth < 2 && random.chance(0.25)) cluster.suppose(() => wander(depth + 1));
      else if (random.chance(0.3)) cluster[depth > 0 ? "assumeGone" : "remove"](refOf(pod));
      else cluster[depth > 0 ? "assume" : "put"](pod);
      if (random.chance(0.2)) expect(namesIn(cluster)).toEqual(namesIn(clusterOf(cluster.objects())));
    }
  }
  for (let round = 0; round < 4; round++) wander(0);
});
