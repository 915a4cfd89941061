import type { KubeObject } from "../../api";
import type { Random } from "./random";
import {
  BETA_REGION,
  BETA_ZONE,
  type Draw,
  EFFECTS,
  GPU,
  HOSTNAME,
  HUGE_PAGES,
  NODE_LABELS,
  REGION,
  REGIONS,
  someLabels,
  TAINT_KEYS,
  TAINT_VALUES,
  ZONE,
  ZONES,
} from "./vocabulary";

const DRIVER_ZONES = { "topology.ebs.csi.aws.com/zone": ZONES, "topology.gke.io/zone": ZONES };

function labels({ random, nodes }: Draw, name: string): Record<string, string> {
  const chosen = someLabels(random, NODE_LABELS, 0.85);
  if (random.chance(0.15))
    Object.assign(chosen, someLabels(random, { [BETA_ZONE]: ZONES, [BETA_REGION]: REGIONS }, 0.7));
  Object.assign(chosen, someLabels(random, DRIVER_ZONES, 0.6));
  if (random.chance(0.08)) for (const key of [ZONE, REGION]) delete chosen[key];
  // The hostname label need not be the node's name, nor unique, nor there.
  if (random.chance(0.96)) chosen[HOSTNAME] = random.chance(0.06) ? random.pick(nodes) : name;
  return chosen;
}

function allocatable(random: Random): object {
  return {
    cpu: random.pick(["1", "2", "2", "3920m", "4", "8"]),
    memory: random.pick(["2Gi", "4Gi", "4G", "7.5Gi", "16Gi"]),
    pods: random.perhaps(0.97, ["1", "2", "3", "110", "110", "110", "110", "110"]),
    "ephemeral-storage": random.perhaps(0.8, ["10Gi", "20G"]),
    [GPU]: random.perhaps(0.35, ["0", "1", "2", "4"]),
    [HUGE_PAGES]: random.perhaps(0.3, ["4Mi", "64Mi"]),
  };
}

export function nodes(draw: Draw): KubeObject[] {
  const { random } = draw;
  const taintedShare = random.pick([0.1, 0.3, 0.6]);
  const taint = (key: string): object => ({ key, value: random.pick(TAINT_VALUES), effect: random.pick(EFFECTS) });
  return draw.nodes.map((name) => ({
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels: labels(draw, name) },
    spec: {
      unschedulable: random.chance(0.08),
      taints: random.maybe(taintedShare, () => random.sample(TAINT_KEYS, 1, 2).map(taint)),
    },
    status: {
      allocatable: allocatable(random),
      conditions: [{ type: "Ready", status: random.chance(0.9) ? "True" : "False" }],
    },
  }));
}
