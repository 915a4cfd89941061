import { compareText, groupBy, sumBy, unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { valueAt } from "@/lib/base/json-tree";
import { capitalise, code, codes } from "@/lib/base/prose";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { workloadOf } from "@/lib/cluster/ownership";
import type { Capped } from "@/lib/features/panel/capped";
import { type ReasonView, reasonViews } from "@/lib/features/panel/reasons";
import { type QueueView, queueView } from "@/lib/features/queue/view";
import { amountOf } from "@/lib/k8s/quantity";
import { podRequests } from "@/lib/k8s/requests";
import { matchesNodeSelector, ZONE_LABEL } from "@/lib/k8s/selectors";
import { formatTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import { amount, amountOfResource } from "@/lib/k8s/words";
import { templateOf } from "@/lib/k8s/workloads";
import { printYaml } from "@/lib/k8s/yaml";
import { admissionMessage } from "@/lib/report/words/causes/creation";
import { describePreemption } from "@/lib/report/words/preemption";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { conditionMessage } from "@/lib/scheduler/message";
import { obstacleName, reasonLabel } from "@/lib/scheduler/reasons";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { predictScaleUp } from "@/lib/simulate/scale-up/predict";
import { scalablePools } from "@/lib/simulate/scale-up/scalable-pools";
import { type DeviceMark, devicesOn } from "./devices";
import { podOf } from "./goals";
import type { Lesson, Played, Run } from "./lesson";
import { POOL_LABEL } from "./scenery";
import { appOf } from "./shortcuts";

export interface PodMark {
  id: string;
  app: string;
  /** `own` is of the workload in the picture, `old` of its release before, and `sibling` of another in the lesson. */
  role: "own" | "old" | "sibling" | "other" | "evicted";
  /** Of the node's room, from 0 to 1. */
  share: number;
  priority?: number;
}

export interface NodePicture {
  name: string;
  state: "hosts" | "fits" | "full" | "never" | "unknown";
  /** One or two words for each reason why it refuses. */
  blockers: string[];
  reasons: Capped<ReasonView>;
  labels: string[];
  taints: { text: string; isTolerated: boolean }[];
  pods: PodMark[];
  devices: DeviceMark[];
  room: string;
  usage?: { text: string; share: number };
}

export interface Picture {
  name: string;
  state: "running" | "pending" | "held" | "refused" | "empty";
  headline: string;
  /** Replicas that have no node. A stuck update has made just one. */
  waiting: number;
  /** The scheduler's own. */
  message?: string;
  note?: string;
  /** The fields that place the pod, as its owners made them. */
  placement: string;
  queue?: QueueView;
  groups: { title: string; disks: string[]; nodes: NodePicture[] }[];
}

type Verdict = Pick<NodePicture, "state" | "blockers" | "reasons">;

function verdictOn(filterResult: FilterResult, node: NodeInfo, { rollout }: Run): Verdict {
  const hosts = !rollout.stalled && rollout.placed.some((each) => each.node.name === node.name);
  const filterReasons = hosts ? [] : filterResult.reasonsOn([node]);
  const reasons = reasonViews(filterResult, filterReasons);
  const obstacles = reasons.items.map(({ obstacle }) => obstacle);
  const state = (["never", "full", "unknown"] as const).find((each) => obstacles.includes(each));
  const blockers = unique(filterReasons.map(({ reason }) => reasonLabel(reason)));
  return { state: state ?? (hosts ? "hosts" : "fits"), blockers, reasons };
}

function furnish(
  lesson: Lesson,
  { cluster, runs }: Played,
  run: Run,
  node: NodeInfo,
): Omit<NodePicture, keyof Verdict> {
  const { resource: wanted = "cpu", usage } = lesson;
  const resource = node.allocatable(wanted) > 0 ? wanted : "cpu";
  const total = node.allocatable(resource);
  const markOf = (pod: Pod, role: PodMark["role"]): PodMark => ({
    id: pod.metadata.name,
    app: appOf(pod),
    role,
    share: (podRequests(pod, cluster.features).get(resource) ?? 0) / total,
    priority: lesson.evictable && (pod.spec.priority ?? 0),
  });
  const roleOf = (pod: Pod): PodMark["role"] => {
    if (run.rollout.placed.some((each) => each.pod.metadata.name === pod.metadata.name)) return "own";
    const owner = workloadOf(cluster, pod);
    if (!owner || !runs.some(({ workload }) => workload.metadata.name === owner.metadata.name)) return "other";
    return owner.metadata.name === run.workload.metadata.name ? "old" : "sibling";
  };
  const evicted = runs.flatMap(({ rollout }) => rollout.evicted).filter(({ spec }) => spec.nodeName === node.name);
  const present = [...node.pods].map((pod) => markOf(pod, roleOf(pod)));
  const used = sumBy(node.pods, (pod) => amountOf(resource, valueAt(usage, [appOf(pod)]) as string | undefined));
  const shownLabels = [...(lesson.groupBy ? [POOL_LABEL] : []), ...(lesson.labels ?? [])];
  const { tolerations } = podOf(cluster, run).spec;
  return {
    name: node.name,
    labels: shownLabels.flatMap((key) => (node.labels[key] ? `${key}=${node.labels[key]}` : [])),
    taints: node.taints.map((taint) => ({ text: formatTaint(taint), isTolerated: tolerates(tolerations, taint) })),
    pods: [
      ...present.sort((a, b) => Number(a.role === "own") - Number(b.role === "own") || compareText(a.id, b.id)),
      ...evicted.map((pod) => markOf(pod, "evicted")),
    ],
    devices: devicesOn(cluster, node),
    room: `${amount(resource, node.free(resource))} of ${amount(resource, total)} ${resource.replace(/.*\//, "")} free`,
    usage: usage && { text: `${amount(resource, used)} really in use`, share: Math.min(1, used / total) },
  };
}

function whyNoScaleUp(filterResult: FilterResult, { workload }: Run): string | undefined {
  const { cluster, pod } = filterResult;
  const [pool] = scalablePools(cluster);
  const scaleUp = pool && predictScaleUp(cluster, pod, pool);
  if (scaleUp?.outcome === "at-limit") {
    const { resource, limit } = scaleUp.limit;
    return `A new node would take it, but would put NodePool ${code(scaleUp.group.name)} over its limit of ${amountOfResource(resource, limit)}.`;
  }
  if (scaleUp?.outcome !== "would-not-fit") return undefined;
  const obstacles = unique(scaleUp.filterReasons.map(({ reason }) => obstacleName(reason)));
  return `No node is added, as a new one would refuse ${code(workload.metadata.name)} too, because of ${listed(obstacles)}.`;
}

function summary(
  lesson: Lesson,
  filterResult: FilterResult,
  run: Run,
): Pick<Picture, "state" | "headline" | "message" | "note"> {
  const { replicas, placed, stalled: stuck, evicted } = run.rollout;
  if (run.hold) return { state: "held", headline: run.hold.headline, note: run.hold.why };
  const [refusal] = stuck?.refusals ?? [];
  if (refusal)
    return { state: "refused", headline: "Never created", note: `${capitalise(admissionMessage(refusal).says)}.` };
  if (replicas === 0) return { state: "empty", headline: "No pods asked for" };
  const tally = `${placed.length} of ${replicas} ${lesson.isUpdate ? "updated" : "running"}`;
  if (!stuck) {
    const victims = unique(evicted.map(appOf));
    const note = victims.length > 0 ? `It evicted ${codes(victims)}.` : undefined;
    return { state: "running", headline: capitalise(tally), note };
  }
  if (stuck.pod.spec.nodeName) {
    return { state: "refused", headline: "Not started", note: "It names its node, and no kubelet there lets it in." };
  }
  const note = lesson.evictable ? describePreemption(filterResult).text : whyNoScaleUp(filterResult, run);
  return {
    state: "pending",
    headline: placed.length === 0 && !lesson.isUpdate ? "Pending" : `Stuck at ${tally}`,
    message: conditionMessage(filterResult),
    note,
  };
}

/** The cluster as one workload meets it. */
export function pictureOf(lesson: Lesson, played: Played, run: Run): Picture {
  const { cluster } = played;
  const furnished = cluster.nodes.map((node) => ({ node, drawn: furnish(lesson, played, run, node) }));
  const disksAt = (node: NodeInfo): string[] =>
    cluster
      .list("PersistentVolume")
      .filter(({ spec }) => spec.nodeAffinity?.required && matchesNodeSelector(spec.nodeAffinity.required, node))
      .flatMap(({ spec }) => spec.claimRef?.name ?? []);
  const titleOf = ({ labels }: NodeInfo): string =>
    lesson.groupBy ? `Zone ${labels[ZONE_LABEL]}` : `${POOL_LABEL}=${labels[POOL_LABEL]}`;
  const { nodeSelector, tolerations, affinity, topologySpreadConstraints } = templateOf(run.workload).spec;
  const placement = printYaml({ nodeSelector, tolerations, affinity, topologySpreadConstraints });

  const queue = run.standing && queueView(cluster, run.standing);

  return withFilterResult(cluster, podOf(cluster, run), (filterResult) => ({
    name: run.workload.metadata.name,
    ...summary(lesson, filterResult, run),
    waiting: lesson.isUpdate ? Number(Boolean(run.rollout.stalled)) : run.rollout.replicas - run.rollout.placed.length,
    placement: placement.startsWith("{}") ? "# No selector, toleration or affinity." : placement,
    queue,
    groups: [...groupBy(furnished, ({ node }) => titleOf(node))]
      .sort(([a, some], [b, others]) => (lesson.groupBy ? 0 : others.length - some.length) || compareText(a, b))
      .map(([title, members]) => ({
        title,
        disks: unique(members.flatMap(({ node }) => disksAt(node))),
        nodes: members.map(({ node, drawn }) => ({ ...drawn, ...verdictOn(filterResult, node, run) })),
      })),
  }));
}
