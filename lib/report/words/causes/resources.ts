import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import type { LocalCluster } from "@/lib/cluster/local-cluster";
import type { Subject } from "@/lib/cluster/subject";
import { isDivisible, needsLargerNodes } from "@/lib/diagnose/actor";
import type { CauseOf, RequestPart, ResourceCause, Rewriter, Scope, Shortage } from "@/lib/diagnose/cause";
import { requestCure, supplyCure } from "@/lib/diagnose/cures";
import { fullName } from "@/lib/k8s/kinds";
import { type Figures, figuresLike } from "@/lib/k8s/units";
import { amountOfResource, resourceName } from "@/lib/k8s/words";
import { type CauseMessage, type CauseMessages, isOfDaemonSet } from "../cause-message";
import { holderName, place, poolList } from "../phrases";
import { agentClause, agentRemedy } from "./selection";

const SOURCES = {
  container: "container",
  sidecar: "sidecar",
  init: "init container",
  pod: "pod-level resources",
  overhead: "the overhead of RuntimeClass",
};

function setBy({ by = "a webhook" }: Rewriter): string {
  return `set by ${by}`;
}

function originOf({ injected, defaulted, rewritten }: RequestPart): string | undefined {
  if (rewritten && !injected) return setBy(rewritten);
  if (injected) return `which ${injected.by ? `the ${injected.by} webhook` : "a webhook"} injects`;
  if (defaulted?.from === "limit-range") return `the default of LimitRange ${code(defaulted.name)}`;
  return defaulted && "copied from its limit";
}

function partName(part: RequestPart): string {
  const { source, name } = part;
  const origin = originOf(part);
  if (source === "overhead" && !name) return "overhead";
  return `${SOURCES[source]}${name ? ` ${code(name)}` : ""}${origin ? `, ${origin}` : ""}`;
}

function figuresOf({ resource, asked, parts }: Shortage): Figures {
  return figuresLike(resource, asked, parts[0]?.quantity);
}

/** What the pod asks for and, unless that is one container's own request, how the sum comes about. */
function request(shortage: Shortage): string {
  const { resource, asked, parts } = shortage;
  const { needed } = figuresOf(shortage);
  const asks = `it requests ${needed(asked)} ${resourceName(resource)}`;
  const [only] = parts;
  if (!only || (parts.length === 1 && only.source === "container" && !originOf(only))) return asks;
  if (parts.length === 1) return `${asks} (for ${partName(only)})`;
  const terms = parts.map((part) => `${needed(part.amount)} for ${partName(part)}`);
  return `${asks} (${parts.slice(0, -1).some(originOf) ? terms.join(", plus ") : listed(terms)})`;
}

function enlarge({ name, sizedBy }: LocalCluster, resource: string): string {
  return `give ${name} more ${resourceName(resource)} ${sizedBy}`;
}

function tooBigCure(cause: CauseOf<"too-big">): string {
  const { unchosen, canMove, largerPools, scope, resource } = cause;
  if (unchosen) return requestCure(unchosen);
  const larger = scope.local ? enlarge(scope.local, resource) : "add larger nodes";
  if (needsLargerNodes(cause))
    return `${larger}${largerPools.length > 0 ? `, or let it into ${poolList(largerPools)}` : ""}, unless the request is a mistake`;
  if (canMove) return `move it to ${poolList(largerPools)}, or lower the request`;
  return `lower the request, or ${scope.local ? larger : "ask the platform team for larger nodes"}`;
}

function tooBig(cause: CauseOf<"too-big">): CauseMessage {
  const { resource, asked, allocatable, anywhere, scope, node } = cause;
  const { needed, offered } = figuresOf(cause);
  const holder =
    scope.nodes.length > 1
      ? `the largest node in pool ${code(scope.pool)}`
      : `node ${code(node.name)} in pool ${code(scope.pool)}`;
  return {
    says: `${request(cause)}, more than ${anywhere ? "any node of the cluster" : "its nodes"} could hold even when empty (${holder} has ${offered(allocatable)} allocatable, ${needed(asked - allocatable)} short)`,
    next: tooBigCure(cause),
    title: `Too much ${resourceName(resource)} for ${anywhere ? "any node" : `the nodes of ${code(scope.pool)}`}`,
  };
}

const RAISE_PRIORITY =
  "give the DaemonSet a higher priority so that it can displace other pods, as more nodes would not help";

function moreRoom({ pool, tie, narrowed, isFixed }: Scope): string {
  if (isFixed) return "move other pods off that node";
  if (tie) return `add a node to ${code(pool)} in ${codes(tie.values, "or")}`;
  return `add a node to ${code(pool)}${narrowed ? " that its selector matches" : ""}`;
}

/** Who has the room on the node that comes closest. */
function holding(cause: CauseOf<"full">): string {
  const { resource, holders, promisedTo } = cause;
  const [largest] = holders;
  if (promisedTo.length > 0)
    return `, as room is reserved for ${codes(promisedTo.map(fullName), "and", 3)}, which preempted there`;
  if (!largest) return "";
  return `, with ${figuresOf(cause).needed(largest.amount)} ${resourceName(resource)} requested by ${largest.own ? "its own replicas" : holderName(largest)}`;
}

function full(cause: CauseOf<"full">, subject: Subject): CauseMessage {
  const { resource, asked, free, allocatable, totalFree, fragmented, leaving, node, scope, unchosen } = cause;
  const { needed, offered } = figuresOf(cause);
  const { name, plural } = place(scope);
  const room = `${free > 0 ? `only ${offered(free)}` : "nothing"} free of ${offered(allocatable)} (${needed(asked - free)} short)`;
  const title = `Waiting for ${resourceName(resource)} in pool ${code(scope.pool)}`;
  if (leaving.length > 0) {
    const says = `${request(cause)}, and node ${code(node.name)} has ${room} because terminating pods still hold their room (${codes(leaving.map(fullName), "and", 3)})`;
    return { says, next: "it fits once they are gone, so look into them if they stay", title };
  }
  if (isOfDaemonSet(subject) && !plural) {
    const says = `as a DaemonSet pod it can run only on ${name}, where ${request(cause)} and finds ${room}${holding(cause)}`;
    return {
      says,
      next: unchosen ? requestCure(unchosen) : RAISE_PRIORITY,
      title: `A DaemonSet's node has no ${resourceName(resource)} left`,
    };
  }
  const where = plural ? `the emptiest of ${name.replace(/^all/, "the").replace(/^both/, "the 2")}` : name;

  const fragments = `, although the room is only fragmented: together they have ${offered(totalFree)} free`;
  const grow = scope.local ? enlarge(scope.local, resource) : moreRoom(scope);
  return {
    says: `${request(cause)}, but ${where} has ${room}${holding(cause)}${fragmented && plural ? fragments : ""}`,
    next: unchosen
      ? requestCure(unchosen)
      : `${grow}${isDivisible(resource) ? ", unless requests can be lowered" : ""}`,
    title,
  };
}

function notAdvertised(cause: CauseOf<"not-advertised">): CauseMessage {
  const { scope, resource, asked, elsewhere, substitutes, rivals, kindred, plugin, rewritten } = cause;
  const { name, plural } = place(scope);
  const asks = `it requests ${amountOfResource(resource, asked)}${rewritten ? ` (${setBy(rewritten)})` : ""}`;
  const offered = [...substitutes, ...rivals];
  const lacks = `${asks}, but ${name} ${plural ? "advertise" : "advertises"} ${offered.length > 0 ? `${codes(offered)} instead` : `none${kindred.length > 0 ? `, only ${codes(kindred, "and", 4)}` : ""}`}`;
  const title = `No ${resourceName(resource)} is advertised in ${code(scope.pool)}`;
  if (plugin) return { says: `${lacks}, because ${agentClause(plugin)}`, next: agentRemedy(plugin), title };
  if (substitutes[0] && elsewhere.length === 0)
    return {
      says: lacks,
      next: `request ${code(substitutes[0])}, or ask the platform team to offer ${code(resource)}`,
      title,
    };
  if (elsewhere.length > 0)
    return { says: `${lacks}, unlike ${poolList(elsewhere)}`, next: "point it at a pool that has the resource", title };
  const next = `${supplyCure(resource)}${offered.length === 0 && kindred.length > 0 ? ", unless the pod should ask for what is offered" : ""}`;
  return {
    says: offered.length + kindred.length > 0 ? lacks : `${asks}, which no node advertises`,
    next,
    title: `No node advertises ${resourceName(resource)}`,
  };
}

export const resourceMessages: CauseMessages<ResourceCause> = {
  "too-big": tooBig,
  full,
  "not-advertised": notAdvertised,
  "pod-slots": ({ scope, allocatable }, subject) => {
    const { name, is, plural } = place(scope);
    return {
      says: `${name} ${is} at the limit of ${counted(allocatable, "pod")}${plural ? " each" : ""}, whatever cpu and memory are free`,
      next: isOfDaemonSet(subject)
        ? RAISE_PRIORITY
        : scope.local
          ? `remove pods, or raise the kubelet's ${code("maxPods")}`
          : `${moreRoom(scope)}, or raise ${code("maxPods")}`,
      title: `Out of pod slots in ${code(scope.pool)}`,
    };
  },
};
