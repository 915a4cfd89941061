// Few names and values, so that independently generated objects keep running into each other.
import type { Random } from "./random";

/** What every part of the generator draws on. */
export interface Draw {
  random: Random;
  /** The 34 of 1.34.3: only what that release accepts is made. */
  minor: number;
  nodes: string[];
}

export const HOSTNAME = "kubernetes.io/hostname";
export const ZONE = "topology.kubernetes.io/zone";
export const REGION = "topology.kubernetes.io/region";
export const BETA_ZONE = "failure-domain.beta.kubernetes.io/zone";
export const BETA_REGION = "failure-domain.beta.kubernetes.io/region";

export const ZONES = ["z1", "z2", "z3"];
export const REGIONS = ["r1", "r2"];

export const NODE_LABELS: Record<string, string[]> = {
  [ZONE]: ZONES,
  [REGION]: REGIONS,
  rack: ["k1", "k2", "k3", "k4", "k5", "k6"],
  disk: ["ssd", "SSD", "hdd", ""],
  gen: ["3", "007", "7", "10", "new"],
};

export const POD_LABELS: Record<string, string[]> = { app: ["web", "db", "cache"], tier: ["front", "back", ""] };

/** No selector names this label, so `matchLabelKeys` always may. */
export const REVISION = "rev";

export const NAMESPACES = ["one", "two", "three"];
export const NAMESPACE_LABELS: Record<string, string[]> = { team: ["red", "blue"], env: ["prod", "test"] };

export const TAINT_KEYS = ["dedicated", "spot", "node.kubernetes.io/not-ready", "node.kubernetes.io/unschedulable"];
export const TAINT_VALUES = ["", "a", "b"];
export const EFFECTS = ["NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule"];

export const GPU = "example.com/gpu";
export const HUGE_PAGES = "hugepages-2Mi";

export const PRIORITY_CLASSES = {
  low: { value: -10 },
  medium: { value: 100 },
  high: { value: 1000 },
  polite: { value: 1000, preemptionPolicy: "Never" },
};
export const RUNTIME_CLASS = "sandboxed";

/** Nodes that get more than their share of pods, so that preemption has victims to choose from. */
export function crowdedNodes({ nodes }: Draw): string[] {
  return nodes.slice(0, 5);
}

/** Most objects share the first namespace. */
export function someNamespace(random: Random): string {
  return random.pick(["one", "one", ...NAMESPACES]);
}

/** Each key is present with this probability. */
export function someLabels(
  random: Random,
  choices: Record<string, string[]>,
  probability: number,
): Record<string, string> {
  const present = Object.entries(choices).filter(() => random.chance(probability));
  return Object.fromEntries(present.map(([key, values]) => [key, random.pick(values)]));
}
