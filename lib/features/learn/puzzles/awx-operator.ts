import { recordOf } from "@/lib/base/json-tree";
import { toleration } from "@/lib/k8s/builders/objects";
import { attempt, POD } from "../controls";
import { confinedTo, running } from "../goals";
import type { Lesson } from "../lesson";
import { pool, workload } from "../scenery";

const FILE = "values.yaml";
const SERVICES = { pool: "clusterservices" };
const OPERATOR_POD = ["operator-controller", ...POD];
const tolerations = [toleration("clusterservices", "true")];

const VALUES = `# Becomes the AWX resource.
AWX:
  enabled: true
  spec:
    tolerations: |
      - key: clusterservices
        operator: Exists

# Merged into the operator's Deployment,
# so it has a Deployment's shape.
operator-controller: {}
`;

export const awxOperator: Lesson = {
  slug: "awx-operator",
  title: "The operator that never started",
  blurb: "AWX has its toleration. Why is nothing running?",
  teaching: [
    "Every node of this cluster is tainted. Someone installed AWX with its Helm chart, gave it a toleration, and waited. No AWX pod ever appeared.",
    "The only pod is the operator's, and it is Pending. An operator's settings for what it manages are not its own.",
  ],
  docsUrl: "https://kubernetes.io/docs/concepts/extend-kubernetes/operator/",
  chain: [
    { kind: "Pod" },
    { kind: "Deployment", name: "awx-operator" },
    { kind: "Helm release", name: "awx-operator" },
  ],
  objects: [
    ...pool("clusterservices", ["a", "b"], { taints: ["clusterservices=true:NoSchedule"] }),
    ...pool("xl", ["a", "b"], { taints: ["xl=true:NoSchedule"] }),
  ],
  files: [
    {
      name: FILE,
      text: VALUES,
      ignored: [
        { under: ["AWX"], why: "That is for AWX's own pods, and only a running operator reads it." },
        { under: ["operator-controller"], why: "A Deployment keeps its pods' fields under `spec.template.spec`." },
        { under: [], why: "The chart has no such value, and Helm does not warn." },
      ],
    },
  ],
  render: (read) => [workload("awx-operator", { pod: recordOf(read(FILE, ...OPERATOR_POD)) })],
  controls: [
    attempt("Tolerate at the top", { file: FILE, path: ["tolerations"], value: tolerations }),
    attempt("Select in AWX.spec", {
      file: FILE,
      path: ["AWX", "spec", "node_selector"],
      value: "pool: clusterservices\n",
    }),
  ],
  challenge: "Get the operator onto `clusterservices` through the chart's values.",
  goals: [running("The operator runs", 1), confinedTo("It can run only on `clusterservices`", [SERVICES])],
  tolerable: ["clusterservices"],
  hint: 'Replace `{}` with `spec`, `template`, `spec`, one inside the other, and put `tolerations` there. A value of `"true"` needs its quotes.',
  solution: [{ file: FILE, path: OPERATOR_POD, value: { tolerations, nodeSelector: SERVICES } }],
  moral:
    "`operator-controller.spec.template.spec` is the way to the operator's own pod, from chart 3.0.0 on. Fix the operator first: nothing reads `AWX.spec` until it runs.",
};
