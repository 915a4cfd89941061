import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isDaemonPod } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { containerStatuses } from "@/lib/k8s/pods";
import { allContainers } from "@/lib/k8s/requests";
import { ARCH_LABEL, OS_LABEL } from "@/lib/k8s/selectors";
import type { Pod } from "@/lib/k8s/types/pod";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { blockageOf } from "../blockage";
import type { Cause } from "../cause";
import { latestEvent } from "../events";
import { nearMisses } from "../near-miss";
import { asksTooLittle } from "../near-misses/resources";
import { labelValues } from "../node-facts";
import { type Complaint, JUST_WAITING, startProblem } from "../start-problems";
import { platformNode } from "./platform-nodes";
import { rejection } from "./rejected";

const KUBELET_EVENTS = [
  "FailedAttachVolume",
  "FailedMount",
  "FailedMapVolume",
  "FailedCreatePodSandBox",
  "NetworkNotReady",
  "FailedPrepareDynamicResources",
];
const OTHER_PLATFORM =
  /no match(ing manifest)? for (platform|\w+\/\w+)|cannot be used on this platform|exec format error|not match the (expected|specified) platform/i;

/** The kubelet's most useful message. A back-off message omits the original error, which an event may still have. */
function complaintOf(cluster: Cluster, pod: Pod): Complaint {
  const waiting = containerStatuses(pod).flatMap(({ name, state }): Complaint[] =>
    state?.waiting ? [{ container: name, ...state.waiting }] : [],
  );
  const failing = waiting.find(({ reason = "" }) => !JUST_WAITING.includes(reason));
  if (failing) {
    const pull = failing.reason?.includes("ImagePull") ? latestEvent(cluster, [pod], ["Failed"]) : undefined;
    return { ...failing, message: pull?.message ?? failing.message };
  }
  const event = latestEvent(cluster, [pod], ["FailedAttachVolume"]) ?? latestEvent(cluster, [pod], KUBELET_EVENTS);
  return event ? { reason: event.reason, message: event.message } : (waiting[0] ?? {});
}

function wrongPlatform(cluster: Cluster, pod: Pod, node: NodeInfo, complaint: Complaint): Cause | undefined {
  const { reason = "", message = "", container } = complaint;
  const isWindows = node.labels[OS_LABEL] === "windows";
  const choseSystem = JSON.stringify([pod.spec.nodeSelector, pod.spec.affinity?.nodeAffinity, pod.spec.os]).includes(
    "windows",
  );
  const strayedToWindows =
    isWindows && !choseSystem && /ImagePull/.test(reason) && !/not found|denied|unauthorized/i.test(message);
  if (!OTHER_PLATFORM.test(message) && !strayedToWindows) return undefined;
  const key = isWindows || /operating system "windows"/.test(message) ? OS_LABEL : ARCH_LABEL;
  const has = node.labels[key] ?? "";
  const wanted = labelValues(cluster, key).find((value) => value !== has);
  const image = allContainers(pod.spec).find(({ name }) => name === container)?.image;
  return { code: "wrong-platform", node: node.name, pool: cluster.poolOf(node).name, key, has, wanted, image, reason };
}

function nodeDown({ name, object }: NodeInfo): Cause | undefined {
  const ready = object.status?.conditions?.find(({ type }) => type === "Ready");
  return ready && ready.status !== "True" ? { code: "node-down", node: name, detail: ready.message } : undefined;
}

/** Init containers run in order, so the one at work is the last that no longer waits. */
function initialising({ spec, status }: Pod, { reason }: Complaint): string | undefined {
  const waits = (name: string): boolean =>
    status?.initContainerStatuses?.some((each) => each.name === name && each.state?.waiting) ?? false;
  return reason === "PodInitializing" ? spec.initContainers?.findLast(({ name }) => !waits(name))?.name : undefined;
}

function ofKubelet(cluster: Cluster, pod: Pod): Cause {
  const name = pod.spec.nodeName ?? "";
  const node = cluster.node(name);
  const complaint = complaintOf(cluster, pod);
  const ofNode = node && (nodeDown(node) ?? wrongPlatform(cluster, pod, node, complaint));
  if (ofNode) return ofNode;
  const problem = startProblem(cluster, pod, complaint);
  return { code: "not-starting", node: name, ...complaint, problem, initialising: initialising(pod, complaint) };
}

/** A pod in phase Running whose container keeps failing, or whose node has stopped answering. */
export function failingWhileRunning(cluster: Cluster, pod: Pod): Cause | undefined {
  const node = cluster.node(pod.spec.nodeName ?? "");
  const isFailing = pod.status?.containerStatuses?.some(
    ({ state }) => state?.waiting?.reason && !JUST_WAITING.includes(state.waiting.reason),
  );
  return isFailing ? ofKubelet(cluster, pod) : node && nodeDown(node);
}

/** Why a pod that has a node has not started. */
export function notStarting(subject: Subject, filterResult: FilterResult): [Cause, ...Cause[]] {
  const { cluster } = filterResult;
  const { pod } = subject;
  const name = pod.spec.nodeName ?? "";
  const node = cluster.node(name);
  const ofPlatform = node && isDaemonPod(pod) && platformNode(blockageOf(filterResult, cluster.poolOf(node)));
  const refusal = ofPlatform || rejection(subject, filterResult);
  if (refusal) return [refusal];
  if (!node && !cluster.gap("Node")) return [{ code: "node-gone", node: name, by: "nodeName" }];
  const cause = ofKubelet(cluster, pod);
  if (cause.code !== "not-starting") return [cause];
  const misses = nearMisses(filterResult).filter(
    (miss) => miss.type === "unit" && miss.written.limit !== miss.meant.limit && asksTooLittle(miss),
  );
  return misses.length > 0 ? [{ code: "near-miss", misses }, cause] : [cause];
}
