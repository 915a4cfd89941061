import { type JsonObject, recordOf } from "@/lib/base/json-tree";
import type { KindKey } from "../kinds";
import type {
  AdmissionCheck,
  ClusterQueue,
  Cohort,
  GangPolicy,
  KueueWorkload,
  LocalQueue,
  PodGroup,
  PodSet,
  PodSetAssignment,
  ResourceFlavor,
  ResourceGroup,
  SchedulingWorkload,
  Topology,
} from "../types/queue";
import { body, condition, labelSelector, labels, message, note, resourceList, timestamp } from "./meta";
import { taints } from "./node";
import { podTemplate, tolerations } from "./pod-spec";
import {
  converted,
  filledText,
  flag,
  integer,
  lenient,
  listOf,
  type Optional,
  orElse,
  quantity,
  type Reader,
  requiredText,
  shape,
  text,
  texts,
} from "./readers";
import { podCount } from "./workload";

// Little is required here, because a snapshot from an earlier podfit holds only an outline of these kinds.

function listOrNone<Item>(read: Optional<Item>): Reader<Item[]> {
  return orElse(listOf(read), []);
}

const conditions = lenient(listOf(condition));
const status = lenient(shape({ conditions }));
const podSetName = orElse(text, "main");

const podSet = shape<PodSet>({
  name: podSetName,
  count: orElse(podCount, 1),
  minCount: podCount,
  template: (raw) => podTemplate({ spec: {}, ...recordOf(raw) }),
  topologyRequest: shape({ required: note, preferred: note, unconstrained: flag, podSetSliceRequiredTopology: note }),
});

const assignment = shape<PodSetAssignment>({
  name: podSetName,
  count: integer,
  flavors: labels,
  resourceUsage: resourceList,
});

const workload = body<KueueWorkload>({
  spec: orElse(shape({ queueName: filledText, priority: integer, active: flag, podSets: listOrNone(podSet) }), {}),
  status: shape({
    conditions,
    admission: shape({ clusterQueue: requiredText, podSetAssignments: listOrNone(assignment) }),
    admissionChecks: listOf(shape({ name: requiredText, state: note, message })),
    requeueState: shape({ count: integer, requeueAt: timestamp }),
    reclaimablePods: listOf(shape({ name: requiredText, count: orElse(integer, 0) })),
    resourceRequests: listOf(shape({ name: podSetName, resources: resourceList })),
    clusterName: note,
  }),
});

const quota = shape({ name: requiredText, nominalQuota: quantity, borrowingLimit: quantity, lendingLimit: quantity });

const resourceGroups = listOrNone(
  shape<ResourceGroup>({
    coveredResources: orElse(texts, []),
    flavors: listOrNone(shape({ name: requiredText, resources: listOrNone(quota) })),
  }),
);

/** v1beta1 says `cohort`, and may list admission checks by name alone. */
function asV1beta2(spec: JsonObject): JsonObject {
  const checks = texts(spec.admissionChecks)?.map((name) => ({ name }));
  return { cohortName: spec.cohort, admissionChecksStrategy: checks && { admissionChecks: checks }, ...spec };
}

const clusterQueueSpec = shape<ClusterQueue["spec"]>({
  resourceGroups,
  cohortName: filledText,
  queueingStrategy: note,
  namespaceSelector: labelSelector,
  stopPolicy: note,
  flavorFungibility: shape({ whenCanBorrow: note }),
  preemption: shape({ withinClusterQueue: note, reclaimWithinCohort: note }),
  admissionChecksStrategy: shape({ admissionChecks: listOf(shape({ name: requiredText })) }),
  admissionScope: shape({ admissionMode: note }),
});

const reserved = shape({ name: requiredText, resources: listOf(shape({ name: requiredText, total: quantity })) });
const gangPolicy = shape<GangPolicy>({ gang: shape({ minCount: integer }) });

const podGroup = body<PodGroup>({
  spec: orElse(
    shape({
      schedulingPolicy: gangPolicy,
      schedulingConstraints: shape({ topology: listOf(shape({ key: requiredText })) }),
      minMember: integer,
      minResources: resourceList,
      queue: note,
    }),
    {},
  ),
  status: lenient(shape({ phase: note, conditions })),
});

export const QUEUE_BODIES: Readonly<Record<KindKey, Optional<object>>> = {
  "Workload.kueue.x-k8s.io": workload,
  "LocalQueue.kueue.x-k8s.io": body<LocalQueue>({
    spec: orElse(shape({ clusterQueue: filledText, stopPolicy: note }), {}),
    status,
  }),
  "ClusterQueue.kueue.x-k8s.io": body<ClusterQueue>({
    spec: orElse(converted(asV1beta2, clusterQueueSpec), {}),
    status: lenient(shape({ conditions, flavorsReservation: listOf(reserved) })),
  }),
  "Cohort.kueue.x-k8s.io": body<Cohort>({ spec: orElse(shape({ parentName: filledText, resourceGroups }), {}) }),
  "ResourceFlavor.kueue.x-k8s.io": body<ResourceFlavor>({
    spec: orElse(shape({ nodeLabels: labels, nodeTaints: taints, tolerations, topologyName: filledText }), {}),
  }),
  "AdmissionCheck.kueue.x-k8s.io": body<AdmissionCheck>({ spec: orElse(shape({ controllerName: note }), {}), status }),
  "Topology.kueue.x-k8s.io": body<Topology>({
    spec: orElse(shape({ levels: listOrNone(shape({ nodeLabel: orElse(text, "") })) }), {}),
  }),
  "WorkloadPriorityClass.kueue.x-k8s.io": shape({ value: integer }),
  "Workload.scheduling.k8s.io": body<SchedulingWorkload>({
    spec: orElse(shape({ podGroups: listOf(shape({ name: requiredText, policy: gangPolicy })) }), {}),
  }),
  "PodGroup.scheduling.k8s.io": podGroup,
  "PodGroup.scheduling.volcano.sh": podGroup,
  "PodGroup.scheduling.x-k8s.io": podGroup,
};
