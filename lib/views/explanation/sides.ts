import { tieOf } from "@/lib/causes/volume-ties";
import type { Finding } from "@/lib/engine/judge";
import type { ReasonOf } from "@/lib/engine/reasons";
import { unique } from "@/lib/k8s/collections";
import { formatRequirement, formatSelector, labelValue } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Pod, PodAffinityTerm, Toleration } from "@/lib/k8s/types/pod";
import { amount, amountOfResource, code, count, list } from "@/lib/report/words/phrases";

/** What the pod asks, beside what the nodes have. */
export interface Sides {
  asks: string;
  has: string;
}

/** Admission gives every pod these. */
const DEFAULT_TOLERATIONS = new Set(["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"]);

function formatToleration({ key = "", operator, value = "", effect }: Toleration): string {
  return `${key}${operator === "Exists" ? "" : `=${value}`}${effect ? `:${effect}` : ""}`;
}

function tolerationsOf({ spec }: Pod, key: string): string {
  const all = spec.tolerations ?? [];
  const sameKey = all.filter((each) => each.key === key);
  const written = all.filter((each) => !each.key?.startsWith("node.kubernetes.io/"));
  const shown = sameKey.length > 0 && !DEFAULT_TOLERATIONS.has(key) ? sameKey : written;
  if (shown.length === 0) return "No toleration for it";
  return `Tolerates only ${list(shown.map((each) => code(formatToleration(each))))}`;
}

function labelsFound(key: string, found: string[], absent: boolean): string {
  if (found.length === 0) return `No ${code(key)} label`;
  return `${list(found.map(code))}${absent ? ", or no such label" : ""}`;
}

function selection({ requirement, found, absent }: ReasonOf<"requirement-unmet">): Sides {
  const { source, term, key } = requirement;
  const option = term && term.of > 1 ? `, option ${term.index + 1} of ${term.of}` : "";
  return {
    asks: `${code(formatRequirement(requirement))} (${source === "nodeSelector" ? source : `node affinity${option}`})`,
    has: source === "matchFields" ? "Other names" : labelsFound(key, found, absent),
  };
}

function podsIn({ labelSelector, topologyKey }: PodAffinityTerm): string {
  return `${code(formatSelector(labelSelector))} in the same ${code(topologyKey)}`;
}

function reach({ reason, nodes }: Finding): Sides | undefined {
  const tie = tieOf(reason);
  if (!tie?.values.length) return undefined;
  const values = unique(nodes.map(({ labels }) => labelValue(labels, tie.key)));
  const found = values.filter((value) => value !== undefined).sort();
  return {
    asks: `${list(tie.values.map(code), "or")}, for claim ${code(tie.claim)}`,
    has: labelsFound(tie.key, found, values.includes(undefined)),
  };
}

/** Undefined where a reason has no two sides, such as a claim that does not exist. */
export function sidesOf(finding: Finding, pod: Pod): Sides | undefined {
  const { reason } = finding;
  switch (reason.code) {
    case "untolerated-taint":
      return { asks: tolerationsOf(pod, reason.taint.key), has: code(formatTaint(reason.taint)) };
    case "requirement-unmet":
      return selection(reason);
    case "port-taken":
      return {
        asks: `Host port ${reason.port.port}/${reason.port.protocol}, for container ${code(reason.port.container)}`,
        has: `That port held by ${count(reason.holders.length, "pod")}`,
      };
    case "insufficient": {
      const size = (value: number): string => amount(reason.resource, Math.max(0, value));
      const has = reason.tooSmall
        ? `${size(reason.allocatable)} on an empty node`
        : `${size(reason.free)} free at most`;
      return {
        asks: amountOfResource(reason.resource, reason.asked),
        has: reason.allocatable === 0 ? "None advertised" : has,
      };
    }
    case "too-many-pods":
      return { asks: "One pod slot", has: `${reason.pods} of ${reason.allocatable} taken` };
    case "spread-key-missing":
      return { asks: `A spread over ${code(reason.constraint.topologyKey)}`, has: "No such label" };
    case "spread-skew": {
      const { maxSkew, topologyKey, minDomains } = reason.constraint;
      const fewest = reason.domains.reduce((least, name) => Math.min(least, reason.counts.get(name) ?? 0), Infinity);
      const floor = reason.tooFewDomains ? `0, as fewer than ${minDomains} domains exist` : reason.minimum;
      return {
        asks: `A skew of at most ${maxSkew} over ${code(topologyKey)}`,
        has: `A skew of ${fewest + Number(reason.selfMatches) - reason.minimum} with this pod; the lowest count is ${floor}`,
      };
    }
    case "affinity-key-missing":
      return { asks: `A pod with ${podsIn(reason.term)}`, has: "No such label" };
    case "affinity-unmet":
      return {
        asks: `A pod with ${podsIn(reason.term)}`,
        has: reason.partners.length > 0 ? "None: they run elsewhere" : "None, and none runs anywhere",
      };
    case "anti-affinity":
      return { asks: `No pod with ${podsIn(reason.term)}`, has: count(reason.pods.length, "such pod") };
    case "repelled":
      return {
        asks: `Its labels match ${code(formatSelector(reason.term.labelSelector))}`,
        has: `${count(reason.pods.length, "pod")} refusing such a pod in the same ${code(reason.term.topologyKey)}`,
      };
    case "volume-limit":
      return {
        asks: `${count(reason.adding, "more volume")} of ${code(reason.driver)}`,
        has: `${reason.used} of ${reason.limit} attached`,
      };
    case "devices-unavailable": {
      const matching = reason.offered.filter(({ matches }) => matches);
      const free = matching.filter(({ takenBy }) => !takenBy).length;
      const where = reason.selectors.length > 0 ? ` where ${list(reason.selectors.map(code))}` : "";
      return {
        asks: `${reason.count === "all" ? "All devices" : count(reason.count, "device")} of ${code(reason.deviceClass)}${where}`,
        has: `${reason.offered.length} offered, ${matching.length} matching, ${free} of those free`,
      };
    }
    default:
      return reach(finding);
  }
}
