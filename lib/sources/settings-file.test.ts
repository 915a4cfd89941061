import { expect, test } from "vitest";
import { scratchFile } from "@/e2e/support/scratch";
import { readSchedulerConfig } from "./scheduler-config-file";

const read = (...lines) => readSchedulerConfig(scratchFile("config.json", lines.join("\n")));

const TYPE = '"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",';
const EXTENDERS = '"extenders": [{"urlPrefix": "http://extender.example"}]';

test.each([
  [1, ["// ours", "{", TYPE, EXTENDERS, "}"]],
  [2, ["{", `${TYPE} // ours`, EXTENDERS, "}"]],
  [3, ["{", TYPE, "  // ours", EXTENDERS, "}"]],
])("a // comment on line %d of a JSON file is named as the cause", (line, lines) => {
  expect(() => read(...lines)).toThrow(`line ${line}: JSON has no // comments`);
  expect(read(...lines.map((each) => each.replace("// ours", ""))).extenders).toHaveLength(1);
});

test("the slashes of a URL are no comment", () => {
  expect(() => read("{", TYPE, `${EXTENDERS},`, '"profile": []', "}")).toThrow("Did you mean profiles?");
});
