import { isByteResource } from "@/lib/k8s/quantity";
import type { Amounts, Capacity, Tile } from "./view";

/** Stands among the resources for the devices that ResourceSlices offer. No real resource can have this name. */
export const DEVICES = "(devices)";

/** From this share of allocatable on, a resource counts as exhausted, and its node or pool as full. */
export const TIGHT_SHARE = 0.9;

const BYTE_UNITS = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];
const NAMES = new Map([
  ["cpu", "CPU"],
  ["pods", "pod slots"],
  ["ephemeral-storage", "disk"],
  [DEVICES, "devices"],
]);

export function isAccelerator(resource: string): boolean {
  return resource === DEVICES || /\/.*(gpu|tpu|neuron|gaudi|mig-)/i.test(resource);
}

export function resourceLabel(resource: string): string {
  return NAMES.get(resource) ?? resource.replace(/^.*\//, "").replace(/^[gt]pu$/, (name) => name.toUpperCase());
}

function rounded(value: number): string {
  const digits = value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: value < 100 ? 1 : 0 };
  return value.toLocaleString("en", digits);
}

/** Short enough for a tile. CPU is always in cores, so that two figures can be compared. */
export function figure(resource: string, value: number): string {
  if (!isByteResource(resource)) return rounded(resource === "cpu" ? value / 1000 : value);
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return rounded(value / 1024 ** power) + BYTE_UNITS[power];
}

export function figureOf(resource: string, value: number): string {
  const label = resourceLabel(resource).replace(/^[GT]PU$/, "$&s");
  return `${figure(resource, value)} ${value === 1 ? label.replace(/(U|slot|device)s$/, "$1") : label}`;
}

/** For a tile, where a figure in bytes is memory unless it says otherwise. */
export function briefFigureOf(resource: string, value: number): string {
  return resource === "memory" ? figure(resource, value) : figureOf(resource, value);
}

export function at(amounts: Amounts | undefined, slot: number): number {
  return amounts?.[slot] ?? 0;
}

export function freeAt({ allocatable, requested }: Capacity, slot: number): number {
  return Math.max(0, at(allocatable, slot) - at(requested, slot));
}

export function shareAt({ allocatable, requested }: Capacity, slot: number): number {
  return at(allocatable, slot) > 0 ? at(requested, slot) / at(allocatable, slot) : 0;
}

/** Nothing of such a node counts as capacity, stranded or not. */
export function isGone({ condition }: Tile): boolean {
  return condition === "unreachable" || condition === "removed";
}

export function isFull(capacity: Capacity): boolean {
  return isTight(capacity, fullestSlot(capacity));
}

export function isTight(capacity: Capacity, slot: number): boolean {
  return shareAt(capacity, slot) >= TIGHT_SHARE;
}

export function fullestSlot(capacity: Capacity): number {
  const shares = capacity.allocatable.map((_, slot) => shareAt(capacity, slot));
  return shares.indexOf(Math.max(...shares));
}

/** Rounded down, so that 100% means that nothing is left. Accelerators are few, and are counted instead. */
export function usageText(resource: string, capacity: Capacity, slot: number): string {
  if (!isAccelerator(resource)) return `${Math.floor(100 * shareAt(capacity, slot))}%`;
  return `${figure(resource, at(capacity.requested, slot))}/${at(capacity.allocatable, slot)}`;
}
