import { recordOf } from "@/lib/base/json-tree";
import { withValue } from "@/lib/fix/plan/fields";
import { settingPath } from "@/lib/fix/plan/settings";
import { applyMergePatch } from "@/lib/k8s/patch";
import { TOPICS } from "@/lib/scheduler/topics";
import { attempt, choice, POD } from "../controls";
import { confinedTo, running } from "../goals";
import type { Lesson } from "../lesson";
import { copied, manifestFile, pool, workload } from "../scenery";

const FILE = "extension-settings.yaml";
const LINUX = { "kubernetes.io/os": "linux" };
const DEFAULTS = { nodeSelector: LINUX, tolerations: [{ key: "CriticalAddonsOnly", operator: "Exists" }] };
const CONTROLLERS = ["source-controller", "helm-controller"];
const MOST_ITEMS = 20;

const SETTINGS = `# az k8s-extension update --configuration-settings
# Each key is a dotted path into the chart's values.
# What is under "common" reaches every controller.
helm-controller.enabled: "true"
`;

function valuesOf(settings: unknown): unknown {
  return Object.entries(recordOf(settings)).reduce((values: unknown, [key, value]) => {
    const path = settingPath(key).map((step) => (typeof step === "number" ? Math.min(step, MOST_ITEMS) : step));
    return withValue(values, path, value);
  }, {});
}

const linuxPool = (name: string, zones: string[], taints?: string[]): object[] =>
  pool(name, zones, { labels: { ...LINUX, "kubernetes.azure.com/agentpool": name }, taints });

export const aksFlux: Lesson = {
  slug: "aks-flux",
  title: "Flux on the wrong pool",
  blurb: "Nothing is Pending, and Azure owns the Helm release.",
  teaching: [
    "Flux was installed as an AKS extension. It belongs on the `system` pool and tolerates that pool's taint, yet it runs among the applications.",
    "Azure installs the chart and holds its settings. It never learns of a `helm upgrade` or a `kubectl edit`.",
  ],
  docsUrl: TOPICS.selectors.docsUrl,
  chain: [
    { kind: "Pod" },
    { kind: "Deployment" },
    { kind: "Helm release", name: "flux" },
    { kind: "AKS extension", name: "flux" },
  ],
  objects: [
    ...linuxPool("apps", ["a"]),
    ...linuxPool("batch", ["a"]),
    ...linuxPool("system", ["a", "b"], ["CriticalAddonsOnly=true:NoSchedule"]),
  ],
  labels: ["kubernetes.azure.com/agentpool"],
  files: [
    {
      name: FILE,
      text: SETTINGS,
      decode: valuesOf,
      ignored: [
        { under: [], why: "The chart places its pods by `common.nodeSelector` and `common.tolerations` alone." },
      ],
    },
    manifestFile(
      "deployment.yaml",
      workload("source-controller", { pod: DEFAULTS }),
      "Azure installs the extension again from its own settings, which undoes this.",
    ),
  ],
  render(read) {
    const pod = applyMergePatch(DEFAULTS, copied(read, FILE, ["common"], Object.keys(DEFAULTS)));
    return CONTROLLERS.map((name) => workload(name, { pod }));
  },
  controls: [
    choice(
      "Tolerate it again",
      FILE,
      [["common.tolerations[0].key"], ["common.tolerations[0].operator"]],
      [["No"], ["Try it", "CriticalAddonsOnly", "Exists"]],
    ),
    attempt("Edit the Deployment", {
      file: "deployment.yaml",
      path: [...POD, "nodeSelector", "pool"],
      value: "system",
    }),
    attempt("Use Azure's label", {
      file: FILE,
      path: ["common.nodeSelector.kubernetes.azure.com/agentpool"],
      value: "system",
    }),
  ],
  challenge: "Move both controllers to `system`, in a way that Azure will keep.",
  goals: [running("Both controllers run", 2), confinedTo("They can run only on `system`", [{ pool: "system" }])],
  tolerable: ["CriticalAddonsOnly"],
  hint: "They are permitted already, and need a pin. A setting looks like `common.nodeSelector.LABEL: VALUE`, and a dot inside the label is written `\\.`.",
  solution: [{ file: FILE, path: ["common.nodeSelector.pool"], value: "system" }],
  moral:
    "A selector, set at the extension. Azure's own label works too, with its dots escaped: `common.nodeSelector.kubernetes\\.azure\\.com/agentpool`.",
};
