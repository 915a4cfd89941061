import { once } from "node:events";
import fs from "node:fs";
import type { KubeObject } from "@/lab/api";
import { Random } from "@/lab/differential/generate/random";
import { HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, ZONE_LABEL } from "@/lib/k8s/selectors";

export interface Size {
  nodes: number;
  running: number;
  /** Each belongs to a workload of its own, so no two share an evaluation. */
  pending: number;
}

export const MEDIUM: Size = { nodes: 1000, running: 30_000, pending: 500 };
/** The most that Kubernetes supports. */
export const LARGEST: Size = { nodes: 5000, running: 150_000, pending: 1000 };
export const TENTH: Size = { nodes: 500, running: 15_000, pending: 100 };

export const POOL_LABEL = "eks.amazonaws.com/nodegroup";
const TEAMS = 50;
const REPLICAS = 30;
const HASH = "5d8f7c9b6";
const CREATED = "2026-01-01T00:00:00Z";

function poolCount({ nodes }: Size): number {
  return Math.max(3, Math.round(nodes / 100));
}

/** Every third pool is reserved, and every fifth is Arm. */
function nodeAt(size: Size, index: number): KubeObject {
  const pool = index % poolCount(size);
  const name = `node-${index}`;
  const labels = {
    [HOSTNAME_LABEL]: name,
    [ZONE_LABEL]: `eu-west-1${"abc"[index % 3]}`,
    [POOL_LABEL]: `pool-${pool}`,
    [INSTANCE_TYPE_LABEL]: `m6.${pool % 4}xlarge`,
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": pool % 5 === 4 ? "arm64" : "amd64",
  };
  const room = { cpu: "15890m", memory: `${62_000_000 + 4 * (index % 7)}Ki`, pods: "110", "ephemeral-storage": "89Gi" };
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, creationTimestamp: CREATED, labels },
    spec: { taints: pool % 3 === 0 ? [{ key: "dedicated", value: `team-${pool}`, effect: "NoSchedule" }] : [] },
    status: {
      capacity: room,
      allocatable: room,
      conditions: [{ type: "Ready", status: "True" }],
      nodeInfo: { kubeletVersion: "v1.34.3" },
    },
  };
}

/** The environment gives a pod the bulk that real ones have, and that podfit has to skip. */
export function replicaOf(app: number, replica: number, requests: object, rules: object): KubeObject {
  const name = `app-${app}`;
  const env = Array.from({ length: 12 }, (_, at) => ({
    name: `SETTING_${at}`,
    value: `value-${app}-${at}-`.padEnd(53, "x"),
  }));
  const uid = `00000000-0000-4000-8000-${String(app).padStart(12, "0")}`;
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: `${name}-${HASH}-${replica}`,
      namespace: `team-${app % TEAMS}`,
      creationTimestamp: CREATED,
      labels: { app: name, tier: `tier-${app % 4}`, "pod-template-hash": HASH },
      ownerReferences: [{ apiVersion: "apps/v1", kind: "ReplicaSet", name: `${name}-${HASH}`, uid, controller: true }],
    },
    spec: {
      schedulerName: "default-scheduler",
      containers: [{ name: "main", image: `registry.example/${name}:1.0`, env, resources: { requests } }],
      ...rules,
    },
    status: { phase: "nodeName" in rules ? "Running" : "Pending" },
  };
}

function onePerNode(app: number): object {
  const term = { labelSelector: { matchLabels: { app: `app-${app}` } }, topologyKey: HOSTNAME_LABEL };
  return { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } };
}

function evenAcrossZones(matchLabels: object): object {
  const constraint = { maxSkew: 1, topologyKey: ZONE_LABEL, whenUnsatisfiable: "DoNotSchedule" };
  return { topologySpreadConstraints: [{ ...constraint, labelSelector: { matchLabels } }] };
}

export function runningPod(size: Size, index: number): KubeObject {
  const app = Math.floor(index / REPLICAS);
  return replicaOf(
    app,
    index % REPLICAS,
    { cpu: `${350 + 50 * (app % 5)}m`, memory: "1Gi" },
    {
      nodeName: `node-${index % size.nodes}`,
      tolerations: [{ key: "dedicated", operator: "Exists" }],
      ...[onePerNode(app), evenAcrossZones({ app: `app-${app}` })][app % 10],
    },
  );
}

/** Five kinds of trouble in turn: a reserved pool, no room, and no room beside each of three other rules. */
function pendingPod(size: Size, index: number): KubeObject {
  const random = new Random(index + 1);
  const app = Math.ceil(size.running / REPLICAS) + index;
  const large = { cpu: `${random.int(8000, 13_999)}m`, memory: `${random.int(1, 40)}Gi` };
  switch (index % 5) {
    case 0: {
      const reserved = 3 * random.int(0, Math.ceil(poolCount(size) / 3) - 1);
      return replicaOf(
        app,
        0,
        { cpu: `${random.int(100, 999)}m` },
        { nodeSelector: { [POOL_LABEL]: `pool-${reserved}` } },
      );
    }
    case 1:
      return replicaOf(app, 0, large, {});
    case 2:
      return replicaOf(app, 0, large, onePerNode(app));
    case 3:
      return replicaOf(app, 0, large, evenAcrossZones({ tier: `tier-${app % 4}` }));
    default: {
      const rules = { nodeSelector: { "kubernetes.io/arch": "arm64" }, ...onePerNode(app) };
      return replicaOf(app, 0, { cpu: "500m", memory: `${random.int(40, 59)}Gi` }, rules);
    }
  }
}

/** Namespaces, nodes, running pods and Pending pods, in that order. */
export function* bigCluster(size: Size): Generator<KubeObject> {
  for (let team = 0; team < TEAMS; team++)
    yield { apiVersion: "v1", kind: "Namespace", metadata: { name: `team-${team}` } };
  for (let index = 0; index < size.nodes; index++) yield nodeAt(size, index);
  for (let index = 0; index < size.running; index++) yield runningPod(size, index);
  for (let index = 0; index < size.pending; index++) yield pendingPod(size, index);
}

/** Writes the cluster as `kubectl get -o json` would print it. */
export async function writeDump(size: Size, file: string): Promise<void> {
  const out = fs.createWriteStream(file);
  let before = '{\n    "apiVersion": "v1",\n    "items": [\n';
  for (const object of bigCluster(size)) {
    if (!out.write(before + JSON.stringify(object, null, 4).replace(/^/gm, " ".repeat(8)))) await once(out, "drain");
    before = ",\n";
  }
  await once(out.end('\n    ],\n    "kind": "List"\n}\n'), "close");
}
