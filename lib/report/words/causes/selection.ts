import { groupBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, codes, quote } from "@/lib/base/prose";
import { platformOf, virtualPlatformOf } from "@/lib/cluster/platform-taints";
import type { Subject } from "@/lib/cluster/subject";
import { taintKind } from "@/lib/cluster/taint-kinds";
import type { Agent, CauseOf, Imposed, SelectionCause } from "@/lib/diagnose/cause";
import { needsRestart, platformCure } from "@/lib/diagnose/cures";
import { fullName } from "@/lib/k8s/kinds";
import { ARCH_LABEL, formatRequirement, isParsable, OS_LABEL } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import { taintList } from "@/lib/k8s/words";
import { obstacleName, reasonClause } from "@/lib/scheduler/reasons";
import type { CauseMessage, CauseMessages } from "../cause-message";
import { place, poolList } from "../phrases";
import { obstacleList } from "../reasons";
import { nearMissMessage } from "./near-misses";

/** Why an agent is not doing its work on a node. */
export function agentClause({ workload, state, untolerated, unmet, waiting }: Agent): string {
  const name = `${workload.kind} ${code(fullName(workload))}`;
  return {
    untolerated: `${name} does not tolerate the ${taintList(untolerated)} and so has no pod there`,
    "not-selected": `${name} selects ${unmet ? code(unmet) : "other nodes"} and so has no pod there`,
    "not-running": `the pod of ${name} is not running there${waiting ? ` (${code(waiting)})` : ""}`,
    running: `${name} runs there without effect`,
  }[state];
}

export function agentRemedy({ workload, state }: Agent): string {
  const name = code(workload.metadata.name);
  if (state === "untolerated") return `add that toleration to ${name}`;
  return state === "not-selected" ? `label the nodes or change the selector of ${name}` : `check the logs of ${name}`;
}

function imposedClause(imposed: Imposed): string {
  const selector = `adds the selector ${code(formatRequirement(imposed.requirement))} to it`;
  if (imposed.kind === "webhook") return `a webhook or a cluster-wide default ${selector}`;
  const object = `${imposed.kind} ${code(imposed.name)}`;
  return imposed.kind === "Namespace"
    ? `the annotation ${code(imposed.annotation)} of ${object} ${selector}`
    : `${object} ${selector}`;
}

/** No edit of the workload undoes what admission adds, so it is that object which must change. */
function withImposed(message: CauseMessage, imposed: Imposed | undefined): CauseMessage {
  if (!imposed) return message;
  const next = {
    Namespace: "change or empty that annotation, as admission undoes any edit of the workload's selector",
    RuntimeClass: "give that class nodes with its runtime and label, or correct its selector",
    webhook: "exempt the workload from that rule, as admission undoes any edit of its selector",
  }[imposed.kind];
  const title = `Admission adds the selector ${code(formatRequirement(imposed.requirement))}`;
  const rest = message.says.replace(`it selects ${code(formatRequirement(imposed.requirement))}, but `, "");
  return { says: `${imposedClause(imposed)}, ${rest === message.says ? "and" : "but"} ${rest}`, next, title };
}

function labelNowhere({ requirements, offered, isOwnNode }: CauseOf<"label-nowhere">): CauseMessage {
  const wanted = codes(requirements.map(formatRequirement));
  const [{ key = "", operator = "" } = {}] = requirements;
  const title = `No node matches ${wanted}`;
  if (requirements.some((each) => each.source === "matchExpressions" && !isParsable(each))) {
    return {
      says: `its node affinity requires ${wanted}, which is not a valid label value and so matches no node`,
      next: "correct the value",
      title,
    };
  }
  const isPlatform = key === OS_LABEL || key === ARCH_LABEL;
  const others =
    offered.length === 0
      ? `no node has the label ${code(key)} at all`
      : `${isPlatform ? "all nodes are" : `nodes have ${code(key)} set only to`} ${codes(offered, "or")}`;
  const isExclusion = operator === "NotIn" || operator === "DoesNotExist";
  const says = isExclusion
    ? `it requires ${wanted}, which rules out every node`
    : `it selects ${wanted}, but ${others}`;
  return {
    says,
    next: isOwnNode
      ? "give the node that label, or change the selector"
      : `change the selector, or ask the platform team for ${isPlatform ? "such nodes" : "nodes with that label"}`,
    title,
  };
}

function labelsConflict({ requirements }: CauseOf<"labels-conflict">): CauseMessage {
  const clauses = requirements.map(({ requirement, pools }) =>
    requirement.source === "matchFields" && requirement.operator === "In"
      ? `it is tied to node ${codes(requirement.values ?? [], "or")}`
      : `${code(formatRequirement(requirement))} holds in ${poolList(pools)}`,
  );
  return {
    says: `no node meets all its selectors at once: ${listed(clauses)}`,
    next: "drop or change one of them",
    title: "Selectors that no node meets together",
  };
}

function platformNode(cause: CauseOf<"platform-node">, subject: Subject): CauseMessage {
  const { scope, platform, agent, optedOut, said } = cause;
  const next = platformCure(cause, subject);
  const title = `Not taken by ${platform.name}`;
  const optOut = optedOut && `its annotation ${code(`${optedOut}: ec2`)} keeps it off ${platform.name}`;
  if (said !== undefined)
    return {
      says: `it is left to ${platform.name}${said ? `, which says ${quote(said)}` : ""}`,
      next,
      title: `Left to ${platform.name}`,
    };
  if (!scope) return { says: `the cluster has no nodes, and ${optOut}`, next, title };
  const { name, plural } = place(scope);
  const owned = `${name} ${plural ? "belong" : "belongs"} to ${platform.name}`;
  if (agent)
    return {
      says: `${owned}, which runs no DaemonSet pods`,
      next,
      title: `A DaemonSet selects nodes of ${platform.name}`,
    };
  const taints = scope.nodes[0]?.taints.filter(platformOf) ?? [];
  return {
    says: `${owned}${taints.length > 0 ? ` (${taintList(taints)})` : ""}, where a toleration is no use: ${platform.expects}${optOut ? `, but ${optOut}` : ""}`,
    next,
    title,
  };
}

const RESERVED_FOR = { system: "system add-ons", "control-plane": "the control plane" } as Record<string, string>;

function stepPastTaint({ scope, taints, chosen, basis, noWorkers, onlyForAddOns }: CauseOf<"untolerated">): string {
  if (onlyForAddOns) return "add a pool for workloads, unless this one belongs beside the add-ons";
  if (noWorkers) return "remove that taint or join a worker node, since a toleration helps this one workload only";
  if (chosen) return "add the toleration, since its selector asks for that pool";
  if (basis === "policy") return `add the toleration for ${code(scope.pool)}, where the policy puts it`;
  const reserved = taints.map((taint) => RESERVED_FOR[taintKind(taint)]).find(Boolean);
  if (reserved)
    return `tolerate the taint if it belongs beside ${reserved}, or else ask the platform team for other nodes`;
  if (basis === "guess") return "choose a pool, and tolerate its taint";
  return `add the toleration, if it belongs in ${code(scope.pool)}`;
}

function untolerated(cause: CauseOf<"untolerated">): CauseMessage {
  const { scope, taints, others } = cause;
  const { name, has } = place(scope);
  const platform = taints.map(platformOf).find(Boolean) ?? (scope.nodes[0] && virtualPlatformOf(scope.nodes[0]));
  const setting = cause.noWorkers
    ? ", and the cluster has no worker node"
    : cause.onlyForAddOns
      ? ", and every node is reserved for the cluster's add-ons"
      : platform
        ? ` (${platform.name} sets it: ${platform.expects})`
        : "";
  const next = stepPastTaint(cause);
  if (!others) {
    return {
      says: `it does not tolerate the ${taintList(taints)}, which ${name} ${has}${setting}`,
      next,
      title: `No toleration for pool ${code(scope.pool)}`,
    };
  }
  const each = [{ pool: scope.pool, taints }, ...others].map(
    (other) => `${code(other.pool)} has ${codes(other.taints.map(formatTaint))}`,
  );
  return {
    says: `every pool is tainted and it tolerates none of the taints: ${listed(each)}`,
    next,
    title: "Tolerates no pool's taint",
  };
}

function unwell(cause: CauseOf<"nodes-unwell">): CauseMessage {
  const { scope, taint, detail, agent } = cause;
  const { state, cure } = cause.symptom;
  const { name, is, plural } = place(scope);
  if (agent?.isOwn && agent.state === "untolerated")
    return {
      says: `${name} ${is} ${state} (${taintList([taint])}), and this is the workload that lifts that taint, so it waits for itself`,
      next: "add the toleration to this workload, and to no other",
      title: "Waits for the taint that it should lift",
    };
  return {
    says: `${name} ${is} ${state} (${taintList([taint])}${detail ? `: ${quote(detail)}` : ""})${agent ? `, and ${agentClause(agent)}` : ""}`,
    next: agent
      ? needsRestart(cause)
        ? `restart the pod of ${code(agent.workload.metadata.name)} there, since it lifts the taint only as it starts`
        : agentRemedy(agent)
      : `${cure} ${plural ? "the nodes" : "the node"}, as tolerating the taint would only hide the fault`,
    title: `Nodes of ${code(scope.pool)} are ${state}`,
  };
}

function nodeGone({ node, by }: CauseOf<"node-gone">): CauseMessage {
  const title = "Tied to a node that does not exist";
  const gone = `node ${code(node)}, which is not in the cluster`;
  if (by === "daemon-set")
    return { says: `its DaemonSet made it for ${gone} any more`, next: "the controller will delete it", title };
  if (by === "nodeName")
    return {
      says: `its ${code("nodeName")} binds it to ${gone}, so no scheduler or kubelet will take it`,
      next: `remove ${code("nodeName")} and recreate the pod`,
      title,
    };
  return {
    says: `it selects ${gone} and may have been replaced`,
    next: "select a pool label in place of the node's name",
    title,
  };
}

export const selectionMessages: CauseMessages<SelectionCause> = {
  "near-miss": ({ misses }) => {
    const messages = misses.map(nearMissMessage);
    const next = listed(unique(messages.flatMap((each) => each.next ?? []))).replace(/(?<=(?:,| and) )correct /g, "");
    return { says: messages.map(({ says }) => says).join(", and "), next, title: messages[0]?.title ?? "" };
  },
  "label-nowhere": (cause) => withImposed(labelNowhere(cause), cause.imposed),
  "labels-conflict": (cause) => withImposed(labelsConflict(cause), cause.imposed),
  "selector-imposed": ({ imposed }) => ({ says: imposedClause(imposed), title: "Admission adds a selector" }),
  "platform-node": platformNode,
  "empty-term": () => ({
    says: "its required node affinity has only empty terms, and an empty term matches no node",
    next: "remove the affinity or fill it in",
    title: "An empty node affinity",
  }),
  "node-gone": nodeGone,
  untolerated,
  cordoned: ({ scope, keeper }) => {
    const { name, is, plural } = place(scope);
    return {
      says: `${name} ${is} cordoned${keeper ? ` by ${keeper.name} (${code(keeper.mark)})` : ""}`,
      next: keeper
        ? `let ${keeper.name} finish, or find out why it is stuck`
        : `uncordon ${plural ? "the nodes" : "the node"}, or finish the drain or upgrade`,
      title: `Nodes of ${code(scope.pool)} are cordoned`,
    };
  },
  "nodes-unwell": unwell,
  "other-pools": ({ pools }) => {
    const alike = [...groupBy(pools, ({ reason }) => obstacleList([reason]))].map(
      ([obstacle, group]) =>
        `${poolList(group.map(({ pool }) => pool))} ${group.length === 1 ? "is" : "are"} ruled out by ${obstacle}`,
    );
    return { says: listed(alike, "and", 3), title: "Other pools are closed too" };
  },
  "filter-fails": ({ scope, reason }) => ({
    says: `${obstacleName(reason)} rules out ${place(scope).name}: ${reasonClause(reason, { many: place(scope).plural, name: (pods) => counted(pods.length, "pod") })}`,
    title: `Ruled out by ${obstacleName(reason)}`,
  }),
  "no-nodes": () => ({
    says: "the cluster has no nodes",
    next: "add nodes, or find out why none has joined",
    title: "No nodes",
  }),
};
