import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { amountOf, thousandths } from "@/lib/k8s/quantity";
import { allContainers } from "@/lib/k8s/requests";
import type { Quantity } from "@/lib/k8s/types/meta";
import type { Container, PodSpec } from "@/lib/k8s/types/pod";
import { isExtendedResource, largestAnywhere, poolTraits } from "../node-facts";
import type { NearMiss, RequestAndLimit } from "./kinds";
import { closest } from "./likeness";

/** Gives the quantity that was meant, if this one looks like a typo beside the largest node's amount. */
type UnitCheck = (quantity: Quantity, largest: number) => Quantity | undefined;

const cpuTypo: UnitCheck = (quantity, largest) => {
  const cores = amountOf("cpu", quantity) / 1000;
  if (largest === 0 || cores * 1000 <= largest) return undefined;
  const [, mega] = /^(\d+)Mi?$/.exec(quantity) ?? [];
  if (mega) return `${mega}m`;
  // Machines come with 64, 96 or 128 cores; millicores are written in round numbers.
  return Number.isInteger(cores) && (cores >= 200 || (cores >= 50 && cores % 25 === 0)) ? `${cores}m` : undefined;
};

const memoryTypo: UnitCheck = (quantity, largest) => {
  const bytes = amountOf("memory", quantity);
  if (bytes === 0) return undefined;
  if (quantity.endsWith("m") && bytes < 100) return `${thousandths(quantity)}Mi`;
  if (bytes <= 65_536 && /^\d+$/.test(quantity)) return bytes < 16 ? `${bytes}Gi` : `${bytes}Mi`;
  const [, size, binary] = /^(\d+)G(i?)$/.exec(quantity) ?? [];
  return Number(size) >= 100 && largest > 0 && bytes >= 4 * largest ? `${size}M${binary}` : undefined;
};

function unitMiss(container: Container, resource: string, check: UnitCheck, largest: number): NearMiss[] {
  const written = {
    request: container.resources?.requests?.[resource],
    limit: container.resources?.limits?.[resource],
  };
  const request = written.request && check(written.request, largest);
  const limit = written.limit && check(written.limit, largest);
  // A limit above every node is harmless; one below a byte is not.
  const tinyLimit = limit && resource === "memory" && amountOf(resource, written.limit) <= 65_536;
  if (!request && !tinyLimit && !(limit && !written.request)) return [];
  const meant = { request: request || written.request, limit: limit || written.limit };
  return [{ type: "unit", container: container.name, resource, written, meant }];
}

export function unitMisses(cluster: Cluster, spec: PodSpec): NearMiss[] {
  return allContainers(spec).flatMap((container) => [
    ...unitMiss(container, "cpu", cpuTypo, largestAnywhere(cluster, "cpu")),
    ...unitMiss(container, "memory", memoryTypo, largestAnywhere(cluster, "memory")),
  ]);
}

export function resourceNameMisses(cluster: Cluster, spec: PodSpec): NearMiss[] {
  const asked = allContainers(spec).flatMap(({ resources }) =>
    Object.keys({ ...resources?.limits, ...resources?.requests }).filter(isExtendedResource),
  );
  return unique(asked).flatMap((written): NearMiss[] => {
    if (largestAnywhere(cluster, written) > 0) return [];
    const advertised = cluster.pools.flatMap((pool) => [...poolTraits(cluster, pool).largest.keys()]);
    const shortened = advertised.find((name) => name.replace(/\.[a-z]+\//, "/") === written);
    const near = shortened ? { text: shortened, typo: "spelling" as const } : closest(written, advertised);
    return near ? [{ type: "resource-name", typo: near.typo, written, meant: near.text }] : [];
  });
}

/** A typo such as `memory: 500m`, which the scheduler does not mind, though the container cannot run on it. */
export function asksTooLittle(miss: NearMiss): boolean {
  if (miss.type !== "unit" || miss.resource !== "memory") return false;
  const amount = ({ request, limit }: RequestAndLimit): number =>
    amountOf("memory", request) + amountOf("memory", limit);
  return amount(miss.written) < amount(miss.meant);
}
