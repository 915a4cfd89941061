import { expect, test } from "vitest";
import { explainWeb, node, pod } from "./situations.test-support";

function checkAgainst(message, spec = {}) {
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }];
  return explainWeb([node("ml-a", { taint: "dedicated=ml" }), pod("web", spec, {}, { conditions })]).selfCheck;
}

const PREEMPTION =
  "no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.";

test("agrees word for word", () => {
  const check = checkAgainst(`0/1 nodes are available: 1 node(s) had untolerated taint(s). ${PREEMPTION}`);
  expect(check).toMatchObject({ agrees: true, rebuilt: check.scheduler });
});

test("agrees with an older release's wording", () => {
  const check = checkAgainst(
    "0/1 nodes are available: 1 node(s) had taint {dedicated: ml}, that the pod didn't tolerate.",
  );
  expect(check).toMatchObject({ agrees: true, text: expect.stringContaining("wording") });
});

test.each([
  ["stale", "0/3 nodes are available: 3 node(s) had untolerated taint(s).", {}],
  ["stale", "0/1 nodes are available: 1 Insufficient cpu.", {}],
  ["profile", "0/1 nodes are available: 1 node(s) lack a licence.", {}],
  ["other-scheduler", "pod group is not ready", { schedulerName: "volcano" }],
])("blames a difference on: %s", (likelyCause, message, spec) => {
  expect(checkAgainst(message, spec)).toMatchObject({ agrees: false, likelyCause, scheduler: message });
});

test("has nothing to say before the scheduler has", () => {
  expect(explainWeb([node("general-a"), pod("web")]).selfCheck).toBeUndefined();
});
