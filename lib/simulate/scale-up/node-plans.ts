import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { HOSTNAME_LABEL, labelValue, OS_LABEL, REGION_LABEL, selectsNode, ZONE_LABEL } from "@/lib/k8s/selectors";
import type { Labels, Requirement } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { nodesByZone, usualTaints, zoneKeys, zoneLabels, zoneOf } from "./likeness";
import { type Machine, machinesOf } from "./machines";
import type { NodeGroup } from "./node-group";
import {
  allows,
  alternativesOf,
  currentKey,
  describesMachine,
  exampleValues,
  listedValues,
  OLD_KEYS,
  requirementsOn,
} from "./requirements";

/** A node that a group could add, before it has a name. */
export interface NodePlan {
  machine: Machine;
  labels: Labels;
  annotations?: Labels;
  taints: readonly Taint[];
  /** Some label was supposed for a pod's sake, and the real node may have another value. */
  guessed?: boolean;
}

/** A group, or a pool that is only known by its nodes. */
export type NodeMaker = Pick<NodeGroup, "nodes"> & Partial<NodeGroup>;

export const UNREACHABLE = "node.kubernetes.io/unreachable";
const CAPACITY_TYPE = "karpenter.sh/capacity-type";

/** No new node can start in a zone whose nodes are all unreachable. */
export function isZoneDown(cluster: Cluster, zone: string | undefined): boolean {
  const residents = zone === undefined ? undefined : nodesByZone(cluster).get(zone);
  return residents?.every(({ taints }) => taints.some(({ key }) => key === UNREACHABLE)) ?? false;
}

/** `undefined` stands for a zone that the cluster does not tell. */
function zonesOf(cluster: Cluster, { nodes, blueprint, zone }: NodeMaker): (string | undefined)[] {
  const stated = zoneOf(blueprint?.labels ?? {});
  if (stated) return [stated];
  if (!blueprint?.requirements) return nodes.length > 0 ? unique(nodes.map(({ labels }) => zoneOf(labels))) : [zone];
  const bounds = requirementsOn(blueprint.requirements, ZONE_LABEL);
  const inUse = [...nodesByZone(cluster).keys()].filter((name) => name !== undefined && allows(bounds, name));
  return listedValues(bounds) ?? [...inUse, undefined];
}

function withOldKeys(labels: Labels): Labels {
  const old = [...OLD_KEYS].flatMap(([oldKey, key]) => (labels[key] ? [[oldKey, labels[key]]] : []));
  return { ...labels, ...Object.fromEntries(old) };
}

/** Karpenter gives every key that a pool's requirements name one of the allowed values. */
function requiredLabels(requirements: readonly Requirement[], { labels }: Machine): Labels {
  const keys = unique(requirements.map(currentKey)).filter((key) => key !== ZONE_LABEL);
  const entries = keys.flatMap((key) => {
    const bounds = requirementsOn(requirements, key);
    const value = allows(bounds, labelValue(labels, key)) ? undefined : exampleValues(bounds)[0];
    return value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}

/** The annotations by which a new node is found to be in its pool. */
function annotationsOf({ nodes, manager, source }: NodeMaker): Labels | undefined {
  if (nodes[0] || !source) return nodes[0]?.object.metadata.annotations;
  if (manager === "openshift") return { "machine.openshift.io/machine": `${source.namespace}/${source.name}-new` };
  return manager === "cluster-api" ? { "cluster.x-k8s.io/owner-name": source.name } : undefined;
}

function taintsOf({ nodes, lookalikes = [], blueprint }: NodeMaker): readonly Taint[] {
  // A machine set's nodes may get taints from their bootstrap settings, which only a running node shows.
  if (blueprint && (blueprint.requirements || nodes.length === 0)) return blueprint.taints;
  return usualTaints(nodes.length > 0 ? nodes : lookalikes);
}

/** Each kind of node that a group could add, in each of its zones or in the one given. */
export function plansOf(cluster: Cluster, group: NodeMaker, inZone?: string): NodePlan[] {
  const zones = inZone ? [inZone] : zonesOf(cluster, group);
  const working = zones.filter((zone) => !isZoneDown(cluster, zone));
  const [taints, annotations] = [taintsOf(group), annotationsOf(group)];
  return machinesOf(cluster, group).flatMap((machine) =>
    (working.length > 0 ? working : zones).map((zone) => {
      const local = [HOSTNAME_LABEL, ...zoneKeys(machine.labels)];
      const labels = {
        ...(machine.sample ? {} : { [OS_LABEL]: "linux" }),
        ...Object.fromEntries(Object.entries(machine.labels).filter(([key]) => !local.includes(key))),
        ...requiredLabels(group.blueprint?.requirements ?? [], machine),
        ...(zone && zoneLabels(cluster, zone, machine.sample)),
        ...group.blueprint?.labels,
      };
      return { machine, labels: withOldKeys(labels), annotations, taints };
    }),
  );
}

type Freedom = "fixed" | "chosen" | "guessed";

/** Whether a label of a new node is settled, is picked to suit the pod, or is not known. */
function freedomOf(key: string, { machine, labels }: NodePlan, { blueprint }: NodeMaker): Freedom {
  if (!blueprint || labelValue(blueprint.labels, key) !== undefined) return "fixed";
  const isUnseen = !machine.sample || blueprint.requirements !== undefined;
  if (describesMachine(key)) return isUnseen && labelValue(machine.labels, key) === undefined ? "guessed" : "fixed";
  if (key === ZONE_LABEL || key === REGION_LABEL) return isUnseen && !labels[key] ? "guessed" : "fixed";
  const { requirements } = blueprint;
  return requirements && (key === CAPACITY_TYPE || requirementsOn(requirements, key).length > 0) ? "chosen" : "fixed";
}

function suitedTo(wanted: readonly Requirement[], plan: NodePlan, group: NodeMaker): NodePlan {
  const labels = { ...plan.labels };
  let guessed = false;
  for (const key of unique(wanted.map(currentKey))) {
    const freedom = freedomOf(key, plan, group);
    const bounds = requirementsOn([...wanted, ...(group.blueprint?.requirements ?? [])], key);
    // Unless told otherwise, a group makes Linux nodes.
    const isSettled = key === OS_LABEL && requirementsOn(group.blueprint?.requirements ?? [], key).length === 0;
    const [value] =
      freedom === "fixed" || isSettled || allows(bounds, labelValue(labels, key)) ? [] : exampleValues(bounds);
    if (value === undefined) continue;
    labels[key] = value;
    guessed ||= freedom === "guessed";
  }
  return { ...plan, labels: withOldKeys(labels), guessed };
}

/** The plan with whatever labels are still open set as the pod asks, if that makes the pod select it. */
export function tailored(plan: NodePlan, group: NodeMaker, spec: PodSpec): NodePlan | undefined {
  const isSelected = ({ labels }: NodePlan): boolean => selectsNode(spec, { name: "", labels });
  if (isSelected(plan)) return plan;
  if (!group.blueprint) return undefined;
  return alternativesOf(spec)
    .map((wanted) => suitedTo(wanted, plan, group))
    .find(isSelected);
}

/** False if the labels that every node of the group gets already rule the pod out. */
export function maySelect(alternatives: readonly Requirement[][], { blueprint }: NodeMaker): boolean {
  const mayMeet = (requirement: Requirement): boolean => {
    const value = blueprint && labelValue(blueprint.labels, requirement.key);
    return value === undefined || allows([requirement], value);
  };
  return alternatives.some((wanted) => wanted.every(mayMeet));
}
