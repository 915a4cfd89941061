import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { claimNames, isBound, SELECTED_NODE, storageClassOf, waitsForConsumer } from "@/lib/k8s/claims";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { allContainers } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import { networkAgent, storageAgent } from "./agents";
import type { Agent, Holder } from "./cause";
import { holdersOf } from "./holders";
import { claimsOf } from "./provisioning";

/** What the kubelet last said of a pod, or of one of its containers. */
export interface Complaint {
  container?: string;
  reason?: string;
  message?: string;
}

export type PullFailure = "missing" | "denied" | "rate-limit" | "unreachable" | "never" | "invalid" | "unknown";

/** What keeps a pod that has a node from starting, with the objects involved. */
export type StartProblem =
  | { type: "image"; image?: string; failure: PullFailure }
  | {
      type: "reference";
      kind: "ConfigMap" | "Secret" | "PersistentVolumeClaim" | "NetworkAttachmentDefinition";
      name: string;
      key?: string;
    }
  /** `holders` use the claim on `nodes`. With none, the disk is still attached where no pod needs it. */
  | { type: "volume-held"; claim?: string; holders: Holder[]; nodes: string[]; attachment?: string }
  /** The claim waits for the scheduler's choice of node, and `nodeName` skips the scheduler. */
  | { type: "claim-skipped"; claim: string }
  | { type: "storage-driver"; driver: string; agent?: Agent }
  | { type: "mount"; claims: string[] }
  | { type: "host-path"; path: string }
  | { type: "runtime"; handler: string; runtimeClass?: string }
  | { type: "network"; agent?: Agent }
  | { type: "addresses" | "attach-limit" | "mount-helper" | "disk-full" | "crash" | "security" | "other" };

export const JUST_WAITING = ["ContainerCreating", "PodInitializing"];

const PULL_FAILURES: [PullFailure, RegExp][] = [
  ["never", /ErrImageNeverPull/],
  ["invalid", /InvalidImageName/],
  ["rate-limit", /toomanyrequests|rate limit|429 Too Many/i],
  ["denied", /unauthori[sz]ed|denied|forbidden|no basic auth|authentication required/i],
  ["missing", /not ?found|manifest unknown/i],
  ["unreachable", /timeout|no such host|connection refused|x509|HTTP response to HTTPS/i],
];

/** A disk that attaches to one node at a time, and that a pod on another node uses. */
function heldVolume(cluster: Cluster, pod: Pod, message: string): StartProblem | undefined {
  const isSaid = message.includes("Multi-Attach");
  const claims = claimsOf(cluster, pod).filter(({ spec }) => !spec.accessModes?.some((mode) => mode.endsWith("Many")));
  for (const { metadata } of claims) {
    const users = [...cluster.podIndex.claimUsers.get(`${namespaceOf(pod)}/${metadata.name}`)];
    const others = users.filter(
      ({ spec, status }) => spec.nodeName !== pod.spec.nodeName && status?.phase !== "Pending",
    );
    const nodes = others.flatMap(({ spec }) => spec.nodeName ?? []);
    if (others.length > 0 && (isSaid || message === ""))
      return { type: "volume-held", claim: metadata.name, holders: holdersOf(cluster, others, pod), nodes };
  }
  if (!isSaid) return undefined;
  const claim = claims.find(({ spec }) => spec.volumeName && message.includes(spec.volumeName)) ?? claims[0];
  const attachments = cluster
    .list("VolumeAttachment")
    .filter(
      ({ spec }) => spec.source.persistentVolumeName === claim?.spec.volumeName && spec.nodeName !== pod.spec.nodeName,
    );
  const nodes = attachments.map(({ spec }) => spec.nodeName);
  return {
    type: "volume-held",
    claim: claim?.metadata.name,
    holders: [],
    nodes,
    attachment: attachments[0]?.metadata.name,
  };
}

function skippedClaim(cluster: Cluster, pod: Pod): StartProblem | undefined {
  const claim = claimsOf(cluster, pod).find(
    (each) =>
      !isBound(each) &&
      !each.spec.volumeName &&
      !each.metadata.annotations?.[SELECTED_NODE] &&
      waitsForConsumer(cluster.get("StorageClass", storageClassOf(each))),
  );
  return claim && { type: "claim-skipped", claim: claim.metadata.name };
}

function missingClaim(cluster: Cluster, pod: Pod): StartProblem | undefined {
  const namespace = namespaceOf(pod);
  if (cluster.gap("PersistentVolumeClaim", namespace)) return undefined;
  const name = claimNames(pod).find((each) => !cluster.get("PersistentVolumeClaim", each, namespace));
  return name ? { type: "reference", kind: "PersistentVolumeClaim", name } : undefined;
}

function missingNetwork(message: string): StartProblem | undefined {
  const name = /cannot find a network-attachment-definition \(([\w.-]+)\)/.exec(message)?.[1];
  return name ? { type: "reference", kind: "NetworkAttachmentDefinition", name } : undefined;
}

function missingReference(message: string): StartProblem | undefined {
  const [, key, kind, name] =
    /(?:couldn't find key (\S+) in )?(configmap|secret)s? (?:"|[\w.-]+\/)([\w.-]+)/i.exec(message) ?? [];
  if (!kind || !name || !(key || message.includes("not found"))) return undefined;
  return { type: "reference", kind: kind.toLowerCase() === "secret" ? "Secret" : "ConfigMap", name, key };
}

function ofNode(cluster: Cluster, pod: Pod, message: string, node: NodeInfo | undefined): StartProblem | undefined {
  if (/no space left/i.test(message)) return { type: "disk-full" };
  if (
    /failed to assign an IP|no IP addresses available|range is full|No more IPs|no available (IP|addresses)|Failed to allocate (address|pool)/i.test(
      message,
    )
  )
    return { type: "addresses" };
  if (/attachment limit|maximum number of (data )?disks|max(imum)? volumes? (count|limit)/i.test(message))
    return { type: "attach-limit" };
  if (/mount\.<type> helper|unknown filesystem type/.test(message)) return { type: "mount-helper" };
  const handler = /(?:no runtime for|failed to find runtime handler|RuntimeHandler) "?([\w.-]+)/.exec(message)?.[1];
  if (handler) return { type: "runtime", handler, runtimeClass: pod.spec.runtimeClassName };
  const [, unregistered, unlisted] =
    /driver name (\S+) not found in the list|does not contain driver ([\w.-]*\w)/.exec(message) ?? [];
  const driver = unregistered ?? unlisted;
  if (driver) return { type: "storage-driver", driver, agent: node && storageAgent(cluster, driver, node) };
  if (
    /network (plugin )?is not ready|cni plugin not initialized|failed to (setup|set up|create pod) network/i.test(
      message,
    )
  )
    return { type: "network", agent: node && networkAgent(cluster, node) };
  const path = /hostPath type check failed: (\S+)/.exec(message)?.[1];
  return path ? { type: "host-path", path } : undefined;
}

function ofContainer(
  cluster: Cluster,
  pod: Pod,
  { container, reason = "", message = "" }: Complaint,
): StartProblem | undefined {
  if (/Image/.test(reason)) {
    const failure = PULL_FAILURES.find(([, pattern]) => pattern.test(`${reason} ${message}`))?.[0] ?? "unknown";
    return { type: "image", image: allContainers(pod.spec).find(({ name }) => name === container)?.image, failure };
  }
  if (reason === "CrashLoopBackOff") return { type: "crash" };
  if (message.includes("runAsNonRoot")) return { type: "security" };
  if (/^Failed(Mount|AttachVolume|MapVolume)$/.test(reason)) {
    const claims = claimsOf(cluster, pod);
    const named = claims.filter(({ spec }) => spec.volumeName && message.includes(spec.volumeName));
    return { type: "mount", claims: namesOf(named.length > 0 ? named : claims) };
  }
  return reason === "" || JUST_WAITING.includes(reason) ? undefined : { type: "other" };
}

/** Events expire within an hour, so what the objects themselves show is looked at too. */
export function startProblem(cluster: Cluster, pod: Pod, complaint: Complaint): StartProblem | undefined {
  const { reason = "", message = "" } = complaint;
  // A container that has got as far as its image has its volumes.
  const mayLackVolume = !complaint.container || JUST_WAITING.includes(reason);
  return (
    (mayLackVolume
      ? (missingClaim(cluster, pod) ?? skippedClaim(cluster, pod) ?? heldVolume(cluster, pod, message))
      : undefined) ??
    missingNetwork(message) ??
    ofNode(cluster, pod, message, cluster.node(pod.spec.nodeName ?? "")) ??
    (/Image/.test(reason) ? undefined : missingReference(message)) ??
    ofContainer(cluster, pod, complaint)
  );
}
