import { code } from "@/lib/base/prose";
import { taintKind } from "@/lib/cluster/taint-kinds";
import type { Taint } from "@/lib/k8s/types/node";
import { resourceName } from "@/lib/k8s/words";
import { TOPICS, type Topic } from "@/lib/scheduler/topics";

/** What one phrase of a message says. `id` is the same for its wordings in all releases. */
export interface Gloss extends Topic {
  id: string;
  meaning: string;
  next?: string;
}

type Words = [meaning: string, next?: string];
/** The words are given as they are, or by a function of what the pattern captured. */
type Entry = [id: string, pattern: RegExp, topic: Topic, ...words: Words | [(...captured: string[]) => Words]];

export type Phrasebook = readonly Entry[];

/** A group that took no part in the match gives an empty string. */
export function captures(match: RegExpExecArray): string[] {
  return match.slice(1).map((text) => text ?? "");
}

export function lookUp(book: Phrasebook, phrase: string): Gloss | undefined {
  for (const [id, pattern, topic, words, step] of book) {
    const match = pattern.exec(phrase);
    if (!match) continue;
    const [meaning, next] = typeof words === "function" ? words(...captures(match)) : [words, step];
    return { id, meaning, next, ...topic };
  }
  return undefined;
}

function namedTaint(key: string, value: string): Words {
  const taint: Taint = { key, value: value.trim(), effect: "NoSchedule" };
  const name = code(taint.value ? `${key}=${taint.value}` : key);
  const kind = taintKind(taint);
  if (kind === "symptom")
    return [
      `They have the taint ${name}, which marks a node that is unwell, starting or leaving.`,
      "Mend the nodes or wait for them. Do not tolerate this taint.",
    ];
  if (kind === "system" || kind === "control-plane")
    return [
      `They are reserved for the cluster's own components by the taint ${name}.`,
      "For an application this is normal: look at the other reasons.",
    ];
  return [
    `They are reserved by the taint ${name}, which the pod does not tolerate.`,
    "If the pod belongs there, add a toleration and a selector. If not, look at the other reasons.",
  ];
}

function insufficient(resource: string): Words {
  const meaning = `They have less ${resourceName(resource)} unrequested than the pod requests. Requests count, not real usage.`;
  return resource.includes("/")
    ? [
        `${meaning} A node that advertises none counts too.`,
        `Check that ${code("kubectl describe node")} lists it under Allocatable; if not, the device plugin is not running there.`,
      ]
    : [
        meaning,
        `Compare the request, and its unit, with "Allocated resources" in ${code("kubectl describe node")}. Then lower it or add a node.`,
      ];
}

const describeClaims = `Run ${code("kubectl describe pvc")} on the pod's claims.`;
const goToDisk = "Find the volume's zone or node, and make room there. Deleting the claim may destroy its data.";

/** The phrases of kube-scheduler's filters, which the cluster autoscaler also uses. More specific ones come first. */
export const FILTER_PHRASES: Phrasebook = [
  ["taint", /had (?:untolerated )?taint \{([^:}]+):([^}]*)\}/, TOPICS.taints, namedTaint],
  [
    "taint",
    /had untolerated taint|had taints that the pod didn't tolerate|PodToleratesNodeTaints/,
    TOPICS.taints,
    "They have a taint that the pod does not tolerate. This release does not say which.",
    `List the taints with ${code("kubectl get nodes -o custom-columns=NAME:.metadata.name,TAINTS:.spec.taints")}.`,
  ],
  [
    "cordoned",
    /were unschedulable|NodeUnschedulable/,
    TOPICS.cordon,
    "They are cordoned, by hand or for a drain or an upgrade.",
    `Find out why, then run ${code("kubectl uncordon")}.`,
  ],
  [
    "unwell",
    /were not ready|were out of disk space|had (?:disk|memory|pid) pressure|had unavailable network|had unknown conditions/,
    TOPICS.cordon,
    "They are unhealthy.",
    `Read their conditions in ${code("kubectl describe node")}.`,
  ],
  [
    "selector",
    /didn't match scheduler-enforced node affinity/,
    TOPICS.selectors,
    "The scheduler's own profile confines pods to other nodes.",
    "Ask whoever runs the scheduler, or name another profile.",
  ],
  [
    "selector",
    /didn't match (?:Pod's node affinity|node selector)|MatchNodeSelector/,
    TOPICS.selectors,
    `Their labels do not meet the pod's ${code("nodeSelector")} or required node affinity. For a DaemonSet's pod this is normal for all nodes but one.`,
    `Compare the selector, letter for letter, with ${code("kubectl get nodes --show-labels")}.`,
  ],
  [
    "skipped",
    /didn't satisfy plugin\(s\) \[([^\]]*)\] simultaneously/,
    TOPICS.selectors,
    (plugins) => [
      `The pod's rules (${code(plugins)}) each name certain nodes, and no node is named by all.`,
      "Check that its volumes and its affinity point at the same node.",
    ],
  ],
  [
    "skipped",
    /didn't satisfy plugin\(s\)|filtered out by the prefilter result/,
    TOPICS.selectors,
    "They were skipped because the pod is tied to other nodes by name, as a DaemonSet's pod always is.",
    "Ignore them: the reason given for the remaining node is the cause.",
  ],
  [
    "terms-conflict",
    /pod affinity terms conflict/,
    TOPICS.selectors,
    "The pod's node affinity requires two different node names at once.",
    `Put the names in one ${code("values")} list, or in separate terms.`,
  ],
  [
    "node-name",
    /didn't match the requested (?:node name|hostname)/,
    TOPICS.selectors,
    `The pod's ${code("nodeName")} names another node.`,
  ],
  [
    "node-gone",
    /nodeinfo not found for node name "([^"]*)"/,
    TOPICS.selectors,
    (node) => [
      `The pod, or its volume, is tied to node ${code(node)}, which no longer exists.`,
      "Bring the node back, or remove what ties the pod to it.",
    ],
  ],
  [
    "ports",
    /didn't have free ports|PodFitsHostPorts/,
    TOPICS.ports,
    `Another pod there holds a host port that this one needs. With ${code("hostNetwork: true")}, every container port is a host port.`,
    "Find the pod that holds the port, and move one of the two.",
  ],
  [
    "pod-slots",
    /Too many pods|Insufficient pods/,
    TOPICS.requests,
    "They run as many pods as they allow, whatever cpu and memory are free.",
    `Add a node, or raise ${code("maxPods")}.`,
  ],
  ["insufficient", /Insufficient ([\w./-]*\w)/, TOPICS.requests, insufficient],
  [
    "spread-label",
    /topology spread constraints \(missing required label\)/,
    TOPICS.spread,
    `They lack the label that a spread constraint names as its ${code("topologyKey")}.`,
    "Correct the key, or label the nodes.",
  ],
  [
    "spread",
    /topology spread constraints/,
    TOPICS.spread,
    "One more pod there would make the spread too uneven. The emptiest zone or node sets the limit, even if the pod cannot use it.",
    `Find the emptiest domain. If it is tainted, set ${code("nodeTaintsPolicy: Honor")}; if it is full, add a node there.`,
  ],
  [
    "affinity-either",
    /didn't match pod affinity\/anti-affinity|MatchInterPodAffinity/,
    TOPICS.affinity,
    "A pod affinity or anti-affinity rule fails there. Old releases count these nodes again under the exact reason.",
  ],
  [
    "repelled",
    /existing pods anti-affinity/,
    TOPICS.affinity,
    "Pods that run there have an anti-affinity rule against this pod.",
    "Change those pods' rule, or this pod's labels. In a rollout they are usually its old replicas.",
  ],
  [
    "anti-affinity",
    /pod anti-affinity rules/,
    TOPICS.affinity,
    "The pod's own anti-affinity forbids running beside pods that are there.",
    `With one replica per node you need as many nodes as replicas, and one more for a rollout unless ${code("maxUnavailable")} is at least 1.`,
  ],
  [
    "affinity",
    /pod affinity rules/,
    TOPICS.affinity,
    "The pod must run beside certain pods, and none runs there.",
    "Check that those pods run, with those labels, in a namespace that the term looks in.",
  ],
  [
    "claim-unbound",
    /unbound (?:immediate )?PersistentVolumeClaims|PersistentVolumeClaim is not bound/,
    TOPICS.classes,
    "A claim has no volume yet, so no node was tried. Often it names no StorageClass and there is no default, or its provisioner is failing.",
    describeClaims,
  ],
  [
    "claim-lost",
    /bound to non-existent (?:persistentvolume|pv)|persistentvolume "[^"]*" not found/,
    TOPICS.volumes,
    "A claim is bound to a PersistentVolume that was deleted.",
    "Restore the volume; the disk behind it may still exist.",
  ],
  [
    "claim-ephemeral",
    /waiting for ephemeral volume controller/,
    TOPICS.volumes,
    "The claim for an ephemeral volume has not been created yet.",
    "This passes in seconds, unless a quota refuses the claim.",
  ],
  [
    "claim-missing",
    /persistentvolumeclaim "([^"]*)" not found/,
    TOPICS.volumes,
    (claim) => [`Claim ${code(claim)} does not exist in the pod's namespace.`, "Create it, or correct the name."],
  ],
  [
    "claim-deleting",
    /persistentvolumeclaim "([^"]*)" is being deleted/,
    TOPICS.volumes,
    (claim) => [`Claim ${code(claim)} is being deleted.`, "Let the deletion finish, and create the claim again."],
  ],
  [
    "claim-in-use",
    /ReadWriteOncePod/,
    TOPICS.volumes,
    `Another pod uses a claim that is ${code("ReadWriteOncePod")}.`,
    `Stop that pod first. For a Deployment, use the ${code("Recreate")} strategy.`,
  ],
  [
    "volume-affinity",
    /volume node affinity conflict|PersistentVolume's node affinity/,
    TOPICS.volumes,
    "The pod's volume is in another zone, or on another node.",
    goToDisk,
  ],
  [
    "volume-zone",
    /no available volume zone|NoVolumeZoneConflict/,
    TOPICS.volumes,
    "The pod's volume is labelled with another zone or region.",
    goToDisk,
  ],
  [
    "no-volume",
    /didn't find available persistent volumes/,
    TOPICS.classes,
    "No free volume there suits a claim, and its StorageClass cannot make one there.",
    describeClaims,
  ],
  [
    "storage",
    /did not have enough free storage/,
    TOPICS.capacity,
    "The storage driver reports too little room there for a new volume.",
    "Ask for less, or add storage.",
  ],
  [
    "volume-limit",
    /exceed max volume count/,
    TOPICS.attachLimits,
    "They have as many disks attached as they can take.",
    "Add a node, or use a machine type that attaches more.",
  ],
  [
    "disk",
    /had no available disk/,
    TOPICS.volumes,
    "A pod there already mounts a disk that this one mounts directly.",
    "Use a claim, or mount it read-only in both.",
  ],
  [
    "driver",
    /(\S+) CSI driver is not installed/,
    TOPICS.volumes,
    (driver) => [
      `The storage driver ${code(driver)} does not run on them.`,
      "Check the selector and tolerations of its DaemonSet.",
    ],
  ],
  [
    "binding",
    /binding volumes: (?:timed out|context deadline)|PreBind plugin "VolumeBinding"/,
    TOPICS.classes,
    "A node was chosen, but the volume was not provisioned in time.",
    describeClaims,
  ],
  [
    "devices",
    /cannot allocate all claims/,
    TOPICS.devices,
    "They have too few free devices that match the pod's ResourceClaims.",
    `Compare the claims with ${code("kubectl get resourceslices -o yaml")}.`,
  ],
  [
    "device-elsewhere",
    /resourceclaim not available on the node/,
    TOPICS.devices,
    "A ResourceClaim already holds devices on another node.",
    "Let the pod use that node, or give it a claim of its own.",
  ],
  [
    "device-class",
    /device class (\S+) does not exist/,
    TOPICS.devices,
    (name) => [
      `DeviceClass ${code(name)} does not exist.`,
      "Install the driver that provides it, or correct the name.",
    ],
  ],
  [
    "device-selector",
    /CEL runtime error/,
    TOPICS.devices,
    "A device selector fails on some device, which ends the attempt for all nodes.",
    "Test for an attribute before reading it.",
  ],
  [
    "features",
    /node declared features check failed/,
    TOPICS.scheduler,
    "Their kubelets lack a feature that the pod uses.",
    "Upgrade the nodes, or drop the feature.",
  ],
  [
    "no-nodes",
    /no nodes available to schedule pods/,
    TOPICS.scheduler,
    "The cluster has no nodes.",
    "Add one, or find out why none has joined.",
  ],
  [
    "gated",
    /non-empty scheduling gates/,
    TOPICS.gates,
    `The pod has ${code("schedulingGates")}, so the scheduler has not tried it.`,
    "Find out why the controller that set the gate has not lifted it.",
  ],
  ["deleting", /skip schedule deleting pod/, TOPICS.scheduler, "The pod was deleted before it was scheduled."],
];

export const PREEMPTION_PHRASES: Phrasebook = [
  [
    "not-helpful",
    /Preemption is not helpful/,
    TOPICS.priority,
    "They fail for a reason that no eviction removes, such as a taint or a selector.",
  ],
  [
    "no-victims",
    /No (?:preemption )?victims found/,
    TOPICS.priority,
    "Evicting might help there, but no pod has a lower priority than this one.",
    "A higher PriorityClass would let it in, at the cost of other pods.",
  ],
  [
    "policy-never",
    /preemptionPolicy=Never/,
    TOPICS.priority,
    `The pod never evicts others, because it has ${code("preemptionPolicy: Never")}.`,
  ],
  [
    "waiting",
    /terminating pod on the nominated node/,
    TOPICS.priority,
    "It has evicted pods already, and waits for them to shut down.",
  ],
  ...FILTER_PHRASES,
];
