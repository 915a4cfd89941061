import { groupBy, maxBy, sumBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, codes } from "@/lib/base/prose";
import { formatAmount } from "@/lib/k8s/quantity";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { DeviceObstacle, OfferedDevice, Shortage } from "./reasons";
import { asNodeTaint } from "./taints";

type Obstacle<Type extends DeviceObstacle["type"]> = Extract<DeviceObstacle, { type: Type }>;

/** The matching devices that have this kind of obstacle, each with it. */
export function stoppedBy<Type extends DeviceObstacle["type"]>(
  { offered }: Shortage,
  type: Type,
): (Obstacle<Type> & { device: OfferedDevice })[] {
  return offered.flatMap((device) =>
    device.obstacle?.type === type ? { ...(device.obstacle as Obstacle<Type>), device } : [],
  );
}

/** A counter or a capacity has no unit of its own, so it is written in the one that divides it. */
export function formatThousandths(thousandths: number): string {
  const whole = Math.max(0, thousandths) / 1000;
  if (!Number.isInteger(whole)) return String(whole);
  const decimal = ["T", "G", "M"]
    .map((unit, index) => [unit, 1000 ** (4 - index)] as const)
    .find(([, size]) => whole > 0 && whole % size === 0);
  if (whole % 2 ** 20 === 0 || !decimal) return whole >= 2 ** 20 ? formatAmount("memory", whole) : String(whole);
  return `${whole / decimal[1]}${decimal[0]}`;
}

/** The attributes that the selectors read, since those are why a device does not match. */
function deviceName({ name, attributes }: OfferedDevice, selectors: string[]): string {
  const isRead = (key: string): boolean => selectors.some((text) => text.includes(key.slice(key.lastIndexOf("/") + 1)));
  const shown = Object.entries(attributes).flatMap(([key, value]) => (isRead(key) ? [`${key}=${value}`] : []));
  return shown.length > 0 ? `${code(name)} (${codes(shown, "and", 3)})` : code(name);
}

function tooFewFree({ offered }: Shortage): string {
  const matching = offered.filter(({ matches }) => matches);
  const holders = unique(matching.flatMap(({ takenBy }) => takenBy ?? []));
  const free = matching.filter(({ obstacle }) => !obstacle).length;
  const others = matching.filter(({ obstacle }) => obstacle && obstacle.type !== "taken").length;
  const held = others > 0 ? `with ${matching.length - free - others}` : "with the rest";
  return `at best ${free} of ${matching.length} matching ${free === 1 ? "is" : "are"} free${holders.length > 0 ? `, ${held} held by ${codes(holders)}` : ""}`;
}

function tainted(shortage: Shortage): string {
  const stopped = stoppedBy(shortage, "tainted");
  const taints = stopped.flatMap((each) => each.taints);
  const rules = unique(taints.flatMap(({ rule }) => rule ?? []));
  const names = stopped.map(({ device }) => device.name);
  const written = codes(unique(taints.map((taint) => formatTaint(asNodeTaint(taint)))));
  const source = rules.length > 0 ? ` from DeviceTaintRule ${codes(rules)}` : "";
  return `${codes(names, "and", 3)} ${stopped.length === 1 ? "is" : "are"} free but tainted with ${written}${source}, which the request does not tolerate`;
}

function withheld(shortage: Shortage): string {
  const [first] = stoppedBy(shortage, "pool");
  if (!first) return tooFewFree(shortage);
  const { fault, device } = first;
  const state =
    fault.type === "incomplete"
      ? `has ${counted(fault.published, "ResourceSlice")} where it announces ${fault.expected}`
      : `is invalid (${fault.problem})`;
  return `device pool ${code(device.pool)} of driver ${code(device.driver)} ${state}, so the scheduler uses none of its devices`;
}

function partitions(shortage: Shortage): string {
  const stopped = stoppedBy(shortage, "counters");
  const closest = maxBy(stopped, ({ left, needed }) => left / Math.max(1, needed));
  if (!closest) return "the free ones are partitions of the same hardware, and cannot all be used at once";
  const { device, set, counter, needed, left, usedBy, holders } = closest;
  const users =
    usedBy.length > 0
      ? `, because ${codes(usedBy, "and", 2)} ${usedBy.length === 1 ? "is" : "are"} held by ${codes(unique(holders), "and", 2)}`
      : "";
  const needs = `${code(device.name)} needs ${formatThousandths(needed)} ${code(counter)} of ${code(set)}, which has ${formatThousandths(left)} left${users}`;
  const withSomeLeft = stopped.filter((each) => each.counter === counter && each.left > 0);
  const pieces = [...groupBy(withSomeLeft, (each) => `${each.device.pool}/${each.set}`).values()];
  const scattered = sumBy(pieces, ([first]) => first?.left ?? 0);
  return pieces.length > 1 && scattered >= needed
    ? `the ${formatThousandths(scattered)} of ${code(counter)} that is free is split over ${pieces.length} physical devices: ${needs}`
    : `other partitions use the hardware: ${needs}`;
}

function capacityUsed(shortage: Shortage): string {
  const stopped = stoppedBy(shortage, "capacity").filter(({ why }) => why === "used");
  const closest = maxBy(stopped, ({ left }) => left);
  if (!closest) return tooFewFree(shortage);
  const { device, name, needed, left, total, holders } = closest;
  const whole = needed === total ? " (all of it, which is also what a request that names no amount takes)" : "";
  return `it needs ${formatThousandths(needed)} of ${code(name)}${whole}, while ${code(device.name)} has ${formatThousandths(left)} left of ${formatThousandths(total)}, with the rest held by ${codes(unique(holders), "and", 3)}`;
}

function capacityUnfit(shortage: Shortage): string {
  const stopped = stoppedBy(shortage, "capacity").filter(({ why }) => why !== "used");
  const closest = maxBy(stopped, ({ total }) => total);
  if (!closest) return tooFewFree(shortage);
  const { device, name, needed, total, why } = closest;
  const wants = `it needs ${formatThousandths(needed)} of ${code(name)}`;
  if (why === "undefined") return `${wants}, a capacity that ${code(device.name)} does not have`;
  return why === "policy"
    ? `${wants}, which is more than the ${code("requestPolicy")} of ${code(device.name)} lets one claim take`
    : `${wants}, while the largest device, ${code(device.name)}, has ${formatThousandths(total)} in all`;
}

function constrained({ constraint }: Shortage): string {
  const { type, attribute = "", values = [] } = constraint ?? {};
  const groups = [...groupBy(values, ({ value }) => value)].map(([value, alike]) => {
    const names = alike.map(({ device }) => device);
    return `${codes(names, "and", 2)} ${alike.length === 1 ? "has" : "have"} ${value === undefined ? "none" : code(value)}`;
  });
  const rule = type === "match" ? "must all have the same" : "must each have a different";
  return `its devices ${rule} ${code(attribute)}, but of the free ones ${listed(groups, "and", 3)}`;
}

function combination({ together = [] }: Shortage): string {
  if (together.length < 2) return "no set of free devices meets all its constraints at once";
  const requests = together.map(
    ({ request, count }) => `${code(request)} (${count === "all" ? "all devices" : counted(count, "device")})`,
  );
  return `its requests ${listed(requests)} can each be met alone but not together, because they need the same devices or the same hardware`;
}

/** What the node offers instead. Each follows "asks for 2 devices, and". */
export const SUPPLY_CLAUSES: Record<Shortage["why"], (shortage: Shortage) => string> = {
  "none-offered": () => "no driver offers any there",
  "none-match": ({ offered, selectors }) =>
    `none of those offered matches: ${listed(
      offered.map((device) => deviceName(device, selectors)),
      "and",
      3,
    )}`,
  "too-few": ({ offered }) =>
    `the node has only ${offered.filter(({ matches }) => matches).length} that it could use, even when all are free`,
  "capacity-unfit": capacityUnfit,
  "too-few-free": tooFewFree,
  "capacity-used": capacityUsed,
  partitions,
  "pool-withheld": withheld,
  tainted,
  constraint: constrained,
  combination,
};
