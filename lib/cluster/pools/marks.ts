import { labelValue } from "@/lib/k8s/selectors";
import type { Cluster } from "../cluster";
import type { NodeInfo } from "../node-info";
import type { Platform } from "./pool";

/** What a node says of its pool. */
export interface PoolMark {
  name: string;
  platform: Platform;
  /** The label that said so. An annotation cannot go in a selector. */
  label?: string;
}

export const OPENSHIFT_MACHINE = "Machine.machine.openshift.io";

/** Most specific first: Karpenter's nodes also carry their cloud's labels. */
const POOL_LABELS: [key: string, platform: Platform][] = [
  ["karpenter.sh/nodepool", "karpenter"],
  ["karpenter.sh/provisioner-name", "karpenter"],
  ["kubernetes.azure.com/agentpool", "aks"],
  ["agentpool", "aks"],
  ["cloud.google.com/gke-nodepool", "gke"],
  ["eks.amazonaws.com/nodegroup", "eks"],
  ["alpha.eksctl.io/nodegroup-name", "eksctl"],
  ["kops.k8s.io/instancegroup", "kops"],
  ["hypershift.openshift.io/nodePool", "other"],
  ["cluster.x-k8s.io/deployment-name", "cluster-api"],
  ["cluster.x-k8s.io/pool-name", "cluster-api"],
  ["cluster.x-k8s.io/set-name", "cluster-api"],
  ...[
    "doks.digitalocean.com/node-pool",
    "doks.digitalocean.com/node-pool-id",
    "oke.oraclecloud.com/pool.name",
    "worker.gardener.cloud/pool",
    "worker.garden.sapcloud.io/group",
    "k8s.scaleway.com/pool-name",
    "k8s.scaleway.com/pool",
    "lke.linode.com/pool-id",
    "rke.cattle.io/rke-machine-pool-name",
    "alibabacloud.com/nodepool-id",
    "ibm-cloud.kubernetes.io/worker-pool-name",
    "ibm-cloud.kubernetes.io/worker-pool-id",
    "tke.cloud.tencent.com/nodepool-id",
    "cloud.tencent.com/auto-scaling-group-id",
    "hcloud/node-group",
    "kubernetes.civo.com/civo-node-pool",
    "compute.coreweave.com/node-pool",
    "magnum.openstack.org/nodegroup",
    "vke.vultr.com/node-pool",
    "yandex.cloud/node-group-id",
    "cce.cloud.com/cce-nodepool",
  ].map((key): [string, Platform] => [key, "other"]),
];

const POOL_ANNOTATIONS: [key: string, platform: Platform][] = [
  ["cluster.x-k8s.io/owner-name", "cluster-api"],
  ["oci.oraclecloud.com/node-pool-id", "other"],
  ["oci.oraclecloud.com/instancepool-id", "other"],
];

export const POOL_KEYS = [...POOL_LABELS, ...POOL_ANNOTATIONS].map(([key]) => key);

/** OVH's key, which anyone might use for something else. */
const GENERIC_LABEL = "nodepool";

export function markFromLabel(node: NodeInfo, label: string, platform: Platform): PoolMark | undefined {
  const name = labelValue(node.labels, label);
  return name ? { name, platform, label } : undefined;
}

/** Sets and machines are named after their owner, which serves when one was not read or names no owner. */
export function ownerByName(name: string): string {
  return name.replace(/-[a-z0-9]+$/, "");
}

/** The name of the OpenShift MachineSet that made the node. */
export function openShiftSetOf(cluster: Cluster, { object }: NodeInfo): string | undefined {
  const [namespace, machine] = object.metadata.annotations?.["machine.openshift.io/machine"]?.split("/") ?? [];
  if (!machine) return undefined;
  const labels = cluster.get(OPENSHIFT_MACHINE, machine, namespace)?.metadata.labels;
  return labels?.["machine.openshift.io/cluster-api-machineset"] ?? ownerByName(machine);
}

export function poolMark(cluster: Cluster, node: NodeInfo): PoolMark | undefined {
  for (const [label, platform] of POOL_LABELS) {
    const mark = markFromLabel(node, label, platform);
    if (mark) return mark;
  }
  for (const [key, platform] of POOL_ANNOTATIONS) {
    const name = node.object.metadata.annotations?.[key];
    if (name) return { name, platform };
  }
  const set = openShiftSetOf(cluster, node);
  return set === undefined ? markFromLabel(node, GENERIC_LABEL, "other") : { name: set, platform: "openshift" };
}
