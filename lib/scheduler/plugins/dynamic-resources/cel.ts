import SemVer from "semver/classes/semver.js";
import { boundedCache } from "@/lib/base/bounded-cache";
import { ensure } from "@/lib/base/collections";
import { messageOf } from "@/lib/base/errors";
import { thousandths } from "@/lib/k8s/quantity";
import type { Device, DeviceAttribute, DeviceSelector } from "@/lib/k8s/types/device";
import { CelRuntimeError, deviceEnvironment, Quantity } from "./cel-library";

/** `error` is one that the scheduler would meet too. `unsupported` is a limit of podfit's evaluator. */
export type CelResult = boolean | { error: string } | { unsupported: string };

/** In the scheduler, a domain that a device has nothing under reads as an empty map. */
class ByDomain extends Map<string, Map<string, unknown>> {
  override get(domain: string): Map<string, unknown> {
    return super.get(domain) ?? new Map();
  }
}

const ENVIRONMENT = deviceEnvironment();

/** Where the library reads an expression otherwise than the scheduler, it is given one that means the same. */
const REWRITES: [pattern: RegExp, replacement: string][] = [
  // It refuses `has()` after an index, which is how every device selector writes it.
  [/\bhas\(\s*(device\.\w+\[(?:"[^"\\]*"|'[^'\\]*'|[\w.]+)\])\.(\w+)\s*\)/g, '("$2" in $1)'],
  // Its `in` would find every domain in a `ByDomain`.
  [/\bin\s+device\.(attributes|capacity)\b(?!\s*[[.])/g, "in device.domains.$1"],
  [/\.matches\(/g, ".matchesAsGo("],
  [/\bsets\.(\w+)\(/g, "sets_$1("],
];

const compile = boundedCache((expression: string) =>
  ENVIRONMENT.parse(REWRITES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), expression)),
);

function attributeValue({ int, bool, string, version }: DeviceAttribute): unknown {
  return int !== undefined ? BigInt(int) : version !== undefined ? new SemVer(version) : (bool ?? string);
}

/** A name without a domain belongs to the driver's. */
export function qualified(driver: string, name: string): string {
  return name.includes("/") ? name : `${driver}/${name}`;
}

function byDomain<Entry>(driver: string, entries: Record<string, Entry>, read: (entry: Entry) => unknown): ByDomain {
  const domains = new Map<string, Map<string, unknown>>();
  for (const [name, entry] of Object.entries(entries)) {
    const [domain = "", id = ""] = qualified(driver, name).split("/");
    ensure(domains, domain, () => new Map()).set(id, read(entry));
  }
  // The library tells maps by their constructor, so the subclass has to pass as a plain one.
  return Object.defineProperty(new ByDomain(domains), "constructor", { value: Map });
}

function evaluate(expression: string, driver: string, device: Device): CelResult {
  try {
    const attributes = byDomain(driver, device.attributes ?? {}, attributeValue);
    const capacity = byDomain(driver, device.capacity ?? {}, ({ value }) => new Quantity(thousandths(value)));
    const { allowMultipleAllocations = false } = device;
    const domains = { attributes: [...attributes.keys()], capacity: [...capacity.keys()] };
    const result: unknown = compile(expression)({
      device: { driver, attributes, capacity, domains, allowMultipleAllocations },
    });
    return typeof result === "boolean" ? result : { unsupported: "a result that is not true or false" };
  } catch (error) {
    if (error instanceof CelRuntimeError) return { error: error.message };
    const [firstLine = ""] = messageOf(error).split("\n");
    const key = /^No such key: (.*)/.exec(firstLine)?.[1];
    return key === undefined ? { unsupported: firstLine } : { error: `no such key: ${key}` };
  }
}

const answers = new WeakMap<Device, Map<string, CelResult>>();

/** A device object belongs to one slice, and so to one driver. Its answers are kept for as long as it is. */
export function evaluateSelector(expression: string, driver: string, device: Device): CelResult {
  const known = ensure(answers, device, () => new Map<string, CelResult>());
  return ensure(known, expression, () => evaluate(expression, driver, device));
}

/** Whether every CEL selector is true for the device. An error counts as false. */
export function matchesSelectors(selectors: readonly DeviceSelector[], driver: string, device: Device): boolean {
  return selectors.every(({ cel }) => !cel || evaluateSelector(cel.expression, driver, device) === true);
}
