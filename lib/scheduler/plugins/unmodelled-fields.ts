import { namespaceOf } from "@/lib/k8s/kinds";
import { schedulingGroupOf } from "@/lib/k8s/queues";
import { type SchedulerPlugin, undecidedEverywhere } from "../plugin";
import { unmodelled } from "../unknowns";

/** Not a plugin of the scheduler. It keeps a pod that uses a field which podfit cannot follow from showing as green. */
export const unmodelledFields: SchedulerPlugin<"UnmodelledFields"> = {
  name: "UnmodelledFields",
  title: "Not modelled",
  reads: [],
  isLocal: true,
  reasons: {},
  preFilter(pod, cluster) {
    const [{ spec }, { features, version }] = [pod, cluster];
    // Whether the pod may start by itself is written in its group's object.
    const group = schedulingGroupOf(pod);
    const isGroupUnseen = group && !cluster.get(group.kind, group.name, namespaceOf(pod));
    const fields = isGroupUnseen ? ["gang scheduling in a group that it has not seen"] : [];
    // An older API server drops the field unless a feature gate is on, and the rules were different then.
    if (spec.resourceClaims?.length && !features.DynamicResourceAllocation)
      fields.push(`device claims on Kubernetes ${version.text}`);
    return undecidedEverywhere(fields.map(unmodelled));
  },
};
