import fc from "fast-check";
import { expect, test } from "vitest";
import { holdRows, LINGER_MS, sortedRows } from "./held-rows";

test("rows keep their places when the server's order changes, and new ones join at the end", () => {
  const held = holdRows(sortedRows(["a", "b"]), ["worst", "b", "a"], 0);
  expect(held.ids).toEqual(["a", "b", "worst"]);
  expect([...held.arrived]).toEqual(["worst"]);
});

test("a row that is no longer listed lingers in place, then leaves", () => {
  const cured = holdRows(sortedRows(["a", "b"]), ["b"], 100);
  const later = holdRows(cured, ["b"], 99 + LINGER_MS);
  expect(later.ids).toEqual(["a", "b"]);
  expect([...later.leaving.keys()]).toEqual(["a"]);
  expect(holdRows(later, ["b"], 100 + LINGER_MS).ids).toEqual(["b"]);
});

test("a row that comes back while it lingers is neither leaving nor new", () => {
  const back = holdRows(holdRows(sortedRows(["a", "b"]), ["b"], 0), ["b", "a"], 1);
  expect(back).toEqual(sortedRows(["a", "b"]));
});

test("the first rows of an empty list are not out of order", () => {
  expect(holdRows(sortedRows([]), ["a"], 0)).toEqual(sortedRows(["a"]));
});

test("whatever the updates, each listed row is shown once and no two rows swap", () => {
  const update = fc.tuple(fc.shuffledSubarray([..."abcdef"]), fc.nat(LINGER_MS));
  const property = fc.property(fc.array(update), (updates) => {
    let held = sortedRows([]);
    let now = 0;
    for (const [listed, wait] of updates) {
      now += wait;
      const next = holdRows(held, listed, now);
      expect(next.ids.filter((id) => !next.leaving.has(id)).sort()).toEqual([...listed].sort());
      expect(next.ids.filter((id) => held.ids.includes(id))).toEqual(held.ids.filter((id) => next.ids.includes(id)));
      held = next;
    }
  });
  fc.assert(property, { seed: 1 });
});
