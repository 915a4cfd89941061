import { expect, test } from "vitest";
import { demoObjects } from "./cluster";

const now = new Date("2026-03-01T12:00:00Z");
const objects = demoObjects(now);

test("the same moment gives the same cluster", () => {
  expect(demoObjects(now)).toEqual(objects);
});

test("every object has a UID of its own, and every owner exists", () => {
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  expect(uids.size).toBe(objects.length);
  const owners = objects.flatMap(({ metadata }) => metadata.ownerReferences ?? []);
  expect(owners.filter(({ uid }) => !uids.has(uid))).toEqual([]);
});
