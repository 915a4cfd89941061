import { thousandths } from "@/lib/k8s/quantity";
import type { Counters, Device, ResourceSlice } from "@/lib/k8s/types/device";
import { type Amounts, addTo, type DeviceUse } from "./usage";

/** The hardware that partitions share. Keys are `set/counter`. */
export interface CounterLedger {
  /** After the allocated devices have drawn on it. */
  left: Amounts;
  /** The allocated devices that draw on it. */
  drawnBy: { device: Device; use: DeviceUse }[];
}

function keyed(set: string, counters: Counters = {}): [string, bigint][] {
  return Object.entries(counters).map(([name, { value }]) => [`${set}/${name}`, thousandths(value)]);
}

export function drawsOf({ consumesCounters = [] }: Device): [key: string, amount: bigint][] {
  return consumesCounters.flatMap(({ counterSet, counters }) => keyed(counterSet, counters));
}

export function ledgerOf(slices: readonly ResourceSlice[], uses: ReadonlyMap<string, DeviceUse>): CounterLedger {
  const sets = slices.flatMap(({ spec }) => spec.sharedCounters ?? []);
  const left = new Map(sets.flatMap(({ name, counters }) => keyed(name, counters)));
  const drawnBy = slices.flatMap(({ spec: { driver, pool, devices = [] } }) =>
    devices.flatMap((device) => {
      const use = device.consumesCounters && uses.get(`${driver}/${pool.name}/${device.name}`);
      return use ? { device, use } : [];
    }),
  );
  for (const { device } of drawnBy) draw(left, device, 1n);
  return { left, drawnBy };
}

/** Takes the device's counters from `left` or, with -1, gives them back. */
export function draw(left: Amounts, device: Device, sign: 1n | -1n): void {
  const draws = drawsOf(device).filter(([key]) => left.has(key));
  addTo(left, draws, -sign);
}

/** The scheduler refuses a partition if any counter of the pool would be overdrawn, even one that it does not use. */
export function overdrawnBy(left: Amounts, device: Device): string | undefined {
  const draws = new Map(drawsOf(device));
  for (const [key, amount] of left) if (amount < (draws.get(key) ?? 0n)) return key;
  return undefined;
}
