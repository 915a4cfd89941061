import { expect, test } from "vitest";
import { isKubectlText, isObjectText } from "./text-kind";

const MESSAGE = "0/3 nodes are available: 3 Insufficient cpu.";

test.each([
  ["YAML", "apiVersion: v1\nkind: List\nitems: []"],
  ["YAML with a byte order mark and CRLF", "\uFEFFapiVersion: v1\r\nkind: Pod\r\n"],
  ["JSON on one line", '{"apiVersion":"v1","kind":"Pod"}'],
  ["a pod that quotes the scheduler", `apiVersion: v1\nkind: Pod\nstatus:\n  conditions:\n  - message: '${MESSAGE}'`],
])("%s is opened as objects", (_, text) => {
  expect([isObjectText(text), isKubectlText(text)]).toEqual([true, false]);
});

test.each([
  ["a message", MESSAGE],
  ["a log line in JSON", JSON.stringify({ level: "warn", msg: MESSAGE })],
  ["kubectl describe that quotes a manifest", 'Name:  web\nAnnotations:  last-applied:\n  {"apiVersion":"v1"}'],
])("%s goes to the decoder", (_, text) => {
  expect([isObjectText(text), isKubectlText(text)]).toEqual([false, true]);
});
