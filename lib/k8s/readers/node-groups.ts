import { recordOf } from "@/lib/base/json-tree";
import type { CustomResource } from "../types/meta";
import { taints } from "./node";
import { integer, lenient, listOf, mapOf, type Optional, quantity, requiredText, shape, text, texts } from "./readers";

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

const labels = mapOf(text);
const quantities = mapOf(lenient(quantity));
const requirements = listOf(shape({ key: requiredText, operator: requiredText, values: texts }));

/** A Provisioner nests its limits under `resources`. */
const limits: Optional<object> = (raw) =>
  (recordOf(raw).resources ? shape({ resources: quantities }) : quantities)(raw);

// Provider and bootstrap settings are left out: they may hold credentials.
export const nodeGroup = shape<Pick<CustomResource, "spec" | "status">>({
  spec: shape({
    replicas: integer,
    clusterName: text,
    limits,
    labels,
    taints,
    requirements,
    template: shape({
      metadata: shape({ labels }),
      spec: shape({ metadata: shape({ labels }), taints, requirements, failureDomain: text }),
    }),
  }),
  status: shape({
    readyReplicas: integer,
    resources: quantities,
    conditions: listOf(shape({ type: text, status: text, reason: text, message: text })),
  }),
});
