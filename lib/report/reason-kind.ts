import { taintKind } from "@/lib/cluster/taint-kinds";
import { CORDON_TAINT } from "@/lib/k8s/tolerations";
import { type Reason, topicOf } from "@/lib/scheduler/reasons";
import { TOPICS } from "@/lib/scheduler/topics";
import { resourceKind } from "./resource-kind";

/** Reasons sorted into few enough kinds that each can have a glyph which a reader learns. */
export type ReasonKind =
  | "taint"
  | "selector"
  | "cordon"
  | "unready"
  | "cpu"
  | "memory"
  | "pods"
  | "device"
  | "resource"
  | "port"
  | "affinity"
  | "anti-affinity"
  | "spread"
  | "volume"
  | "queue"
  | "other";

const KINDS_BY_TOPIC = new Map<string, ReasonKind>([
  [TOPICS.gates.docsUrl, "queue"],
  [TOPICS.cordon.docsUrl, "cordon"],
  [TOPICS.taints.docsUrl, "taint"],
  [TOPICS.selectors.docsUrl, "selector"],
  [TOPICS.ports.docsUrl, "port"],
  [TOPICS.requests.docsUrl, "pods"],
  [TOPICS.affinity.docsUrl, "affinity"],
  [TOPICS.spread.docsUrl, "spread"],
  [TOPICS.volumes.docsUrl, "volume"],
  [TOPICS.classes.docsUrl, "volume"],
  [TOPICS.attachLimits.docsUrl, "volume"],
  [TOPICS.capacity.docsUrl, "volume"],
  [TOPICS.devices.docsUrl, "device"],
]);

/** A reason's topic decides, so a new reason gets a glyph without being listed here. */
export function reasonKind(reason: Reason): ReasonKind {
  if (reason.code === "insufficient") return resourceKind(reason.resource);
  if (reason.code === "untolerated-taint" && taintKind(reason.taint) === "symptom") {
    return reason.taint.key === CORDON_TAINT.key ? "cordon" : "unready";
  }
  if (reason.code === "anti-affinity" || reason.code === "repelled") return "anti-affinity";
  return KINDS_BY_TOPIC.get(topicOf(reason).docsUrl) ?? "other";
}
