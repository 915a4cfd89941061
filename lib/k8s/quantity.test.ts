import fc from "fast-check";
import { expect, test } from "vitest";
import { amountOf, formatAmount, isQuantity } from "./quantity";

test.each([
  ["cpu", "250m", 250],
  ["cpu", "1.5", 1500],
  ["cpu", ".5", 500],
  ["cpu", "100n", 1],
  ["cpu", "1e-1", 100],
  ["cpu", "+2", 2000],
  ["memory", "1.5Gi", 1_610_612_736],
  ["memory", "1G", 1_000_000_000],
  ["memory", "129e6", 129_000_000],
  ["memory", "1E3", 1000],
  ["memory", "1E", 1e18],
  ["memory", "400m", 1],
  ["nvidia.com/gpu", "2", 2],
])("%s %s is %d", (resource, quantity, amount) => {
  expect(amountOf(resource, quantity)).toBe(amount);
});

test.each(["", ".", "1GB", "1 Gi", "1K", "Mi", "1e", "0x10", "1,5"])("%j is refused", (text) => {
  expect(isQuantity(text)).toBe(false);
  expect(() => amountOf("memory", text)).toThrow("is not a quantity");
});

test("an amount is written in its shortest exact form", () => {
  expect([formatAmount("cpu", 2000), formatAmount("cpu", 1500)]).toEqual(["2", "1500m"]);
  expect([0, 1000, 3 * 2 ** 29, 2 ** 30].map((size) => formatAmount("memory", size))).toEqual([
    "0",
    "1000",
    "1536Mi",
    "1Gi",
  ]);
});

test("writing an amount and reading it back loses nothing", () => {
  const amounts = fc.tuple(fc.nat(2 ** 20), fc.nat(3)).map(([digits, power]) => digits * 1024 ** power);
  fc.assert(
    fc.property(fc.constantFrom("cpu", "memory", "pods"), amounts, (resource, amount) => {
      expect(amountOf(resource, formatAmount(resource, amount))).toBe(amount);
    }),
    { seed: 1 },
  );
});
