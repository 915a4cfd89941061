import { kindKey } from "../kinds";
import type { CustomResource } from "../types/meta";

/** The objects that say how a pool grows. A cluster may serve another version of each than the one named. */
export const NODE_GROUP_KINDS = [
  { apiVersion: "karpenter.sh/v1", kind: "NodePool", plural: "nodepools" },
  { apiVersion: "karpenter.sh/v1alpha5", kind: "Provisioner", plural: "provisioners" },
  { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "MachineDeployment", plural: "machinedeployments" },
  { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "MachineSet", plural: "machinesets" },
  { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "MachinePool", plural: "machinepools" },
  { apiVersion: "machine.openshift.io/v1beta1", kind: "MachineSet", plural: "machinesets" },
  { apiVersion: "machine.openshift.io/v1beta1", kind: "Machine", plural: "machines" },
] as const;

/** The annotations that give a group's bounds and its nodes' size, and tie a node to its group. */
export const NODE_GROUP_ANNOTATION =
  /^(capacity\.cluster-autoscaler\.kubernetes\.io\/|cluster\.provisioning\.cattle\.io\/autoscaler-|(cluster\.x-k8s\.io|machine\.openshift\.io)\/(cluster-api-autoscaler-node-group-m..-size|cluster-name|owner-name|machine|vCPU|memoryMb|GPU|maxPods)$)/;

/** `text` also takes a number, as YAML gives for `cpu: 8`. `*` stands for every key. */
type Fields = "text" | "number" | [Fields] | { [key: string]: Fields };

const TEXTS: Fields = { "*": "text" };
const TAINTS: Fields = [{ key: "text", value: "text", effect: "text" }];
const REQUIREMENTS: Fields = [{ key: "text", operator: "text", values: ["text"] }];

// Provider and bootstrap settings are left out: they may hold credentials.
const KEPT: Fields = {
  spec: {
    replicas: "number",
    clusterName: "text",
    limits: { "*": "text", resources: TEXTS },
    labels: TEXTS,
    taints: TAINTS,
    requirements: REQUIREMENTS,
    template: {
      metadata: { labels: TEXTS },
      spec: { metadata: { labels: TEXTS }, taints: TAINTS, requirements: REQUIREMENTS, failureDomain: "text" },
    },
  },
  status: {
    readyReplicas: "number",
    resources: TEXTS,
    conditions: [{ type: "text", status: "text", reason: "text", message: "text" }],
  },
};

function keep(value: unknown, fields: Fields | undefined): unknown {
  if (fields === undefined || value === null) return undefined;
  if (fields === "number") return typeof value === "number" ? value : undefined;
  if (fields === "text") return typeof value === "object" ? undefined : value?.toString();
  if (typeof value !== "object" || Array.isArray(value) !== Array.isArray(fields)) return undefined;
  if (Array.isArray(fields)) return Object.values(value).flatMap((item) => keep(item, fields[0]) ?? []);
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    keep(item, Object.hasOwn(fields, key) ? fields[key] : fields["*"]),
  ]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

export function isNodeGroup(object: { apiVersion: string; kind: string }): boolean {
  return NODE_GROUP_KINDS.some((kind) => kindKey(kind) === kindKey(object));
}

export function slimNodeGroup(raw: object): Pick<CustomResource, "spec" | "status"> {
  return keep(raw, KEPT) as Pick<CustomResource, "spec" | "status">;
}
