import { counted } from "@/lib/base/english";
import { code } from "@/lib/base/prose";
import type { NearMiss, NearMissOf, RequestAndLimit } from "@/lib/diagnose/near-misses/kinds";
import { amountOf } from "@/lib/k8s/quantity";
import { formatRequirement } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Toleration } from "@/lib/k8s/types/pod";
import { amount, podsLike } from "@/lib/k8s/words";
import type { CauseMessage } from "../cause-message";

function formatToleration({ key = "", value, effect }: Toleration): string {
  return `${key}${value ? `=${value}` : ""}${effect ? `:${effect}` : ""}`;
}

function nodeLabel({ written, meant, nodes, typo }: NearMissOf<"node-label">): CauseMessage {
  const [was, is] = [code(formatRequirement(written)), code(formatRequirement(meant))];
  const title = "A selector is almost right";
  if (typo === "retired") {
    return {
      says: `it selects the retired label ${code(written.key)}, which nodes now carry as ${code(meant.key)}`,
      next: "rename the key in the selector",
      title: `Uses the retired key ${code(written.key)}`,
    };
  }
  const hint = typo === "case" ? " (labels are case-sensitive)" : "";
  const says = `it selects ${was}, which no node has, while ${counted(nodes, "node")} ${nodes === 1 ? "has" : "have"} ${is}${hint}`;
  return { says, next: "correct the selector", title };
}

function toleration({ written, taint, typo }: NearMissOf<"toleration">): CauseMessage {
  const differs = typo === "retired" ? "" : `, with another ${typo}`;
  return {
    says: `it tolerates ${code(formatToleration(written))}, but the taint is ${code(formatTaint(taint))}${differs}`,
    next: "correct the toleration",
    title: "A toleration is almost right",
  };
}

function unit({ container, resource, written, meant }: NearMissOf<"unit">): CauseMessage {
  const side: keyof RequestAndLimit = written.request !== meant.request ? "request" : "limit";
  const [was = "", is = ""] = [written[side], meant[side]];
  const size = amountOf(resource, was);
  const reads =
    resource === "cpu"
      ? `${size / 1000} whole cores, more than any node has`
      : size > amountOf(resource, is)
        ? "far more than any node has"
        : was.endsWith("m")
          ? `${was.slice(0, -1)} thousandths of a byte`
          : amount(resource, size);
  return {
    says: `container ${code(container)} ${side === "request" ? "requests" : "is limited to"} ${code(`${resource}: ${was}`)}, which is ${reads}, where ${code(is)} was probably meant`,
    next: "correct the unit",
    title: `A ${resource} request has the wrong unit`,
  };
}

const NAMED = {
  schedulerName: "scheduler",
  priorityClassName: "PriorityClass",
  runtimeClassName: "RuntimeClass",
  claimName: "claim",
};

export function nearMissMessage(miss: NearMiss): CauseMessage {
  switch (miss.type) {
    case "node-label":
      return nodeLabel(miss);
    case "toleration":
      return toleration(miss);
    case "unit":
      return unit(miss);
    case "topology-key":
      return {
        says: `its ${code("topologyKey")} is ${code(miss.written)}, ${miss.typo === "retired" ? "a retired label" : "a label"} that no node has, while nodes do have ${code(miss.meant)}`,
        next: "correct the topology key",
        title: "A topology key is almost right",
      };
    case "pod-label":
      return {
        says: `its pod affinity asks for pods with ${code(formatRequirement(miss.written))}, which none has, while some have ${code(formatRequirement(miss.meant))}`,
        next: "correct the affinity's selector",
        title: "A pod affinity is almost right",
      };
    case "namespace":
      return {
        says: `its pod affinity looks for ${podsLike(miss.term)} only in namespace ${code(miss.written)}, and they run in ${code(miss.meant)}`,
        next: `add ${code(miss.meant)} to the term's ${code("namespaces")}`,
        title: "A pod affinity looks in the wrong namespace",
      };
    case "resource-name":
      return {
        says: `it asks for ${code(miss.written)}, which no node advertises, while some advertise ${code(miss.meant)}`,
        next: "correct the resource's name",
        title: "A resource name is almost right",
      };
    case "name":
      return {
        says: `it names ${NAMED[miss.field]} ${code(miss.written)}, which does not exist, while ${code(miss.meant)} does`,
        next: `correct ${code(miss.field)}`,
        title: `A ${NAMED[miss.field]} name is almost right`,
      };
  }
}
