import type { Random } from "./random";
import { type Draw, HOSTNAME, NODE_LABELS, someLabels } from "./vocabulary";

function requirement(random: Random, choices: Record<string, string[]>): object {
  const [key, values] = random.pick(Object.entries(choices));
  const operator = random.pick(["In", "In", "In", "NotIn", "Exists", "DoesNotExist"]);
  return { key, operator, values: operator.endsWith("In") ? random.sample(values, 1, 2) : undefined };
}

/** At times empty, which is not the same as absent. */
export function labelSelector(random: Random, choices: Record<string, string[]>): object {
  if (random.chance(0.08)) return {};
  if (random.chance(0.5)) return { matchExpressions: random.times(1, 2, () => requirement(random, choices)) };
  const [key, values] = random.pick(Object.entries(choices));
  return { matchLabels: { ...someLabels(random, choices, 0.1), [key]: random.pick(values) } };
}

export function among(key: string, values: string[]): object {
  return { key, operator: "In", values };
}

function nodeRequirement({ random, nodes }: Draw): object {
  if (random.chance(0.15)) return among(HOSTNAME, random.sample(nodes, 1, 4));
  if (random.chance(0.8)) return requirement(random, NODE_LABELS);
  return { key: "gen", operator: random.pick(["Gt", "Lt"]), values: [random.pick(["3", "7", "007", "10", "new"])] };
}

function nameRequirement({ random, nodes }: Draw): object {
  const name = random.chance(0.05) ? "gone" : random.pick(nodes);
  return { key: "metadata.name", operator: random.chance(0.8) ? "In" : "NotIn", values: [name] };
}

/** Required node affinity. Some selectors name a node in every term, as a DaemonSet's do. */
export function nodeSelector(draw: Draw): object {
  const { random } = draw;
  const byName = random.pick([0, 0, 0.2, 1]);
  const term = (): object => {
    const matchFields = random.maybe(byName, () =>
      random.times(1, random.pick([1, 1, 1, 2]), () => nameRequirement(draw)),
    );
    const matchExpressions = random.maybe(matchFields ? 0.3 : 0.95, () =>
      random.times(1, 2, () => nodeRequirement(draw)),
    );
    return { matchFields, matchExpressions };
  };
  return { nodeSelectorTerms: random.times(1, 3, term) };
}
