import { expect, test } from "vitest";
import { generateCluster } from "./cluster";

test("a seed always gives the same cluster, and the next seed another", () => {
  expect(generateCluster(5, "1.34.3")).toEqual(generateCluster(5, "1.34.3"));
  expect(generateCluster(6, "1.34.3")).not.toEqual(generateCluster(5, "1.34.3"));
});

test("devices are made only for a release that serves them", () => {
  const hasDevices = (version) => generateCluster(5, version).some(({ kind }) => kind === "ResourceSlice");
  expect(["1.33.4", "1.34.3"].map(hasDevices)).toEqual([false, true]);
});
