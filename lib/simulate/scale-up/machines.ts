import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { formatAmount } from "@/lib/k8s/quantity";
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, labelValue } from "@/lib/k8s/selectors";
import type { Labels, Requirement, ResourceList } from "@/lib/k8s/types/meta";
import { byMachine, usualLabels } from "./likeness";
import type { NodeGroup } from "./node-group";
import { allows, describesMachine, exampleValues, listedValues, requirementsOn } from "./requirements";

/** A kind of machine that a group can add. */
export interface Machine {
  labels: Labels;
  /** What it counts against a limit, as far as is known. */
  capacity: ResourceList;
  /** At most this. */
  allocatable: ResourceList;
  /** At least this. Set when no such node was seen, so that `allocatable` is only a bound. */
  assured?: ResourceList;
  /** It may have any extended resource, such as a GPU. */
  mayHaveDevices?: boolean;
  /** A node of this kind, whose storage drivers, devices and static pods a new one would have too. */
  sample?: NodeInfo;
}

export const PLENTY = "1P";
const UNBOUNDED: ResourceList = { cpu: "1M", memory: PLENTY, "ephemeral-storage": PLENTY, pods: "110" };
const GIB_PER_CPU: Record<string, number> = { c: 2, m: 4, r: 8 };

function seenMachine(alike: readonly NodeInfo[], keepsLabel: (key: string) => boolean = () => true): Machine {
  const sample = alike[0] as NodeInfo;
  const { allocatable = {}, capacity = allocatable } = sample.object.status ?? {};
  const labels = Object.entries(usualLabels(alike)).filter(([key]) => keepsLabel(key));
  return { labels: Object.fromEntries(labels), capacity, allocatable, sample };
}

function largestAllowed(requirements: readonly Requirement[], keys: RegExp): number | undefined {
  const bounds = requirements.filter(({ key }) => keys.test(key));
  const isBounded = bounds.some(({ operator }) => ["In", "Lt", "Lte"].includes(operator));
  return isBounded ? Math.max(0, ...exampleValues(bounds).map(Number).filter(Number.isFinite)) : undefined;
}

function unseenMachine(requirements: readonly Requirement[], labels: Labels = {}): Machine {
  const cpu = largestAllowed(requirements, /\/(instance|sku)-cpu$/);
  const mebibytes = largestAllowed(requirements, /\/(instance|sku)-memory$/);
  const allocatable = { ...UNBOUNDED, ...(cpu && { cpu: `${cpu}` }), ...(mebibytes && { memory: `${mebibytes}Mi` }) };
  return { labels, capacity: {}, allocatable, assured: {}, mayHaveDevices: true };
}

/** AWS names a machine after its size: `m6i.4xlarge` has 16 CPUs, and an `m` has 4 GiB for each. */
function namedMachine(type: string, requirements: readonly Requirement[]): Machine {
  const unseen = unseenMachine(requirements, { [INSTANCE_TYPE_LABEL]: type });
  const [, family = "", size, times] = /^([a-z][\w-]+)\.(large|(\d*)xlarge)$/.exec(type) ?? [];
  if (!size) return unseen;
  const cpus = size === "large" ? 2 : 4 * Number(times || 1);
  const [, letter = "", graviton] = /^(?!c5n)([cmr])[5-9](g)?/.exec(family) ?? [];
  const bytes = cpus * (GIB_PER_CPU[letter] ?? 0) * 2 ** 30;
  if (!bytes)
    return { ...unseen, capacity: { cpu: `${cpus}` }, allocatable: { ...unseen.allocatable, cpu: `${cpus}` } };
  const capacity = { cpu: `${cpus}`, memory: formatAmount("memory", bytes) };
  return {
    labels: { ...unseen.labels, [ARCH_LABEL]: graviton ? "arm64" : "amd64" },
    capacity,
    allocatable: { ...UNBOUNDED, ...capacity },
    // The system keeps less than these shares for itself, even on the smallest sizes.
    assured: { cpu: `${cpus * 900}m`, memory: `${Math.floor(bytes * 0.7)}` },
  };
}

function clusterMachines(cluster: Cluster): Machine[] {
  const typed = cluster.nodes.filter(({ labels }) => labels[INSTANCE_TYPE_LABEL]);
  return byMachine(typed).map((alike) => seenMachine(alike, describesMachine));
}

/** Karpenter picks from its cloud's catalogue, of which the cluster shows only the machines that it runs. */
function karpenterMachines(cluster: Cluster, own: Machine[], requirements: readonly Requirement[]): Machine[] {
  const typeOf = ({ labels }: Machine): string | undefined => labels[INSTANCE_TYPE_LABEL];
  const meets = ({ labels }: Machine, whenUnlabelled: boolean): boolean =>
    requirements.every((requirement) => {
      if (!describesMachine(requirement.key)) return true;
      const value = labelValue(labels, requirement.key);
      return value === undefined ? whenUnlabelled || allows([requirement], value) : allows([requirement], value);
    });
  const current = own.filter((machine) => meets(machine, true));
  const borrowed = cluster
    .memo(clusterMachines, () => clusterMachines(cluster), ["Node"])
    .filter((machine) => meets(machine, false) && !current.some((other) => typeOf(other) === typeOf(machine)));
  const seen = [...current, ...borrowed];
  const types = listedValues(requirementsOn(requirements, INSTANCE_TYPE_LABEL));
  if (!types) return [...seen, unseenMachine(requirements)];
  const named = types.filter((type) => !seen.some((machine) => typeOf(machine) === type));
  return [...seen, ...named.map((type) => namedMachine(type, requirements)).filter((machine) => meets(machine, true))];
}

/** The machines that a group can add, the likeliest first. None if the cluster does not say. */
export function machinesOf(cluster: Cluster, group: Pick<NodeGroup, "nodes" | "lookalikes" | "blueprint">): Machine[] {
  const { nodes, lookalikes = [], blueprint } = group;
  const own = byMachine(nodes.length > 0 ? nodes : lookalikes).map((alike) => seenMachine(alike));
  if (blueprint?.requirements) return karpenterMachines(cluster, own, blueprint.requirements);
  if (own.length > 0 || !blueprint) return own;
  const { capacity } = blueprint;
  if (!capacity) return [unseenMachine([])];
  return [
    { labels: { [ARCH_LABEL]: "amd64" }, capacity, allocatable: { ...UNBOUNDED, ...capacity }, assured: capacity },
  ];
}
