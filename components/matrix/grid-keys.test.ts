import { expect, test } from "vitest";
import { moveCursor } from "./grid-keys";

const press = (key, [row, column], ctrlKey = false) => {
  const to = moveCursor({ row, column }, { key, ctrlKey, metaKey: false }, { rows: 20, columns: 4, page: 6 });
  return to && [to.row, to.column];
};

test.each([
  ["ArrowUp", [0, 2], [-1, 2]],
  ["ArrowUp", [-1, 2], [-1, 2]],
  ["ArrowLeft", [3, 0], [3, -1]],
  ["ArrowRight", [3, 3], [3, 3]],
  ["ArrowDown", [19, 1], [19, 1]],
  ["PageDown", [16, 1], [19, 1]],
  ["PageUp", [3, 1], [0, 1]],
  ["Home", [3, 2], [3, -1]],
  ["End", [3, 2], [3, 3]],
  ["Tab", [3, 2], undefined],
])("%s from %j goes to %j", (key, from, to) => {
  expect(press(key, from)).toEqual(to);
});

test("with Control, Home and End go to the corners", () => {
  expect(press("Home", [3, 2], true)).toEqual([0, -1]);
  expect(press("End", [3, 2], true)).toEqual([19, 3]);
});
