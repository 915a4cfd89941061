import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import { lacksOnlyRoom } from "@/lib/diagnose/actor";
import type { CauseOf, Closed, NeighbourCause } from "@/lib/diagnose/cause";
import { lacksNodePerReplica, serviceCure } from "@/lib/diagnose/cures";
import { domainNoun, podsLike, portName } from "@/lib/k8s/words";
import { NAMESPACE_DEFECT } from "@/lib/scheduler/plugins/inter-pod-affinity/reasons";
import { podsPerDomain } from "@/lib/scheduler/plugins/pod-topology-spread/reasons";
import type { Reason } from "@/lib/scheduler/reasons";
import type { CauseMessage, CauseMessages, MessageFor } from "../cause-message";
import { holderList, place } from "../phrases";
import { obstacleList } from "../reasons";

function closedClause({ nodes, reasons, domains }: Closed): string {
  const name = nodes[0]?.name ?? "";
  const which =
    nodes.length !== 1 ? "the nodes there are" : domains.includes(name) ? "that node is" : `its node ${code(name)} is`;
  return reasons.length === 0 ? "it cannot use the nodes there" : `${which} ruled out by ${obstacleList(reasons)}`;
}

function spreadRemedy(closed: Closed): string {
  const has = (wanted: Reason["code"]): boolean => closed.reasons.some((reason) => reason.code === wanted);
  if (lacksOnlyRoom(closed))
    return `make room in ${codes(closed.domains, "or")}, unless the constraint can be loosened`;
  if (has("requirement-unmet")) return `set ${code("nodeAffinityPolicy: Honor")}, so that such nodes do not count`;
  if (has("untolerated-taint") || has("cordoned"))
    return `set ${code("nodeTaintsPolicy: Honor")}, so that such nodes do not count`;
  return "loosen the constraint, or the rule that it clashes with";
}

function spread({ skew, closed }: CauseOf<"spread">): CauseMessage {
  const { constraint, counts, tooFewDomains } = skew;
  const noun = domainNoun(constraint.topologyKey);
  const rule = `its spread over ${code(constraint.topologyKey)} (${code(`maxSkew: ${constraint.maxSkew}`)})`;
  if (tooFewDomains && closed.domains.length === 0) {
    return {
      says: `${rule} asks for ${code(`minDomains: ${constraint.minDomains}`)}, and with only ${counted(counts.size, noun)} each is capped at ${counted(constraint.maxSkew, "pod")}`,
      next: `lower ${code("minDomains")}, or ask the platform team for nodes in another ${noun}`,
      title: `Spread asks for more ${noun}s than exist`,
    };
  }
  const tally = noun === "node" ? "" : ` (so far ${podsPerDomain(counts)})`;
  return {
    says: `${rule} allows the next pod only in ${codes(closed.domains, "or")}${tally}, and ${closedClause(closed)}`,
    next: spreadRemedy(closed),
    title: `Spread waits for ${codes(closed.domains, "or")}`,
  };
}

function antiAffinity({ scope, term, holders, domains, widened }: CauseOf<"anti-affinity">): CauseMessage {
  const noun = domainNoun(term.topologyKey);
  const { name, has } = place(scope);
  const key = code(term.topologyKey);
  if (holders.every(({ own }) => own)) {
    const taken =
      noun === "node"
        ? `${name} already ${has} one`
        : `${domains === 1 ? `the only ${noun}` : `each of the ${domains} ${noun}s`} of pool ${code(scope.pool)} already has one`;
    return {
      says: `its required anti-affinity allows one replica per ${key}, and ${taken}`,
      next: `make the rule preferred, or ask the platform team for another ${noun}`,
      title: `More replicas than ${noun}s, under anti-affinity`,
    };
  }
  return {
    says: `its required anti-affinity forbids sharing a ${noun} (${key}) with ${podsLike(term)}, which rules out ${name} because of ${holderList(holders)}${widened ? ` (${NAMESPACE_DEFECT})` : ""}`,
    next: widened
      ? `add an ${code("Exists")} expression to the ${code("namespaceSelector")}, or list the namespaces`
      : `narrow the rule or make it preferred, or ask the platform team for another ${noun}`,
    title: "Anti-affinity leaves no node",
  };
}

function portTaken(cause: CauseOf<"port-taken">): CauseMessage {
  const { scope, ports, hostNetwork, holders, service } = cause;
  const named = `${ports.length > 1 ? "ports" : "port"} ${listed(ports.map(portName))}`;
  const is = ports.length > 1 ? "are" : "is";
  const why = service
    ? ` for LoadBalancer Service ${code(`${service.namespace}/${service.name}`)}`
    : hostNetwork
      ? ` (with ${code("hostNetwork: true")}, every container port is one)`
      : "";
  const grow = scope.local
    ? "run one replica for each node"
    : "add a node for each further replica, unless fewer replicas will do";
  const move = lacksNodePerReplica(cause)
    ? grow
    : holders.every(({ own }) => own)
      ? "drop the host port, since it allows one replica per node, or ask the platform team for more nodes"
      : "move it to a free port, in the program's own settings too";
  return {
    says: `it needs host ${named}${why}, which ${is} held by ${holderList(holders)} on ${place(scope).name}`,
    next: service ? serviceCure(service) : move,
    title: `Host ${named} ${is} taken`,
  };
}

function deadlock(cause: CauseOf<"rollout-deadlock">, subject: Subject, messageFor: MessageFor): CauseMessage {
  const { workload, budget, replicas, oldPods, over } = cause;
  const written = workload.kind === "Deployment" ? (workload.spec.strategy?.rollingUpdate?.maxUnavailable ?? "25%") : 0;
  const isZero = budget.maxUnavailable === 0;
  const rounding =
    isZero && /^[1-9].*%$/.test(String(written)) ? ` of ${counted(replicas, "replica")} rounds down to 0 and` : "";
  const limit = `${code(`maxUnavailable: ${written}`)}${rounding} lets ${isZero ? "none" : "no more"} of the ${counted(oldPods.length, "old pod")} leave first`;
  const remedy = isZero
    ? `set ${code("maxUnavailable: 1")} and ${code("maxSurge: 0")}`
    : `raise ${code("maxUnavailable")}`;
  return {
    says: `the rollout cannot finish: ${messageFor(over, subject).says}, while ${oldPods.length === 1 && isZero ? limit.replace(/lets none of.*/, "keeps the old pod from leaving first") : limit}`,
    next: remedy,
    title: "A rollout is deadlocked",
  };
}

export const neighbourMessages: CauseMessages<NeighbourCause> = {
  "port-taken": portTaken,
  "anti-affinity": antiAffinity,
  repelled: ({ scope, term, holders }) => ({
    says: `the required anti-affinity of ${holderList(holders)} keeps ${podsLike(term)}, such as this one, out of the same ${code(term.topologyKey)}, which rules out ${place(scope).name}`,
    next: holders.every(({ own }) => own)
      ? "replace the old pods, which still carry the rule"
      : "narrow that rule, unless this pod's labels can change",
    title: "Kept out by other pods' anti-affinity",
  }),
  "no-partner": ({ terms, namespaces, waiting }) => {
    const wanted = `its required affinity needs ${listed(terms.map(podsLike))}${terms.length > 1 ? " (one pod must match them all)" : ""}`;
    const isWaiting = waiting.length > 0;
    return {
      says: isWaiting
        ? `${wanted}, and none runs yet because ${holderList(waiting)} cannot be scheduled either`
        : `${wanted}, and none runs in ${namespaces.length === 0 ? "a namespace that it selects" : `namespace ${codes(namespaces, "or")}`}`,
      next: isWaiting ? "solve that first" : "start those pods, or correct or drop the affinity",
      title: isWaiting ? "Waiting for another Pending pod" : "Affinity to pods that do not run",
    };
  },
  "partner-out-of-reach": ({ term, partners, closed }) => {
    const where =
      closed.domains.length > 0
        ? `in ${codes(closed.domains, "or")}, and ${closedClause(closed)}`
        : "on nodes without that label";
    return {
      says: `its required affinity needs the same ${code(term.topologyKey)} as ${holderList(partners)}, which is ${where}`,
      next: lacksOnlyRoom(closed)
        ? `make room in ${codes(closed.domains, "or")}, unless the affinity can be a mere preference`
        : "let it use those nodes, or make the affinity preferred",
      title: "Affinity to pods that it cannot join",
    };
  },
  "topology-key-missing": ({ scope, rule, key, anywhere }) => {
    const { name, plural } = place(scope);
    return {
      says: `its ${rule === "spread" ? "spread constraint" : "pod affinity"} goes by the label ${code(key)}, which ${anywhere ? "no node has" : `${name} ${plural ? "lack" : "lacks"}`}`,
      next: `make that rule a preference, use a ${code("topologyKey")} that the nodes have, or ask the platform team to label them`,
      title: `Nodes lack the topology label ${code(key)}`,
    };
  },
  spread,
  "rollout-deadlock": deadlock,
};
