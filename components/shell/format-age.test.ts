import { expect, test } from "vitest";
import { formatAge } from "./format-age";

test.each([
  [-5, "0 s"],
  [119, "119 s"],
  [120, "2 min"],
  [28 * 3600, "28 h"],
  [9.9 * 86_400, "9 d"],
])("%i seconds read as %s", (seconds, text) => {
  expect(formatAge(seconds * 1000)).toBe(text);
});
