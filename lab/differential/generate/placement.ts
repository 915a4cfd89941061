import type { Random } from "./random";
import { among, labelSelector, nodeSelector } from "./selectors";
import {
  crowdedNodes,
  type Draw,
  EFFECTS,
  HOSTNAME,
  NAMESPACE_LABELS,
  NAMESPACES,
  NODE_LABELS,
  POD_LABELS,
  REGION,
  REVISION,
  someLabels,
  TAINT_KEYS,
  TAINT_VALUES,
  ZONE,
} from "./vocabulary";

const TOPOLOGY_KEYS = [HOSTNAME, ZONE, "rack", REGION, "disk"];

function toleration(random: Random): object {
  const effect = random.perhaps(0.6, EFFECTS);
  const tolerationSeconds = effect === "NoExecute" ? random.perhaps(0.5, [0, 60]) : undefined;
  if (random.chance(0.15)) return { operator: "Exists", effect, tolerationSeconds };
  const match = random.chance(0.5)
    ? { operator: "Exists" }
    : { operator: random.perhaps(0.5, ["Equal"]), value: random.pick(TAINT_VALUES) };
  return { key: random.pick(TAINT_KEYS), ...match, effect, tolerationSeconds };
}

function affinityTerm({ random, minor }: Draw, topologyKeys: string[]): object {
  const selector = random.maybe(0.95, () => labelSelector(random, POD_LABELS));
  const byRevision = selector && minor >= 31 && random.perhaps(0.2, ["matchLabelKeys", "mismatchLabelKeys"]);
  return {
    topologyKey: random.pick(topologyKeys),
    labelSelector: selector,
    namespaces: random.maybe(0.2, () => random.sample(NAMESPACES, 1, 2)),
    namespaceSelector: random.maybe(0.3, () => labelSelector(random, NAMESPACE_LABELS)),
    ...(byRevision && { [byRevision]: [REVISION] }),
  };
}

function podRules(draw: Draw, topologyKeys: string[]): object {
  const { random } = draw;
  const term = (): object => affinityTerm(draw, topologyKeys);
  return {
    requiredDuringSchedulingIgnoredDuringExecution: random.maybe(0.9, () => random.times(1, random.pick([1, 2]), term)),
    preferredDuringSchedulingIgnoredDuringExecution: random.maybe(0.1, () => [{ weight: 50, podAffinityTerm: term() }]),
  };
}

function spreadConstraint(random: Random, topologyKey: string): object {
  const required = random.chance(0.85);
  const selector = random.maybe(0.95, () => labelSelector(random, POD_LABELS));
  return {
    topologyKey,
    maxSkew: random.pick([1, 1, 2, 3]),
    whenUnsatisfiable: required ? "DoNotSchedule" : "ScheduleAnyway",
    labelSelector: selector,
    matchLabelKeys: selector && random.maybe(0.25, () => [REVISION]),
    minDomains: required ? random.perhaps(0.25, [2, 3, 4, 50]) : undefined,
    nodeAffinityPolicy: random.perhaps(0.4, ["Honor", "Ignore"]),
    nodeTaintsPolicy: random.perhaps(0.4, ["Honor", "Ignore"]),
  };
}

/** Where a pod that is to be judged wants to run. */
export function placement(draw: Draw): object {
  const { random } = draw;
  const spread = (): object[] => random.sample(TOPOLOGY_KEYS, 1, 2).map((key) => spreadConstraint(random, key));
  return {
    tolerations: random.times(0, 4, () => toleration(random)),
    nodeSelector: random.maybe(0.3, () => someLabels(random, NODE_LABELS, 0.25)),
    topologySpreadConstraints: random.maybe(0.35, spread),
    affinity: {
      nodeAffinity: random.maybe(0.35, () => ({ requiredDuringSchedulingIgnoredDuringExecution: nodeSelector(draw) })),
      podAffinity: random.maybe(0.25, () => podRules(draw, TOPOLOGY_KEYS)),
      podAntiAffinity: random.maybe(0.3, () => podRules(draw, TOPOLOGY_KEYS)),
    },
  };
}

/** Wants a crowded node, and has only such rules as an eviction might satisfy. */
export function contenderPlacement(draw: Draw): object {
  const { random } = draw;
  const nodeSelectorTerms = [{ matchExpressions: [among(HOSTNAME, random.sample(crowdedNodes(draw), 2, 4))] }];
  return {
    tolerations: [{ operator: "Exists" }],
    topologySpreadConstraints: random.maybe(0.4, () => [spreadConstraint(random, random.pick([HOSTNAME, ZONE]))]),
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
      podAntiAffinity: random.maybe(0.5, () => podRules(draw, [HOSTNAME, HOSTNAME, "rack"])),
    },
  };
}

/** A running pod's rules, mostly over small domains so that one pod does not close the whole cluster. */
export function residentPlacement(draw: Draw): object {
  const { random } = draw;
  const keys = [HOSTNAME, HOSTNAME, HOSTNAME, "rack", "rack", ZONE];
  return {
    affinity: {
      podAffinity: random.maybe(0.05, () => podRules(draw, keys)),
      podAntiAffinity: random.maybe(0.15, () => podRules(draw, keys)),
    },
  };
}
