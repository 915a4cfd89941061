import { maxBy, unique } from "@/lib/base/collections";
import { editDistance } from "@/lib/base/did-you-mean";
import { counted, listed } from "@/lib/base/english";
import type { Path } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { formatTaint, tolerationFor } from "@/lib/k8s/tolerations";
import type { DeviceDemand, ResourceClaimSpec } from "@/lib/k8s/types/device";
import type { DeviceReason, Shortage } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { formatThousandths, stoppedBy } from "@/lib/scheduler/plugins/dynamic-resources/supply-words";
import { asNodeTaint } from "@/lib/scheduler/plugins/dynamic-resources/taints";
import type { ReasonOf } from "@/lib/scheduler/reasons";
import { distinct } from "../plan/distinct";
import { COST } from "../search/costs";

/** One field of a claim's spec to set or, if `value` is undefined, to remove. */
export interface ClaimEdit {
  title: string;
  cost: number;
  path: Path;
  value: unknown;
  weakens?: string;
}

/** Edits of one kind, the mildest first. The first that works is offered. */
export type ClaimEdits = ClaimEdit[];

interface Located {
  /** `request`, or `request/subrequest`. */
  name: string;
  path: Path;
  demand: DeviceDemand;
}

const MOST_COUNTS_TRIED = 8;
const MOST_DEVICES_PER_CLAIM = 32;

function demandsOf({ devices }: ResourceClaimSpec): Located[] {
  return (devices?.requests ?? []).flatMap(({ name, exactly, firstAvailable = [] }, index) => {
    const at = ["devices", "requests", index];
    if (exactly) return { name, path: [...at, "exactly"], demand: exactly };
    return firstAvailable.map((demand, choice) => ({
      name: `${name}/${demand.name}`,
      path: [...at, "firstAvailable", choice],
      demand,
    }));
  });
}

/** Tries the taints of each device alone, and then the taints of all devices together. */
function tolerateTaints(shortage: Shortage, { path, demand }: Located): ClaimEdits {
  const ofEach = stoppedBy(shortage, "tainted").map(({ taints }) => taints.map(asNodeTaint));
  const choices = distinct([...ofEach.toSorted((a, b) => a.length - b.length), distinct(ofEach.flat())]);
  return choices
    .filter((taints) => taints.length > 0)
    .map((taints) => ({
      title: `Tolerate the device taint ${listed(taints.map(formatTaint))}`,
      cost: COST.otherTeam + 1,
      path: [...path, "tolerations"],
      value: [...(demand.tolerations ?? []), ...taints.map(tolerationFor)],
      weakens: "The pod may get a device that is unwell or reserved. Ask why it is tainted.",
    }));
}

function askForFewer({ path, demand: { count = 1, allocationMode } }: Located, most: number, cost: number): ClaimEdits {
  const highest = allocationMode === "All" ? 0 : Math.min(count - 1, most, MOST_DEVICES_PER_CLAIM);
  return Array.from({ length: Math.min(highest, MOST_COUNTS_TRIED) }, (_, step) => ({
    title: `Ask for ${counted(highest - step, "device")} instead of ${count}`,
    cost,
    path: [...path, "count"],
    value: highest - step,
    weakens: `The program must be able to work with ${counted(highest - step, "device")}.`,
  }));
}

/** Without an amount, a request takes the device's default or all of it, so naming one is a milder edit than a cut. */
function askForLess(shortage: Shortage, { path, demand }: Located): ClaimEdits {
  const offers = stoppedBy(shortage, "capacity").filter(({ grantable }) => grantable > 0);
  const largestFirst = distinct(offers.map(({ name, grantable }) => ({ name, grantable }))).sort(
    (a, b) => b.grantable - a.grantable,
  );
  return largestFirst.map(({ name, grantable }) => {
    const [amount, asked] = [formatThousandths(grantable), demand.capacity?.requests?.[name]];
    return {
      title: `Ask for ${amount} of ${name}${asked ? ` instead of ${asked}` : ""}`,
      cost: !asked ? COST.soften : shortage.why === "capacity-unfit" ? COST.shrinkToNode : COST.shrinkToRoom,
      path: [...path, "capacity"],
      value: { requests: { ...demand.capacity?.requests, [name]: amount } },
      weakens: `The program must be able to work with ${amount} of ${name}.`,
    };
  });
}

function without<Item>(items: Item[], position: number): Item[] | undefined {
  return items.length > 1 ? items.toSpliced(position, 1) : undefined;
}

function dropSelector({ why }: Shortage, { path, demand: { selectors = [], deviceClassName } }: Located): ClaimEdits {
  return selectors.map(({ cel }, position) => ({
    title: `Drop the selector ${cel?.expression}`,
    cost: why === "none-match" ? COST.dropRule : COST.shrinkToRoom + 1,
    path: [...path, "selectors"],
    value: without(selectors, position),
    weakens: `The pod may get a device of class ${deviceClassName} that this selector would have refused, such as a smaller one.`,
  }));
}

function dropConstraint({ devices: { constraints = [] } = {} }: ResourceClaimSpec): ClaimEdits {
  return constraints.map(({ matchAttribute, distinctAttribute }, position) => ({
    title: matchAttribute
      ? `Let the devices differ in ${matchAttribute}`
      : `Let the devices share one ${distinctAttribute}`,
    cost: COST.dropRule,
    path: ["devices", "constraints"],
    value: without(constraints, position),
    weakens: matchAttribute
      ? `The devices need no longer have the same ${matchAttribute}, which can slow the traffic between them.`
      : `The devices may have the same ${distinctAttribute}, and so fail together.`,
  }));
}

function correctClass(cluster: Cluster, { path, demand: { deviceClassName: written } }: Located): ClaimEdits {
  const names = cluster.list("DeviceClass").map(({ metadata }) => metadata.name);
  const editsTo = (name: string): number => editDistance(name, written.toLowerCase());
  const near = maxBy(
    names.filter((name) => name.startsWith(`${written}.`) || editsTo(name) <= Math.min(2, written.length / 5)),
    (name) => -editsTo(name),
  );
  if (!near) return [];
  const title = `Ask for DeviceClass ${near} instead of ${written}`;
  return [{ title, cost: COST.correct, path: [...path, "deviceClassName"], value: near }];
}

const FIELD_READ = /(device\.(?:attributes|capacity)\[(?:"[^"]*"|'[^']*')\])\.(\w+)/g;

/** With a test in front, a device that lacks the attribute is a mismatch and no longer an error. */
function guardSelector(
  { expression }: ReasonOf<"device-selector-error">,
  { path, demand: { selectors = [] } }: Located,
): ClaimEdits {
  const position = selectors.findIndex(({ cel }) => cel?.expression === expression);
  const reads = [...expression.matchAll(FIELD_READ)];
  if (position < 0 || reads.length === 0) return [];
  const tests = unique(reads.map(([, domain, name]) => `"${name}" in ${domain}`));
  return [
    {
      title: `Test that a device has ${listed(unique(reads.map(([, , name]) => name as string)))} before the selector reads it`,
      cost: COST.correct,
      path: [...path, "selectors"],
      value: selectors.with(position, { cel: { expression: `${tests.join(" && ")} && (${expression})` } }),
    },
  ];
}

function forShortage(shortage: Shortage, spec: ResourceClaimSpec): ClaimEdits[] {
  const { why, request, offered } = shortage;
  const all = demandsOf(spec);
  // If the requests fail only in combination, an edit of any one of them may be enough.
  const concerned = all.filter(({ name }) => name === request || why === "combination");
  const usable = offered.filter(({ matches, obstacle }) => matches && !obstacle).length;
  const costOfCut = why === "too-few" ? COST.shrinkToNode : COST.shrinkToRoom;
  return [
    why === "constraint" || why === "combination" ? dropConstraint(spec) : [],
    concerned.flatMap((each) => tolerateTaints(shortage, each)),
    concerned.flatMap((each) => askForLess(shortage, each)),
    concerned.flatMap((each) =>
      askForFewer(each, why === "combination" ? Number.POSITIVE_INFINITY : usable, costOfCut),
    ),
    concerned.flatMap((each) => dropSelector(shortage, each)),
  ];
}

/** The edits of a claim that might clear the reason. None has been tried yet. */
export function claimEdits(cluster: Cluster, reason: DeviceReason, spec: ResourceClaimSpec): ClaimEdits[] {
  const demands = demandsOf(spec);
  switch (reason.code) {
    case "devices-unavailable":
      return forShortage(reason, spec);
    case "device-class-missing":
      return demands.filter(({ name }) => name === reason.request).map((each) => correctClass(cluster, each));
    case "device-selector-error":
      return demands.map((each) => guardSelector(reason, each));
    case "device-request-error":
      return [dropConstraint(spec)];
    default:
      return [];
  }
}
