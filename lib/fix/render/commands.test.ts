import { expect, test } from "vitest";
import { kubectl } from "../plan/steps";
import { commandOf } from "./commands";

const WEB = { kind: "Deployment", namespace: "apps", name: "web" };

test("every tool is told the context and the kubeconfig, in its own words", () => {
  const actions = [
    kubectl("rollout status", WEB),
    { type: "call", tool: "helm", verb: "rollback", objects: [WEB], args: [] },
  ];
  expect(commandOf(actions, { context: "a b", kubeconfig: "/my $HOME" }).split(" &&\n")).toEqual([
    "kubectl rollout status --kubeconfig '/my $HOME' --context 'a b' deployment web -n apps",
    "helm rollback --kubeconfig '/my $HOME' --kube-context 'a b' web -n apps",
  ]);
});

test("calls inside pipes and substitutions name the context too", () => {
  const actions = [
    { type: "recreate", object: WEB, patch: {} },
    { type: "try", action: { type: "await-generation", object: WEB, generation: "present" } },
    { type: "values-text", object: WEB, field: ["spec", "values"], fields: [] },
  ];
  expect(commandOf(actions, { context: "prod" })).not.toMatch(/kubectl \w+ (?!--context prod)/);
});
