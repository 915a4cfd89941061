import type { Filter } from "../filter";
import { dynamicResources } from "./dynamic-resources";
import { interPodAffinity } from "./inter-pod-affinity";
import { nodeAffinity } from "./node-affinity";
import { nodeName } from "./node-name";
import { nodePorts } from "./node-ports";
import { nodeResourcesFit } from "./node-resources-fit";
import { nodeUnschedulable } from "./node-unschedulable";
import { nodeVolumeLimits } from "./node-volume-limits";
import { podTopologySpread } from "./pod-topology-spread";
import { taintToleration } from "./taint-toleration";
import { volumeBinding } from "./volume-binding";
import { volumeRestrictions } from "./volume-restrictions";
import { volumeZone } from "./volume-zone";

/** In the scheduler's order, which decides whose words end up in its message. */
export const FILTERS: readonly Filter[] = [
  nodeUnschedulable,
  nodeName,
  taintToleration,
  nodeAffinity,
  nodePorts,
  nodeResourcesFit,
  volumeRestrictions,
  nodeVolumeLimits,
  volumeBinding,
  volumeZone,
  podTopologySpread,
  interPodAffinity,
  dynamicResources,
];
