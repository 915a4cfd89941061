import { expect, test } from "vitest";
import { closest } from "./likeness";

test.each([
  ["SSD", ["ssd", "hdd"], "ssd"],
  ["sdd", ["ssd", "hdd"], "ssd"],
  ["high_memory", ["high-memory"], "high-memory"],
  ["prodcution", ["production", "staging"], "production"],
])("%s is a typo among %j", (written, candidates, meant) => {
  expect(closest(written, candidates)?.text).toBe(meant);
});

test.each([
  ["eu-west-1c", ["eu-west-1a"]],
  ["us-east-1", ["us-west-1"]],
  ["m6.large", ["m5.large"]],
  ["m5.xlarge", ["m5.large"]],
  ["team-a", ["team-b"]],
  ["arm64", ["amd64"]],
  ["gpu", ["cpu"]],
  ["hdd", ["ssd"]],
  ["bat", ["bar", "baz"]],
])("%s is no typo for %j", (written, candidates) => {
  expect(closest(written, candidates)).toBeUndefined();
});
