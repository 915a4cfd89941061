import { expect, it } from "vitest";
import * as z from "zod";
import { fillCluster } from "@/lib/cluster/cluster-of";
import { subjectOf } from "@/lib/cluster/ownership";
import { defineQuery } from "@/lib/features/query";
import { object } from "@/lib/k8s/builders/objects";
import { Session } from "./session";

const ownedBy = (kind, name) => ({
  ownerReferences: [{ apiVersion: "example.test/v1", kind, name, uid: name, controller: true }],
});
const custom = (kind, name, meta = {}) => ({
  apiVersion: "example.test/v1",
  kind,
  metadata: { name, namespace: "shop", uid: name, ...meta },
  spec: {},
});
const pod = object("v1", "Pod", "shop/web", { spec: { containers: [{ name: "app" }] } }, ownedBy("Shard", "one"));
const node = object("v1", "Node", "a", { spec: {}, status: { allocatable: { cpu: "1", pods: "9" } } });

/** A source that holds its custom owners back until they are asked for, as a live one does. */
async function sessionWithOwners() {
  const unread = [custom("Shard", "one", ownedBy("Store", "main")), custom("Store", "main")];
  const session = new Session({
    status: () => ({ type: "live", name: "test", state: "ready", warnings: [] }),
    start: async (cluster) => fillCluster(cluster, [pod, node]),
    fetch: async (wanted) => {
      const found = unread.filter(({ metadata }) => wanted.some(({ name }) => name === metadata.name));
      return found.map((owner) => session.cluster.put(owner)).includes(true);
    },
    stop() {},
  });
  await session.load();
  return session;
}

it("reads owner after owner before it answers", async () => {
  const query = defineQuery({
    params: z.object({}),
    follows: ({ cluster }) => cluster.list("Pod").map((each) => subjectOf(cluster, each)),
    answer: ({ cluster }) => cluster.get("Store.example.test", "main", "shop")?.kind,
  });
  expect(await (await sessionWithOwners()).ask(query, {})).toBe("Store");
});

it("answers under what-if changes, which leave no trace", async () => {
  const session = await sessionWithOwners();
  const isCordoned = defineQuery({
    params: z.object({ node: z.string() }),
    answer: ({ cluster }, params) => cluster.get("Node", params.node).spec?.unschedulable === true,
  });
  expect(await session.ask(isCordoned, { node: "a", whatIf: ["cordon:a"] })).toBe(true);
  expect(await session.ask(isCordoned, { node: "a" })).toBe(false);
  await expect(session.ask(isCordoned, { node: 1 })).rejects.toThrow(/not valid.*node/s);
});
