import { sumBy, unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { LEAST_KEPT_SHARE } from "@/lib/diagnose/actor";
import { rangeDefaulting } from "@/lib/diagnose/admitted";
import { floorOf, requestParts } from "@/lib/diagnose/request-parts";
import { injectorOf } from "@/lib/k8s/injectors";
import { namespaceOf } from "@/lib/k8s/kinds";
import { amountOf, formatAmount } from "@/lib/k8s/quantity";
import { allContainers, isSidecar, podRequests } from "@/lib/k8s/requests";
import type { Container } from "@/lib/k8s/types/pod";
import { figuresLike } from "@/lib/k8s/units";
import type { ReasonOf } from "@/lib/scheduler/reasons";
import { quantityOf } from "../../phrases";
import { withSpec } from "../../plan/spec-edits";
import { COST } from "../costs";
import type { Obstacle, Remedy, WorkloadEdit } from "../remedy";
import { amountIn, capped, DEEPEST_CUT, largestPassing } from "./cap";

const SLIGHT_CUT = 0.8;

const RISKS = new Map([
  ["cpu", "it may run slower on a busy node"],
  ["memory", "it is among the first to be evicted if it uses more on a busy node"],
]);

/** The largest request with which the replicas fit these nodes, once their own room is given back. */
function sizeThatFits({ resource, asked, free }: ReasonOf<"insufficient">, obstacle: Obstacle): number {
  const { cluster, target, nodes, ownPods, oldPods, missing } = obstacle;
  const room = new Map(nodes.map((node) => [node.name, Math.max(0, node.free(resource))]));
  if (target.ref.kind === "DaemonSet") return free;
  const here = ownPods.filter(({ spec }) => room.has(spec.nodeName ?? ""));
  for (const pod of here) {
    const name = pod.spec.nodeName ?? "";
    room.set(name, (room.get(name) ?? 0) + (podRequests(pod, cluster.features).get(resource) ?? 0));
  }
  const needed = missing + here.filter((pod) => !oldPods.includes(pod)).length;
  const size = largestPassing(asked, (each) => sumBy(room.values(), (left) => Math.floor(left / each)) >= needed);
  return size < asked ? size : free;
}

function costOfCut(tooSmall: boolean, kept: number): number | undefined {
  if (!tooSmall && kept < DEEPEST_CUT) return undefined;
  const isGutted = !tooSmall || kept < LEAST_KEPT_SHARE;
  // Among pools, the one that takes the least away comes first.
  return (isGutted ? COST.shrinkToRoom : kept < SLIGHT_CUT ? COST.shrinkToNode : COST.trimRequest) + 1 - kept;
}

function caveats({ resource, asked }: ReasonOf<"insufficient">): Pick<WorkloadEdit, "weakens" | "alsoNeeds"> {
  const risk = RISKS.get(resource) ?? "it may be evicted when the disk fills";
  return {
    weakens: `The pod is promised less than the ${figuresLike(resource, asked).needed(asked)} of ${resource} that it asked for, so ${risk}.`,
    alsoNeeds: `Check that the program can do with that much ${resource}: podfit sees requests, not usage.`,
  };
}

function lowerChosen(
  reason: ReasonOf<"insufficient">,
  { cluster, pod, placement, target }: Obstacle,
  size: number,
): WorkloadEdit[] {
  const { resource, asked } = reason;
  const { spec } = placement.template;
  const cut = capped(pod, spec, "requests", resource, size);
  const original = Math.max(asked, podRequests(target.subject.pod, cluster.features).get(resource) ?? 0);
  const cost = costOfCut(reason.tooSmall, size / original);
  if (!cut || cost === undefined) return [];
  const podLevel = amountIn(pod.spec, "requests", resource) > size;
  const total = podLevel ? formatAmount(resource, size) : cut.quantity;
  const resources = { ...spec.resources, requests: { ...spec.resources?.requests, [resource]: total } };
  const title = `Request ${quantityOf(total, resource)} for ${podLevel ? "the pod" : listed(cut.containers)}`;
  const after = withSpec(placement, podLevel ? { ...cut.spec, resources } : cut.spec);
  return [{ id: `request ${resource}`, title, cost, after, ...caveats(reason) }];
}

/** Lowers only what the author did not choose: defaults, injected sidecars, and init containers, which run briefly. */
function lowerUnchosen(
  reason: ReasonOf<"insufficient">,
  { cluster, pod, placement, target }: Obstacle,
  size: number,
): WorkloadEdit[] {
  const { resource } = reason;
  const { spec, metadata } = placement.template;
  const written = (name: string): Container | undefined =>
    allContainers(target.before.template.spec).find((each) => each.name === name);
  // A bare pod's spec has its defaults in it already.
  const defaulted = requestParts(cluster, target.subject.pod, resource).filter(
    (part) => part.defaulted?.from === "limit-range",
  );
  const isUnsized = (own: Container | undefined): boolean =>
    own !== undefined &&
    (amountIn(own, "requests", resource) + amountIn(own, "limits", resource) === 0 ||
      defaulted.some(({ name }) => name === own.name));
  const annotationFor = (name: string): string | undefined =>
    written(name) ? undefined : injectorOf(name)?.annotations[resource];
  const unchosen = allContainers(pod.spec).filter((container) => {
    const own = written(container.name);
    if (!own) return annotationFor(container.name);
    return (
      amountIn(own, "requests", resource) === 0 ||
      isUnsized(own) ||
      (pod.spec.initContainers?.includes(container) && !isSidecar(container))
    );
  });
  const cut =
    amountIn(pod.spec, "requests", resource) > size
      ? undefined
      : capped(pod, spec, "requests", resource, size, unchosen);
  if (!cut || cut.containers.length === 0) return [];
  const isGutted = (container: Container): boolean =>
    amountOf(resource, cut.quantity) <
    floorOf(resource, amountIn(container, "requests", resource), isUnsized(written(container.name)));
  if (unchosen.some(isGutted)) return [];

  const keys = unique(cut.containers.flatMap((name) => annotationFor(name) ?? []));
  const annotations = { ...metadata?.annotations, ...Object.fromEntries(keys.map((key) => [key, cut.quantity])) };
  const template =
    keys.length > 0
      ? { metadata: { ...metadata, annotations }, spec: cut.spec }
      : { ...placement.template, spec: cut.spec };
  const isDefault = cut.containers.some((name) => isUnsized(written(name)));
  const range = isDefault ? rangeDefaulting(cluster, namespaceOf(pod), resource)?.metadata.name : undefined;
  const how =
    keys.length > 0
      ? `, with the injector's annotation ${listed(keys)}`
      : range
        ? `, in place of the default of LimitRange ${range}`
        : "";
  const title = `Request ${quantityOf(cut.quantity, resource)} for ${listed(cut.containers)}${how}`;
  const cost = COST.override + 1 - size / reason.asked;
  return [{ id: `request ${resource}`, title, cost, after: { ...placement, template }, ...caveats(reason) }];
}

/** Lowers a request to what the nodes have. Limits stay as they are. */
export const lowerRequest: Remedy = (reason, obstacle) => {
  if (reason.code !== "insufficient") return [];
  const size =
    sizeThatFits(reason, obstacle) - amountOf(reason.resource, obstacle.pod.spec.overhead?.[reason.resource]);
  // A default or a sidecar that no node could hold is not then given a whole node.
  const parts = reason.tooSmall ? requestParts(obstacle.cluster, obstacle.target.subject.pod, reason.resource) : [];
  const isPadding = parts[0]?.injected ?? parts[0]?.defaulted?.from === "limit-range";
  const modest = isPadding ? lowerUnchosen(reason, obstacle, Math.floor(size / 2)) : [];
  return [
    ...(modest.length > 0 ? modest : lowerUnchosen(reason, obstacle, size)),
    ...lowerChosen(reason, obstacle, size),
  ];
};
