import type { JsonObject } from "@/lib/base/json-tree";
import { recordOf } from "@/lib/base/json-tree";
import { toleration } from "@/lib/k8s/builders/objects";
import { applyMergePatch } from "@/lib/k8s/patch";
import { attempt, POD } from "../controls";
import { confinedTo, running } from "../goals";
import type { Lesson } from "../lesson";
import { asList, manifestFile, pool, workload } from "../scenery";

const POLICY = "policy.yaml";
const RESOURCE = "configconnector.yaml";
const CONTROLLER = "controller.yaml";
const TAINT = "components.gke.io/gke-managed-components";
const SYSTEM = { pool: "system" };
const RULE = ["spec", "rules", 0];
const NAMESPACES = [...RULE, "match", "any", 0, "resources", "namespaces"];
const PATCH = [...RULE, "mutate", "patchStrategicMerge", "spec"];
const tolerations = [toleration(TAINT)];

const POLICY_TEXT = `# Kyverno changes matching pods as they are created.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: place-pods
spec:
  rules:
    - name: place
      match:
        any:
          - resources:
              kinds: [Pod]
              namespaces: [shop]
      mutate:
        patchStrategicMerge:
          spec: {}
`;

const connector = {
  apiVersion: "core.cnrm.cloud.google.com/v1beta1",
  kind: "ConfigConnector",
  metadata: { name: "configconnector.core.cnrm.cloud.google.com" },
  spec: { mode: "cluster" },
};

function matches(pattern: unknown, namespace: string): boolean {
  const text = String(pattern);
  return text.endsWith("*") ? namespace.startsWith(text.slice(0, -1)) : namespace === text;
}

export const configConnector: Lesson = {
  slug: "config-connector",
  title: "No field for it",
  blurb: "Sometimes the owner has nowhere to write the fix.",
  teaching: [
    "Config Connector's operator runs on `system`. The pods that it makes in the namespace `cnrm-system` do not, because it passes none of its own placement on.",
    "As of 1.155.0, none of its resources has a field for that. When no owner will carry a fix, an admission policy can still change each pod on its way in.",
  ],
  docsUrl: "https://kubernetes.io/docs/reference/access-authn-authz/admission-controllers/",
  chain: [{ kind: "Pod" }, { kind: "StatefulSet", name: "cnrm-controller" }, { kind: "ConfigConnector" }],
  objects: [...pool("default", ["a", "b"]), ...pool("system", ["a", "b"], { taints: [`${TAINT}=true:NoSchedule`] })],
  files: [
    manifestFile(
      RESOURCE,
      connector,
      "A ConfigConnector has no field that places pods, and the API server drops or refuses an unknown one.",
    ),
    manifestFile(
      CONTROLLER,
      workload("cnrm-controller", { kind: "StatefulSet" }),
      "That is an unsupported stopgap: it is lost when the operator makes the workload anew.",
    ),
    {
      name: POLICY,
      text: POLICY_TEXT,
      ignored: [
        { under: [], why: "This puzzle plays only the first rule's `namespaces` and the `spec` of its patch." },
      ],
    },
  ],
  render(read) {
    const [namespaces, patch] = [asList(read(POLICY, ...NAMESPACES)), recordOf(read(POLICY, ...PATCH))];
    const admitted = (namespace: string): JsonObject =>
      namespaces.length === 0 || namespaces.some((pattern) => matches(pattern, namespace))
        ? applyMergePatch({}, patch)
        : {};
    return [
      workload("cnrm-controller", { kind: "StatefulSet", pod: admitted("cnrm-system") }),
      workload("cnrm-webhook", { pod: admitted("cnrm-system") }),
      workload("shop", { replicas: 2, pod: admitted("shop") }),
    ];
  },
  controls: [
    attempt("Tolerate in ConfigConnector", { file: RESOURCE, path: ["spec", "tolerations"], value: tolerations }),
    attempt("Patch the StatefulSet", { file: CONTROLLER, path: [...POD, "nodeSelector"], value: SYSTEM }),
  ],
  challenge: "Move the `cnrm-system` pods to `system` for good, and leave `shop` where it is.",
  goals: [
    running("Both Config Connector pods run", 2, "cnrm"),
    confinedTo("They can run only on `system`", [SYSTEM], "cnrm"),
    confinedTo("`shop` stays on `default`", [{ pool: "default" }], "shop"),
  ],
  tolerable: [TAINT],
  hint: "In `policy.yaml`, aim the rule at the right namespace. Then permit and pin in the patch's `spec`, as you would in a pod's.",
  solution: [
    { file: POLICY, path: NAMESPACES, value: ["cnrm-system"] },
    { file: POLICY, path: PATCH, value: { nodeSelector: SYSTEM, tolerations } },
  ],
  moral:
    "The policy changes pods, which the operator does not manage, so nothing undoes it. It applies only to new ones: on a real cluster, restart the workloads once.",
};
