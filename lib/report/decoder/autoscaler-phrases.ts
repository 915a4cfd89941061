import { code } from "@/lib/base/prose";
import { TOPICS } from "@/lib/scheduler/topics";
import { FILTER_PHRASES, type Phrasebook } from "./phrasebook";

export const AUTOSCALER_PHRASES: Phrasebook = [
  [
    "max-size",
    /max node group size reached/,
    TOPICS.autoscaling,
    "These node groups are at their maximum size.",
    "Raise the maximum of the group that the pod is meant for.",
  ],
  [
    "atomic",
    /atomic scale-up exceeds/,
    TOPICS.autoscaling,
    "These groups grow only all at once, and that many nodes would exceed the autoscaler's limit for the cluster.",
    `Raise ${code("--max-nodes-total")}, or make the group smaller.`,
  ],
  [
    "all-or-nothing",
    /all-or-nothing/,
    TOPICS.autoscaling,
    "The pods were asked for together, as by a ProvisioningRequest, and these groups cannot add room for all of them.",
    "Raise the maximum of the group, or ask for fewer pods.",
  ],
  [
    "filtered",
    /expansion options filtered out/,
    TOPICS.autoscaling,
    "A new node of these groups would take the pod, but the autoscaler dropped them when it chose among its options.",
    `Check its ${code("--expander")} setting and, for the priority expander, that its ConfigMap lists the group.`,
  ],
  [
    "execution",
    /scale-up execution failed/,
    TOPICS.autoscaling,
    "A new node of these groups would take the pod, but asking the cloud for one failed.",
    `The cloud's error is in the ${code("FailedToScaleUpGroup")} event, in the autoscaler's namespace.`,
  ],
  [
    "max-cluster",
    /max (?:total nodes in cluster|cluster .*limit) reached|exceeded quota/,
    TOPICS.autoscaling,
    "A new node would exceed the autoscaler's limit for the whole cluster.",
    "Raise that limit.",
  ],
  [
    "backoff",
    /in backoff after failed scale-up/,
    TOPICS.autoscaling,
    "Adding a node to these groups failed, and the autoscaler pauses before it tries again.",
    `Read the cloud's error in the ConfigMap ${code("kube-system/cluster-autoscaler-status")}: it is often a quota, or no machines left.`,
  ],
  [
    "not-ready",
    /not ready for scale-up/,
    TOPICS.autoscaling,
    "These node groups have too many unready nodes to be grown.",
    "Mend or remove those nodes.",
  ],
  [
    "too-big",
    /Insufficient ([\w./-]*\w)/,
    TOPICS.requests,
    (resource) => [
      `Even an empty new node of these groups would have too little ${code(resource)}, once its DaemonSets run.`,
      "Lower the request, or add a group of larger machines. A group with no nodes must be told its resources by tags.",
    ],
  ],
  ...FILTER_PHRASES,
];

function poolTaint(key: string, value: string): [meaning: string, next: string] {
  return [
    `A NodePool has the taint ${code(value ? `${key}=${value}` : key)}, which the pod does not tolerate.`,
    "If the pod belongs in that NodePool, add a toleration and a selector. If not, look at the other reasons.",
  ];
}

/** Karpenter checks a pod's claims before it looks at any NodePool. */
const KARPENTER_CLAIM_PHRASES: Phrasebook = [
  [
    "claim-unbound",
    /immediate volume binding mode must be bound|pvc is considered unbound/,
    TOPICS.volumes,
    "A claim of the pod should have its volume already and has none, so Karpenter makes no node for the pod.",
    "Read the claim's events to see why no volume is provisioned.",
  ],
  [
    "claim-class",
    /unbound pvc must define a storage class|(?:failed to get|getting) storage class/,
    TOPICS.classes,
    "A claim of the pod names no StorageClass, or one that does not exist.",
    "Give the claim a class that exists, or make one the default.",
  ],
  [
    "claim-provisioner",
    /provisioner is not supported|unsupported topology key/,
    TOPICS.classes,
    "The StorageClass of a claim uses a provisioner or a topology key that this Karpenter's nodes do not support.",
    "Use a class that is made for these nodes.",
  ],
  [
    "claim-lost",
    /persistentvolume(?:claim)? is being deleted|non-existent persistentvolume|getting persistent volume/,
    TOPICS.volumes,
    "A claim of the pod, or its volume, is gone or being deleted.",
    "Restore the volume, or create the claim again.",
  ],
  [
    "claim",
    /failed to validate pvc|discovering persistent volume claim/,
    TOPICS.volumes,
    "A claim of the pod is missing or cannot be used.",
    "Check that the claim exists, and read its events.",
  ],
  [
    "volume-zone",
    /incompatible volume requirements/,
    TOPICS.volumes,
    "The pod's volume is in a zone, or on a node, that the NodePool or the pod's own selectors rule out.",
    "Add the volume's zone to the NodePool, and a subnet there to its node class.",
  ],
];

export const KARPENTER_PHRASES: Phrasebook = [
  ...KARPENTER_CLAIM_PHRASES,
  [
    "min-values",
    /minValues/,
    TOPICS.autoscaling,
    `Fewer machine types suit the pod than the NodePool's ${code("minValues")} demands as a choice.`,
    `Lower ${code("minValues")}, allow more machine types, or loosen the pod's selectors.`,
  ],
  [
    "devices-unsupported",
    /Dynamic Resource Allocation requirements that are not/,
    TOPICS.devices,
    "The pod has a ResourceClaim, and this Karpenter makes no nodes for such pods.",
    `Keep nodes with the device running, for example with a NodePool that sets ${code("spec.replicas")}.`,
  ],
  [
    "devices",
    /dynamic resource|resourceclaim|can satisfy the allocation/i,
    TOPICS.devices,
    "A ResourceClaim of the pod is missing, or no machine type that the NodePool allows has devices that suit it.",
    "Check the claim and its DeviceClass, and allow a machine type with those devices.",
  ],
  [
    "reserved",
    /reserved offering/,
    TOPICS.autoscaling,
    "A capacity reservation suits the pod, but other pods have taken it in this round. Karpenter tries again before it falls back to other capacity.",
    "Wait a moment. If it lasts, enlarge the reservation, or allow on-demand capacity too.",
  ],
  [
    "opted-out",
    /configured to not run on a Karpenter provisioned node/,
    TOPICS.selectors,
    "The pod's node affinity keeps it off every node that Karpenter makes.",
    "Make room on the other nodes. For Karpenter's own pods this rule is as it should be.",
  ],
  [
    "node-name",
    /matchFields is not supported/,
    TOPICS.selectors,
    "The pod is tied to a node by name, so a new node would not help.",
    "Make room on that node.",
  ],
  [
    "limit",
    /exceed limits for (?:nodepool|provisioner)|resource usage of \S+ exceeds limit|node limits have been exhausted/i,
    TOPICS.autoscaling,
    "A new node would exceed the NodePool's limits.",
    `Raise its ${code("spec.limits")}.`,
  ],
  ["taint", /did not tolerate (?:taint,? \(?taint=)?([^=:\s]+)(?:=([^:\s]*))?:/, TOPICS.taints, poolTaint],
  [
    "unknown-label",
    /label "([^"]+)" does not have known values/,
    TOPICS.selectors,
    (key) => [
      `The pod selects the label ${code(key)}, which the NodePool does not give its nodes.`,
      "Correct the selector, or add the label to the NodePool's template.",
    ],
  ],
  [
    "topology",
    /unsatisfiable topology constraint/,
    TOPICS.spread,
    "No node that the NodePool can make meets the pod's spread or affinity rules.",
    "Check that the NodePool covers the zone that the rule needs.",
  ],
  [
    "requirements",
    /key ([^\s,]+), (.+?) not in (.+)/,
    TOPICS.selectors,
    (_, wanted, allowed) => [
      `The pod needs ${code(wanted)}, and the NodePool allows only ${code(allowed)}.`,
      "Change the pod's selector, or widen the NodePool's requirements.",
    ],
  ],
  [
    "requirements",
    /incompatible requirements/,
    TOPICS.selectors,
    "The pod's selectors contradict the NodePool's requirements.",
    "Change the pod's selector, or widen the NodePool's requirements.",
  ],
  [
    "no-machine",
    /no instance type|filtered out all (?:compatible )?(?:available )?instance types/,
    TOPICS.requests,
    "No machine type that the NodePool allows, and that is on offer, is large enough and meets the pod's selectors. DaemonSets take their share too.",
    "Check the request's unit, or allow more machine types.",
  ],
  [
    "no-pools",
    /no (?:dynamic )?(?:nodepools|provisioners) found/i,
    TOPICS.autoscaling,
    "Karpenter has no NodePool that is ready.",
    `Check ${code("kubectl get nodepools")} and their node classes.`,
  ],
  ...FILTER_PHRASES,
];
