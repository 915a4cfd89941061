import fc from "fast-check";
import { expect, test } from "vitest";
import { highlight } from "./highlight";

test.each([
  ["yaml", '- a.io/b: "x # y" # why\n  url: http://h#f', ["key a.io/b", 'string "x # y"', "comment # why", "key url"]],
  ["shell", "kubectl get my-pod -p '{ -x }' # why", ["key -p", "string '{ -x }'", "comment # why"]],
  ["json", '{"a": "b: c"}', ['key "a"', 'string "b: c"']],
  ["diff", "  - kept\n- old\n+ new", ["deleted - old", "inserted + new"]],
  ["text", "a: b", []],
])("marks the parts of %s", (language, code, marked) => {
  expect(highlight(code, language).flatMap(({ kind, text }) => (kind ? `${kind} ${text}` : []))).toEqual(marked);
});

test("never changes the code", () => {
  const code = fc.string({ unit: fc.constantFrom(..."ab :#'\"\\\n-+") });
  const property = fc.property(code, fc.constantFrom("yaml", "shell", "json", "diff"), (text, language) => {
    expect(highlight(text, language).reduce((all, token) => all + token.text, "")).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});
