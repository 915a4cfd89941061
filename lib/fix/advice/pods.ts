import { controllerRef } from "@/lib/cluster/ownership";
import { actorFor } from "@/lib/diagnose/actor";
import type { Cause, CauseOf } from "@/lib/diagnose/cause";
import { evictionCure, rejectionCure, startCure, waitsForOldPod } from "@/lib/diagnose/cures";
import type { StartProblem } from "@/lib/diagnose/start-problems";
import { DISK_FULL } from "@/lib/diagnose/symptoms";
import { isPending } from "@/lib/k8s/pods";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import type { UntitledDraft } from "../plan/plan";
import { deletePods, kubectl, withUndo } from "../plan/steps";
import { targetOf } from "../plan/target";
import { COST } from "../search/costs";
import { type AdviceContext, type Adviser, advise, askPlatform, platformTask, type Ranked, task } from "./adviser";
import { startAgent } from "./agents";

// The pod has a node, and does not start there.

/** Problems of one node, which a pod would not have on another. */
const OF_ONE_NODE: StartProblem["type"][] = ["disk-full", "network", "storage-driver", "attach-limit"];

function leaveNode(node: string, context: AdviceContext): Ranked[] {
  const { ref, pods, subject, before } = context.target;
  const stuck = pods.filter((pod) => isPending(pod) && pod.spec.nodeName === node);
  if (!controllerRef(subject.pod) || ref.kind === "DaemonSet" || before.template.spec.nodeName) return [];
  const fitsElsewhere = withFilterResult(context.cluster, subject.pod, ({ feasible }) =>
    feasible.some(({ name }) => name !== node),
  );
  if (!fitsElsewhere || stuck.length === 0) return [];
  const object = { kind: "Node", name: node };
  return advise(COST.loosen, {
    title: `Cordon ${node}, and delete the pod so that it is made again elsewhere`,
    target: object,
    steps: [withUndo(kubectl("cordon", object), kubectl("uncordon", object)), ...deletePods(stuck)],
    ...askPlatform(context, `look at node ${node}`, "the node cannot start its pod"),
  });
}

/** The object to look at or change, and a command that only reads. */
function aimOf(
  problem: StartProblem,
  { node, container = "" }: CauseOf<"not-starting">,
  { target }: AdviceContext,
): UntitledDraft {
  const { ref, subject } = target;
  const ofNode = { kind: "Node", name: node };
  switch (problem.type) {
    case "reference":
      return { target: { kind: problem.kind, namespace: ref.namespace, name: problem.name } };
    case "runtime":
      return { target: problem.runtimeClass ? { kind: "RuntimeClass", name: problem.runtimeClass } : ofNode };
    case "crash":
      return { target: ref, steps: [kubectl("logs", targetOf(subject.pod), "-c", container, "--previous")] };
    case "disk-full":
      return { target: ofNode, notes: [DISK_FULL.note ?? ""] };
    case "volume-held": {
      const risk =
        "Forcing a disk off a node that still writes to it can destroy its data, so podfit prints no command for that.";
      return { target: ref, notes: problem.holders.length === 0 ? [risk] : [] };
    }
    case "network":
    case "addresses":
    case "attach-limit":
    case "mount-helper":
    case "storage-driver":
      return { target: ofNode };
    default:
      return { target: ref };
  }
}

function curing(cause: Cause, cure: string, draft: UntitledDraft, why: string, context: AdviceContext): Ranked[] {
  const isOthers = actorFor(cause, context.target.ref.namespace, false) === "platform-team";
  return isOthers ? platformTask(context, COST.mendOther, cure, why, draft) : task(COST.mendOther, cure, draft);
}

function startPod(problem: StartProblem, cause: CauseOf<"not-starting">, context: AdviceContext): Ranked[] {
  const { cluster, target } = context;
  const { subject, before } = target;
  // An edit of the workload cures these.
  if (waitsForOldPod(problem, subject) || (problem.type === "claim-skipped" && before.template.spec.nodeName))
    return [];
  const node = cluster.node(cause.node);
  const why = `node ${cause.node} cannot start its pod${cause.message ? ` (${cause.message})` : ""}`;
  const cure =
    "agent" in problem && problem.agent && node
      ? startAgent(problem.agent, cluster.poolOf(node).name, "the pod then starts", context)
      : curing(cause, startCure(problem, cause, subject), aimOf(problem, cause, context), why, context);
  return [...cure, ...(OF_ONE_NODE.includes(problem.type) ? leaveNode(cause.node, context) : [])];
}

export const startPods: Adviser = (cause, context) => {
  const { ref, subject } = context.target;
  if (cause.code === "node-down") return leaveNode(cause.node, context);
  if (cause.code === "finished") {
    const cure = evictionCure(cause);
    return cure ? curing(cause, cure, { target: ref }, `its pod was evicted (${cause.message})`, context) : [];
  }
  if (cause.code === "not-starting") return cause.problem ? startPod(cause.problem, cause, context) : [];
  if (cause.code !== "kubelet-rejected" || cause.named) return [];
  const why = `the kubelet of ${cause.node} rejects its pods (${cause.message ?? cause.reason})`;
  return curing(cause, rejectionCure(cause, subject), { target: ref }, why, context);
};
