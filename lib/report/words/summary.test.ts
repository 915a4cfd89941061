import { describe, expect, test } from "vitest";
import {
  asking,
  disk,
  event,
  explainWeb,
  GENERAL,
  HOST,
  mounting,
  node,
  object,
  ownedBy,
  POOL,
  pod,
  workload,
  ZONE,
} from "../situations.test-support";

const web = (spec, metadata, status) => pod("web", spec, metadata, status);
const hog = (nodeName, cpu = "3950m", metadata = {}) =>
  pod(`hog-${nodeName}`, { nodeName, ...asking({ cpu }) }, metadata);
const FULL = [...GENERAL, hog("general-a"), hog("general-b")];
const ML = node("ml-a", { taint: "dedicated=ml" });
const term = (app, topologyKey = HOST) => ({ topologyKey, labelSelector: { matchLabels: { app } } });
const near = (...terms) => ({ affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: terms } } });
const apart = (...terms) => ({
  affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: terms } },
});
const spread = (topologyKey, more) => ({
  topologySpreadConstraints: [{ ...term("web", topologyKey), maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", ...more }],
});
const app = (name, namespace = "default") => ({ namespace, labels: { app: name } });
const onMl = (toleration) => ({ nodeSelector: { [POOL]: "ml" }, tolerations: [toleration] });
const waiting = (reason, message) => ({
  phase: "Pending",
  containerStatuses: [{ name: "main", state: { waiting: { reason, message } } }],
});
const unschedulable = (message) => ({
  conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }],
});
const refusing = (message) => [
  ...GENERAL,
  workload("StatefulSet", "web", {}),
  event("StatefulSet", "web", "FailedCreate", `create Pod web-0 in StatefulSet web failed error: ${message}`),
];
const limitRange = (item) =>
  object("v1", "LimitRange", "sizes", { spec: { limits: [{ type: "Container", ...item }] } });
const storageClass = (name, more) =>
  object("storage.k8s.io/v1", "StorageClass", name, { provisioner: "disk.example.com", ...more });

// Each row: the situation, its objects, the cause, who must act, and what the summary must hold.
const SITUATIONS = {
  "near misses": [
    [
      "a misspelt key",
      [node("general-a", { labels: { disktype: "ssd" } }), web({ nodeSelector: { disktpye: "ssd" } })],
      "near-miss",
      "workload",
      ["disktpye=ssd", "disktype=ssd"],
    ],
    [
      "another cloud's pool label",
      [...GENERAL, web({ nodeSelector: { agentpool: "general" } })],
      "near-miss",
      "workload",
      [`${POOL}=general`],
    ],
    [
      "x86_64 for amd64",
      [...GENERAL, web({ nodeSelector: { "kubernetes.io/arch": "x86_64" } })],
      "near-miss",
      "workload",
      ["arch=amd64"],
    ],
    [
      "a retired zone key",
      [...GENERAL, web({ nodeSelector: { "failure-domain.beta.kubernetes.io/zone": "eu-1a" } })],
      "near-miss",
      "workload",
      ["retired", ZONE],
    ],
    [
      "a toleration's effect",
      [...GENERAL, ML, web(onMl({ key: "dedicated", value: "ml", effect: "NoExecute" }))],
      "near-miss",
      "workload",
      ["ml:NoExecute", "ml:NoSchedule"],
    ],
    [
      "a toleration without its value",
      [...GENERAL, ML, web(onMl({ key: "dedicated" }))],
      "near-miss",
      "workload",
      ["dedicated=ml"],
    ],
    [
      "a toleration's value",
      [...GENERAL, ML, web(onMl({ key: "dedicated", value: "training" }))],
      "near-miss",
      "workload",
      ["dedicated=training", "dedicated=ml"],
    ],
    [
      "a typo and the taint behind it",
      [...GENERAL, ML, web({ nodeSelector: { [POOL]: "ML" } })],
      "near-miss",
      "workload",
      ["=ML", "dedicated=ml"],
    ],
    ["Gi for Mi", [...GENERAL, web(asking({ memory: "512Gi" }))], "near-miss", "workload", ["512Gi", "512Mi"]],
    [
      "a resource's name",
      [node("gpu-a", { allocatable: { "nvidia.com/gpu": "1" } }), web(asking({ "nvidia.com/gpus": "1" }))],
      "near-miss",
      "workload",
      ["nvidia.com/gpus`", "nvidia.com/gpu`"],
    ],
    ["a topology key", [...GENERAL, web(spread("zone"), app("web"))], "near-miss", "workload", [ZONE]],
    [
      "a partner in another namespace",
      [...GENERAL, pod("db", { nodeName: "general-a" }, app("db", "data")), web(near(term("db")))],
      "near-miss",
      "workload",
      ["`default`", "`data`"],
    ],
    [
      "a partner's label",
      [...GENERAL, pod("db", { nodeName: "general-a" }, app("redis")), web(near(term("Redis")))],
      "near-miss",
      "workload",
      ["app=Redis", "app=redis"],
    ],
    [
      "a claim's name",
      [...GENERAL, ...disk("uploads", ZONE, "eu-1a"), web(mounting("upload"))],
      "near-miss",
      "workload",
      ["`upload`", "`uploads`"],
    ],
  ],
  selection: [
    [
      "another architecture",
      [...GENERAL, web({ nodeSelector: { "kubernetes.io/arch": "arm64" } })],
      "label-nowhere",
      "workload",
      ["arm64", "amd64"],
    ],
    [
      "a zone without nodes",
      [node("general-a"), web({ nodeSelector: { [ZONE]: "eu-1c" } })],
      "label-nowhere",
      "workload",
      ["eu-1c", "eu-1a"],
    ],
    [
      "a replaced node",
      [...GENERAL, web({ nodeSelector: { [HOST]: "general-c" } })],
      "node-gone",
      "workload",
      ["general-c", "replaced"],
    ],
    [
      "selectors at odds",
      [...GENERAL, ML, web({ nodeSelector: { [POOL]: "ml", [ZONE]: "eu-1b" } })],
      "labels-conflict",
      "workload",
      ["=ml", "eu-1b"],
    ],
    [
      "a RuntimeClass's selector",
      [
        ...GENERAL,
        object("node.k8s.io/v1", "RuntimeClass", "gvisor", { scheduling: { nodeSelector: { sandbox: "gvisor" } } }),
        web({ runtimeClassName: "gvisor", nodeSelector: { sandbox: "gvisor" } }),
      ],
      "label-nowhere",
      "platform",
      ["RuntimeClass `gvisor`"],
    ],
    [
      "another team's toleration",
      [node("data-a", { taint: "dedicated=data" }), ML, web({ tolerations: [{ key: "dedicated", value: "web" }] })],
      "untolerated",
      "workload",
      ["Every pool", "dedicated=data", "dedicated=ml"],
    ],
    [
      "only a control plane",
      [node("cp-a", { taint: "node-role.kubernetes.io/control-plane" }), web()],
      "untolerated",
      "workload",
      ["no worker node", "you must remove that taint"],
    ],
    ["no nodes", [web()], "no-nodes", "platform", ["no nodes"]],
  ],
  nodes: [
    [
      "one cordoned and one full",
      [node("general-a", { cordoned: true }), node("general-b"), hog("general-b"), ML, web()],
      "cordoned",
      "platform",
      ["general-a", "cordoned", "general-b", "50m"],
    ],
    [
      "disk pressure",
      [node("general-a", { taint: "node.kubernetes.io/disk-pressure" }), web()],
      "nodes-unwell",
      "platform",
      ["disk-pressure"],
    ],
    [
      "a startup taint whose agent is kept out",
      [node("general-a", { taint: "node.cilium.io/agent-not-ready" }), workload("DaemonSet", "cilium", {}), web()],
      "nodes-unwell",
      "platform",
      ["not initialised", "default/cilium"],
    ],
  ],
  room: [
    [
      "full, beside another team's empty pool",
      [...FULL, ML, web()],
      "full",
      "platform",
      ["100m cpu", "50m", "`general`"],
    ],
    [
      "full in two pools",
      [...FULL, node("spare-a"), hog("spare-a"), web()],
      "full",
      "platform",
      ["`general`", "`spare`"],
    ],
    [
      "fragmented",
      [...GENERAL, hog("general-a", "2"), hog("general-b", "2"), web(asking({ cpu: "3" }))],
      "full",
      "platform",
      ["fragmented"],
    ],
    [
      "held by a terminating pod",
      [
        ...GENERAL,
        hog("general-a", "3910m"),
        hog("general-b", "4", { deletionTimestamp: "2026-01-01T00:00:00Z" }),
        web(),
      ],
      "full",
      "nobody",
      ["terminating", "hog-general-b"],
    ],
    [
      "an init container",
      [...GENERAL, web({ initContainers: [{ name: "migrate", resources: { requests: { cpu: "6" } } }] })],
      "too-big",
      "workload",
      ["init container `migrate`"],
    ],
    [
      "a sidecar and overhead",
      [
        ...GENERAL,
        web({
          ...asking({ cpu: "3" }),
          initContainers: [{ name: "proxy", restartPolicy: "Always", resources: { requests: { cpu: "1" } } }],
          runtimeClassName: "kata",
          overhead: { cpu: "250m" },
        }),
      ],
      "too-big",
      "workload",
      ["4250m", "sidecar `proxy`", "`kata`"],
    ],
    [
      "a LimitRange's default",
      [
        ...GENERAL,
        limitRange({ defaultRequest: { cpu: "8" } }),
        web(asking({ cpu: "8" }), {
          annotations: { "kubernetes.io/limit-ranger": "LimitRanger plugin set: cpu request for container main" },
        }),
      ],
      "too-big",
      "workload",
      ["LimitRange `sizes`"],
    ],
    [
      "64 cores, which is no typo",
      [...GENERAL, web(asking({ cpu: "64" }))],
      "too-big",
      "platform",
      ["64 cpu", "60 short"],
    ],
    [
      "pod slots",
      [node("general-a", { allocatable: { pods: "1" } }), hog("general-a", "1m"), web()],
      "pod-slots",
      "platform",
      ["1 pod"],
    ],
    [
      "huge pages",
      [...GENERAL, web(asking({ "hugepages-2Mi": "64Mi" }))],
      "not-advertised",
      "platform",
      ["hugepages-2Mi"],
    ],
    [
      "the autoscaler's own word",
      [
        ...FULL,
        web(),
        event("Pod", "web", "NotTriggerScaleUp", "pod didn't trigger scale-up: 1 max node group size reached"),
      ],
      "full",
      "platform",
      ["max node group size"],
    ],
    [
      "every blocker of its pool",
      [...GENERAL, ML, hog("ml-a"), web({ nodeSelector: { [POOL]: "ml" } })],
      "untolerated",
      "workload",
      ["dedicated=ml", "100m cpu"],
    ],
  ],
  "other pods": [
    [
      "a partner that is Pending",
      [...GENERAL, pod("db", asking({ cpu: "9" }), app("db")), web(near(term("db")))],
      "no-partner",
      "workload",
      ["default/db"],
    ],
    [
      "a partner on a reserved node",
      [...GENERAL, ML, pod("db", { nodeName: "ml-a" }, app("db")), web(near(term("db")))],
      "partner-out-of-reach",
      "workload",
      ["ml-a", "dedicated=ml"],
    ],
    [
      "a partner on a full node",
      [...GENERAL, hog("general-a", "4", app("db")), web(near(term("db")))],
      "partner-out-of-reach",
      "platform",
      ["general-a", "cpu"],
    ],
    [
      "another team's anti-affinity",
      [
        node("general-a"),
        pod(
          "vault",
          { nodeName: "general-a", ...apart({ ...term("web"), namespaceSelector: {} }) },
          app("vault", "secrets"),
        ),
        web({}, app("web")),
      ],
      "repelled",
      "other",
      ["secrets/vault"],
    ],
    [
      "the namespaceSelector defect",
      [
        node("general-a"),
        object("v1", "Namespace", "test", { metadata: { name: "test", labels: { tier: "test" } } }),
        pod("twin", { nodeName: "general-a" }, app("web", "test")),
        web(
          apart({
            ...term("web"),
            namespaceSelector: { matchExpressions: [{ key: "tier", operator: "NotIn", values: ["test"] }] },
          }),
        ),
      ],
      "anti-affinity",
      "workload",
      ["1.34", "namespaceSelector"],
    ],
    [
      "spread into a full zone",
      [...GENERAL, hog("general-b"), pod("twin", { nodeName: "general-a" }, app("web")), web(spread(ZONE), app("web"))],
      "spread",
      "platform",
      ["eu-1b", "cpu"],
    ],
    [
      "too few domains",
      [
        node("general-a"),
        pod("twin", { nodeName: "general-a" }, app("web")),
        web(spread(ZONE, { minDomains: 2 }), app("web")),
      ],
      "spread",
      "workload",
      ["minDomains: 2"],
    ],
    [
      "a spread key on no node",
      [...GENERAL, web(spread("rack"), app("web"))],
      "topology-key-missing",
      "workload",
      ["`rack`"],
    ],
    [
      "a rollout without room",
      [
        node("general-a"),
        workload("Deployment", "web", asking({ cpu: "3" })),
        hog("general-a", "3", ownedBy("ReplicaSet", "web-old", { "pod-template-hash": "old" })),
        object("apps/v1", "ReplicaSet", "web-old", {
          ...workload("ReplicaSet", "web-old", {}),
          metadata: { name: "web-old", ...ownedBy("Deployment", "web") },
        }),
        object("apps/v1", "ReplicaSet", "web-new", {
          ...workload("ReplicaSet", "web-new", {}),
          metadata: { name: "web-new", ...ownedBy("Deployment", "web") },
        }),
        web(asking({ cpu: "3" }), ownedBy("ReplicaSet", "web-new", { "pod-template-hash": "new" })),
      ],
      "rollout-deadlock",
      "workload",
      ["3 cpu", "maxUnavailable"],
    ],
    [
      "a StatefulSet that was already corrected",
      [
        ...GENERAL,
        workload("StatefulSet", "web", {}, {}, { updateRevision: "new" }),
        web(asking({ cpu: "9" }), ownedBy("StatefulSet", "web", { "controller-revision-hash": "old" })),
      ],
      "outdated-pod",
      "workload",
      ["delete this pod"],
    ],
  ],
  volumes: [
    [
      "a local volume on a vanished node",
      [...GENERAL, ...disk("data", HOST, "general-c"), web(mounting("data"))],
      "volume-stranded",
      "platform",
      ["`data`", "general-c", "no longer"],
    ],
    [
      "a local volume on a cordoned node",
      [
        node("general-a", { cordoned: true }),
        node("general-b"),
        ...disk("data", HOST, "general-a"),
        web(mounting("data")),
      ],
      "cordoned",
      "platform",
      ["`data`", "general-a"],
    ],
    [
      "a local volume on a reserved node",
      [...GENERAL, ML, ...disk("data", HOST, "ml-a"), web(mounting("data"))],
      "untolerated",
      "workload",
      ["`data`", "dedicated=ml"],
    ],
    [
      "a full zone in a pool of its own",
      [node("one-a"), node("two-b"), hog("two-b"), ...disk("data", ZONE, "eu-1b"), web(mounting("data"))],
      "full",
      "platform",
      ["`data`", "eu-1b", "`two`"],
    ],
    [
      "a selector against the volume",
      [...GENERAL, ...disk("data", ZONE, "eu-1b"), web({ ...mounting("data"), nodeSelector: { [ZONE]: "eu-1a" } })],
      "volume-stranded",
      "workload",
      ["eu-1b", "selector"],
    ],
    [
      "volumes in two zones",
      [...GENERAL, ...disk("data", ZONE, "eu-1a"), ...disk("logs", ZONE, "eu-1b"), web(mounting("data", "logs"))],
      "volumes-apart",
      "workload",
      ["`data`", "`logs`"],
    ],
    [
      "a misspelt class",
      [
        ...GENERAL,
        storageClass("standard"),
        object("v1", "PersistentVolumeClaim", "data", { spec: { storageClassName: "standart" } }),
        web(mounting("data")),
      ],
      "claim-unbound",
      "workload",
      ["standart", "`standard` does"],
    ],
    [
      "a failing provisioner",
      [
        ...GENERAL,
        storageClass("late", { volumeBindingMode: "WaitForFirstConsumer" }),
        object("v1", "PersistentVolumeClaim", "data", { spec: { storageClassName: "late" } }),
        event("PersistentVolumeClaim", "data", "ProvisioningFailed", "access denied"),
        web(mounting("data")),
      ],
      "awaiting-volume",
      "platform",
      ["access denied", "disk.example.com"],
    ],
  ],
  "pods that are not tried": [
    [
      "a gate",
      [...GENERAL, web({ schedulingGates: [{ name: "example.com/quota" }] })],
      "gated",
      "platform",
      ["example.com/quota"],
    ],
    [
      "a misspelt scheduler",
      [...GENERAL, web({ schedulerName: "default-schedular" })],
      "other-scheduler",
      "workload",
      ["`default-scheduler`"],
    ],
    [
      "a scheduler at work",
      [
        ...GENERAL,
        pod("other", { schedulerName: "volcano", nodeName: "general-a" }),
        web({ schedulerName: "volcano" }),
      ],
      "other-scheduler",
      "workload",
      ["whose own rules"],
    ],
    ["a new pod", [...GENERAL, web()], "fits", "nobody", ["just created"]],
    [
      "a scheduler that disagrees",
      [...GENERAL, web({}, {}, unschedulable("0/2 nodes are available: 2 node(s) lack a licence."))],
      "scheduler-disagrees",
      "platform",
      ["lack a licence"],
    ],
  ],
  "pods that were never created": [
    [
      "a quota that is used up",
      [
        ...GENERAL,
        object("v1", "ResourceQuota", "budget", { spec: { hard: { "requests.cpu": "50m" } } }),
        workload("Deployment", "web", {}),
      ],
      "refused",
      "platform",
      ["`budget`", "50m", "100m"],
    ],
    [
      "a missing PriorityClass",
      [
        ...GENERAL,
        object("scheduling.k8s.io/v1", "PriorityClass", "high-priority", { value: 1 }),
        workload("Deployment", "web", { priorityClassName: "high-prority" }),
      ],
      "refused",
      "workload",
      ["high-prority", "`high-priority`"],
    ],
    [
      "a LimitRange",
      [...GENERAL, limitRange({ min: { cpu: "200m" } }), workload("Deployment", "web", {})],
      "refused",
      "workload",
      ["sizes", "200m", "100m"],
    ],
    [
      "a missing ServiceAccount",
      refusing(
        'pods "web-0" is forbidden: error looking up service account default/app: serviceaccount "app" not found',
      ),
      "create-failed",
      "workload",
      ["ServiceAccount `app`"],
    ],
    [
      "Pod Security",
      refusing('pods "web-0" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true'),
      "create-failed",
      "workload",
      ["restricted:latest", "runAsNonRoot"],
    ],
    [
      "a webhook that is down",
      refusing('Internal error occurred: failed calling webhook "inject.example.com": connection refused'),
      "create-failed",
      "platform",
      ["inject.example.com"],
    ],
    [
      "a DaemonSet that matches no node",
      [...GENERAL, workload("DaemonSet", "web", { nodeSelector: { role: "edge" } })],
      "label-nowhere",
      "workload",
      ["matches no node", "role=edge"],
    ],
    [
      "pods that a kubelet rejects",
      [
        ...GENERAL,
        workload("ReplicaSet", "web", { nodeName: "general-a" }),
        pod("web", { nodeName: "general-a" }, ownedBy("ReplicaSet", "web"), { phase: "Failed", reason: "OutOfcpu" }),
      ],
      "kubelet-rejected",
      "workload",
      ["OutOfcpu", "general-a"],
    ],
    ["no reason at all", [...GENERAL, workload("Deployment", "web", {})], "no-pods", "workload", ["lacks pods"]],
  ],
  "pods that are bound": [
    [
      "a pod that is only starting",
      [...GENERAL, web({ nodeName: "general-a" }, {}, waiting("ContainerCreating"))],
      "not-starting",
      "nobody",
      ["ContainerCreating"],
    ],
    [
      "a missing node",
      [...GENERAL, web({ nodeName: "general-c" }, {}, { phase: "Pending" })],
      "node-gone",
      "workload",
      ["general-c", "nodeName"],
    ],
    [
      "a missing image",
      [...GENERAL, web({ nodeName: "general-a" }, {}, waiting("ErrImagePull", "not found"))],
      "not-starting",
      "workload",
      ["Scheduling is done", "ErrImagePull"],
    ],
    [
      "no addresses left",
      [
        ...GENERAL,
        web({ nodeName: "general-a" }, {}, waiting("ContainerCreating")),
        event("Pod", "web", "FailedCreatePodSandBox", "failed to assign an IP address"),
      ],
      "not-starting",
      "platform",
      ["assign an IP"],
    ],
    [
      "500m of memory",
      [
        ...GENERAL,
        web(
          { nodeName: "general-a", containers: [{ name: "main", resources: { limits: { memory: "500m" } } }] },
          {},
          waiting("ContainerCreating"),
        ),
      ],
      "near-miss",
      "workload",
      ["Container", "scheduling is done", "500m", "500Mi"],
    ],
  ],
};

describe.each(Object.entries(SITUATIONS))("%s", (_, rows) => {
  test.each(rows)("%s", (_, objects, cause, actor, words) => {
    const entry = explainWeb(objects);

    expect({ cause: entry?.cause, actor: entry?.actor.replace("-team", "") }).toEqual({ cause, actor });
    for (const word of words) expect(entry.summary).toContain(word);
  });
});

test("another pool's taint stays out of the summary", () => {
  expect(explainWeb([...FULL, ML, web()]).summary).not.toContain("dedicated");
});

test("a node that is full is no cause while others of the pool have room", () => {
  const objects = [ML, node("ml-b", { taint: "dedicated=ml" }), hog("ml-a"), web({ nodeSelector: { [POOL]: "ml" } })];
  expect(explainWeb(objects).summary).not.toContain("cpu");
});
