import { code } from "@/lib/base/prose";
import { TOPICS } from "@/lib/scheduler/topics";
import type { DecodedMessage } from "./decode";
import { lookUp, type Phrasebook } from "./phrasebook";

const SAFE_TO_EVICT = code('cluster-autoscaler.kubernetes.io/safe-to-evict: "true"');

function podNamed(name: string): string {
  return name ? `Pod ${code(name)}` : "A pod";
}

/** Each pattern has the words of the autoscaler's log, and then the id that GKE logs for the same reason. */
const AUTOSCALER_HOLDS: Phrasebook = [
  [
    "system-pod",
    /non-\w+(?: set)?, non-mirror\w*, (?:non-pdb-assigned )?kube-system pod present: ([\w.-]+)|no\.scale\.down\.node\.pod\.kube\.system\.unmovable/,
    TOPICS.autoscaling,
    (pod) => [
      `${podNamed(pod)} is in ${code("kube-system")} and has no disruption budget, so the autoscaler does not evict it.`,
      `Give it a PodDisruptionBudget, or annotate it ${SAFE_TO_EVICT}.`,
    ],
  ],
  [
    "local-storage",
    /pod with local storage present: ([\w.-]+)|no\.scale\.down\.node\.pod\.has\.local\.storage/,
    TOPICS.autoscaling,
    (pod) => [
      `${podNamed(pod)} keeps data on the node, in an ${code("emptyDir")} or a ${code("hostPath")}.`,
      `If the data may be lost, annotate the pod ${SAFE_TO_EVICT}.`,
    ],
  ],
  [
    "not-safe-to-evict",
    /pod annotated as not safe to evict present: ([\w.-]+)|no\.scale\.down\.node\.pod\.not\.safe\.to\.evict\.annotation/,
    TOPICS.autoscaling,
    (pod) => [`${podNamed(pod)} is marked as not safe to evict.`, "Wait for it to end, or remove the annotation."],
  ],
  [
    "budget",
    /not enough pod disruption budget to move ([\w./-]*\w)|no\.scale\.down\.node\.pod\.not\.enough\.pdb/,
    TOPICS.autoscaling,
    (pod) => [
      `${podNamed(pod)} is under a disruption budget that allows no eviction now.`,
      "Add a replica or loosen the budget.",
    ],
  ],
  [
    "no-controller",
    /(\S{1,317}) is not replicated|no\.scale\.down\.node\.pod\.(?:not\.backed\.by\.controller|controller\.not\.found)/,
    TOPICS.autoscaling,
    (pod) => [
      `${podNamed(pod)} has no controller that the autoscaler knows, so it may never be made again.`,
      `Run it under a Deployment or a Job, or annotate it ${SAFE_TO_EVICT}.`,
    ],
  ],
  [
    "no-place",
    /(?:failed to find place for|can(?:'t|not) reschedule pod) ([\w./-]*\w)|can reschedule only \d+ out of \d+ pods|no\.scale\.down\.node\.no\.place\.to\.move\.pods/,
    TOPICS.autoscaling,
    (pod) => [
      `${podNamed(pod)} would fit on no other node.`,
      "Make room elsewhere, or loosen the rule that ties it here.",
    ],
  ],
  [
    "in-use",
    /above the scale-down utilization threshold|not suitable for removal - (?:\S+ )?utilization too big/,
    TOPICS.autoscaling,
    "Its pods request too much of it. The autoscaler goes by requests, not by usage, and by default removes only nodes below 50%.",
    "Lower requests that are far above usage, or raise the threshold.",
  ],
  [
    "min-size",
    /node group min size reached|no\.scale\.down\.node\.(?:node\.group\.min\.size\.reached|minimal\.resource\.limits\.exceeded)|minimal limit exceeded/,
    TOPICS.autoscaling,
    "Its node group, or the whole cluster, is at its minimum size.",
    "Lower that minimum.",
  ],
  [
    "disabled",
    /the node is marked as no scale down|no\.scale\.down\.node\.scale\.down\.disabled\.annotation/,
    TOPICS.autoscaling,
    `The node has the annotation ${code("cluster-autoscaler.kubernetes.io/scale-down-disabled")}.`,
    "Remove it.",
  ],
];

const KARPENTER_HOLDS: Phrasebook = [
  [
    "do-not-disrupt",
    /(?:[Pp]od (?:"([^"]+)" )?has|blocked (?:through|with) the) \S*do-not-(?:disrupt|evict)\S* annotation(?: \(Pod=([^)]+)\))?/,
    TOPICS.autoscaling,
    (older, newer) => [
      `${older || newer ? podNamed(older || newer) : "The node or one of its pods"} is marked ${code("karpenter.sh/do-not-disrupt")}.`,
      "Wait for the pod to end, or remove the annotation.",
    ],
  ],
  [
    "budget",
    /pdb (?:"?([\w./-]+)"? )?prevents pod evictions(?: \(PodDisruptionBudget=\[?([^)\]]+))?/i,
    TOPICS.autoscaling,
    (older, newer) => [
      `${older || newer ? `Disruption budget ${code(older || newer)}` : "A disruption budget"} allows no eviction now.`,
      "Add a replica or loosen the budget.",
    ],
  ],
  [
    "two-budgets",
    /eviction does not support multiple PDBs/i,
    TOPICS.autoscaling,
    "Two disruption budgets select the same pod, and the API refuses to evict such a pod.",
    "Make their selectors distinct.",
  ],
  [
    "no-place",
    /not all pods would schedule|Can't remove without creating \d+ (?:candidates|nodes)/i,
    TOPICS.autoscaling,
    "Its pods would not fit on the other nodes and one new one.",
    "Loosen the rules that tie them here or keep them apart.",
  ],
  [
    "no-cheaper",
    /Can't replace with a cheaper node|SpotToSpotConsolidation (?:is disabled|requires)/i,
    TOPICS.autoscaling,
    "Its pods need a node of their own, and Karpenter may not use a cheaper one.",
    "Allow the NodePool more machine types, or lower the requests.",
  ],
  [
    "disabled",
    /has (?:non-empty )?consolidation (?:disabled|policy WhenEmpty)|No allowed disruptions .{0,60}blocking budget/,
    TOPICS.autoscaling,
    "The NodePool's own settings forbid it.",
    `Look at its ${code("spec.disruption")}.`,
  ],
];

const NODE_NAME =
  /(?:[Nn]ode[ /]|Skipping )([a-z0-9][\w.-]*)(?= (?:cannot be removed|unremovable|is not suitable|from delete consideration|- node group)| {2})/;

function decodeWith(source: "autoscaler" | "karpenter", book: Phrasebook, line: string): DecodedMessage | undefined {
  const gloss = lookUp(book, line);
  const text = book.map(([, pattern]) => pattern.exec(line)?.[0]).find(Boolean);
  if (!gloss || !text) return undefined;
  const node = NODE_NAME.exec(line)?.[1];
  const who = source === "karpenter" ? "Karpenter" : "The cluster autoscaler";
  const headline = `${who} will not remove ${node ? `node ${code(node)}` : "the node"}.`;
  const note = `It names only the first obstacle. ${code(`podfit explain node/${node ?? "NAME"}`)} looks for the others.`;
  return { source, headline, reasons: [{ text, ...gloss }], preemption: [], notes: [note] };
}

/** Why an autoscaler keeps a node, from one line of its log or one event. */
export function decodeScaleDown(line: string): DecodedMessage | undefined {
  return decodeWith("autoscaler", AUTOSCALER_HOLDS, line) ?? decodeWith("karpenter", KARPENTER_HOLDS, line);
}
