import { groupBy, maxBy, sumBy } from "@/lib/base/collections";
import type { DeviceConstraint } from "@/lib/k8s/types/device";
import { allocate } from "./allocator";
import { capacityShortfall, mostGrantable } from "./capacity";
import { attributeOf, covers } from "./constraints";
import { drawsOf, overdrawnBy } from "./counters";
import type { Alternative, OpenRequest } from "./device-claims";
import type { Inventory, Offer } from "./inventory";
import { isOverlapped } from "./node-devices";
import type { DeviceObstacle, OfferedDevice, Shortage } from "./reasons";
import { isOfClass, selects } from "./selection";
import { untolerated } from "./taints";
import { holdersOf } from "./usage";

function overlapOf({ ledger, device }: Offer): DeviceObstacle | undefined {
  const key = ledger && overdrawnBy(ledger.left, device);
  if (!ledger || key === undefined) return undefined;
  const [set = "", counter = ""] = key.split("/");
  const rivals = ledger.drawnBy.filter((other) => drawsOf(other.device).some(([each]) => each === key));
  return {
    type: "counters",
    set,
    counter,
    needed: Number(new Map(drawsOf(device)).get(key) ?? 0n),
    left: Number(ledger.left.get(key) ?? 0n),
    usedBy: rivals.map((other) => other.device.name),
    holders: rivals.flatMap(({ use }) => holdersOf(use)),
  };
}

/** Why the request cannot have a device that it selects. Obstacles that no change to the claim would remove come first. */
function obstacleTo(
  alternative: Alternative,
  offer: Offer,
  { features, withheld }: Inventory,
): DeviceObstacle | undefined {
  const { use, device, pool } = offer;
  const short = features.DRAConsumableCapacity && capacityShortfall(alternative, device, [use?.consumed], features);
  const capacity = short ? device.capacity?.[short.name] : undefined;
  const lack =
    short &&
    ({
      ...short,
      type: "capacity",
      needed: Number(short.needed),
      total: Number(short.total),
      left: Number(short.left),
      grantable: Number(capacity && !use?.takenBy ? mostGrantable(capacity, short.left) : 0n),
      holders: holdersOf(use),
    } as const);
  if (lack && lack.why !== "used") return lack;
  if (use?.takenBy && !alternative.adminAccess) return { type: "taken" };
  if (lack) return lack;
  if (isOverlapped(offer)) return overlapOf(offer);
  if (pool.fault && withheld.includes(offer)) return { type: "pool", fault: pool.fault };
  const taints = untolerated(alternative, offer);
  return taints.length > 0 ? { type: "tainted", taints } : undefined;
}

function describe({ pool, device, use }: Offer, matches: boolean, obstacle?: DeviceObstacle): OfferedDevice {
  const attributes = Object.fromEntries([
    ...Object.entries(device.attributes ?? {}).map(([name, value]) => [name, String(Object.values(value)[0])]),
    ...Object.entries(device.capacity ?? {}).map(([name, { value }]) => [name, value]),
  ]);
  return {
    driver: pool.driver,
    pool: pool.name,
    name: device.name,
    attributes,
    matches,
    takenBy: use?.takenBy,
    obstacle,
  };
}

function whyOf(obstacle: DeviceObstacle): Shortage["why"] {
  if (obstacle.type === "capacity") return obstacle.why === "used" ? "capacity-used" : "capacity-unfit";
  return ({ taken: "too-few-free", counters: "partitions", pool: "pool-withheld", tainted: "tainted" } as const)[
    obstacle.type
  ];
}

/** Reports an obstacle whose removal would be enough by itself or, if there is none, the commonest one. */
function mainObstacle(matching: OfferedDevice[], missing: number): Shortage["why"] {
  const obstacles = matching.flatMap(({ obstacle }) => obstacle ?? []);
  const counts = groupBy(obstacles, whyOf);
  const curable = (["tainted", "pool-withheld", "partitions", "capacity-used"] as const).find(
    (why) => (counts.get(why)?.length ?? 0) >= missing,
  );
  if (curable) return curable;
  if (counts.has("too-few-free")) return "too-few-free";
  return maxBy(counts, ([, alike]) => alike.length)?.[0] ?? "too-few-free";
}

function withConstraints(requests: readonly OpenRequest[], kept: DeviceConstraint[]): OpenRequest[] {
  return [...groupBy(requests, ({ claim }) => claim)].flatMap(([claim, own]) => {
    const constraints = claim.spec.devices?.constraints?.filter((each) => kept.includes(each));
    const loosened = { ...claim, spec: { devices: { ...claim.spec.devices, constraints } } };
    return own.map((request) => ({ ...request, claim: loosened }));
  });
}

function canMeet(requests: readonly OpenRequest[], constraints: DeviceConstraint[], inventory: Inventory): boolean {
  return allocate(withConstraints(requests, constraints), inventory).result === "allocated";
}

/** The devices of the class, whether or not the scheduler would hand them out. */
function offersFor({ claim }: OpenRequest, alternative: Alternative, { offers, withheld }: Inventory): Offer[] {
  return [...offers, ...withheld].filter((offer) => isOfClass(claim, alternative, offer) === true);
}

function assess(request: OpenRequest, alternative: Alternative, inventory: Inventory): Shortage {
  const { claim, resource } = request;
  const offered = offersFor(request, alternative, inventory).map((offer) => {
    const matches = selects(claim, alternative, offer) === true;
    return describe(offer, matches, matches ? obstacleTo(alternative, offer, inventory) : undefined);
  });
  const matching = offered.filter(({ matches }) => matches);
  const count = alternative.allocationMode === "All" ? "all" : (alternative.count ?? 1);
  const missing = (count === "all" ? matching.length : count) - matching.filter(({ obstacle }) => !obstacle).length;
  function why(): Shortage["why"] {
    if (offered.length === 0) return "none-offered";
    if (matching.length === 0) return "none-match";
    if (count !== "all" && matching.length < count) return "too-few";
    if (missing > 0) return mainObstacle(matching, missing);
    return canMeet([{ ...request, alternatives: [alternative] }], [], inventory) ? "combination" : "partitions";
  }
  return {
    code: "devices-unavailable",
    claim: claim.metadata.name,
    request: alternative.path,
    resource,
    deviceClass: alternative.deviceClassName,
    selectors: (alternative.selectors ?? []).flatMap(({ cel }) => cel?.expression ?? []),
    count,
    why: why(),
    offered,
  };
}

/** Adds up the containers' requests for one extended resource, so that they are reported as one. */
function merged(requests: readonly OpenRequest[]): OpenRequest[] {
  return [...groupBy(requests, (request) => request.resource ?? request).values()].map((alike) => {
    const [first] = alike as [OpenRequest];
    const count = sumBy(alike, ({ alternatives }) => alternatives[0]?.count ?? 1);
    return alike.length > 1
      ? { ...first, alternatives: first.alternatives.map((each) => ({ ...each, count })) }
      : first;
  });
}

/** The first constraint that stands in the way by itself, with the values of the free devices that it covers. */
function brokenConstraint(requests: readonly OpenRequest[], inventory: Inventory): Shortage | undefined {
  if (!canMeet(requests, [], inventory)) return undefined;
  for (const [claim, own] of groupBy(requests, ({ claim }) => claim)) {
    const broken = claim.spec.devices?.constraints?.find((constraint) => !canMeet(requests, [constraint], inventory));
    if (!broken) continue;
    const covered = own.flatMap((request) =>
      request.alternatives.filter((each) => covers(broken, each)).map((alternative) => ({ request, alternative })),
    );
    const attribute = broken.matchAttribute ?? broken.distinctAttribute ?? "";
    const free = inventory.offers.filter((offer) =>
      covered.some(
        ({ alternative }) => selects(claim, alternative, offer) === true && !obstacleTo(alternative, offer, inventory),
      ),
    );
    const values = free.map((offer) => {
      const typed = attributeOf(offer, attribute);
      return { device: offer.device.name, value: typed && String(Object.values(JSON.parse(typed))[0]) };
    });
    const constraint = { type: broken.matchAttribute ? ("match" as const) : ("distinct" as const), attribute, values };
    const [first] = covered;
    if (first) return { ...assess(first.request, first.alternative, inventory), why: "constraint", constraint };
  }
  return undefined;
}

/** Why a node cannot serve the requests: those that it cannot meet even alone, a constraint, or all of them together. */
export function shortagesOn(requests: readonly OpenRequest[], inventory: Inventory): Shortage[] {
  const assessed = merged(requests).map((request) =>
    request.alternatives.map((each) => assess(request, each, inventory)),
  );
  const unmet = assessed.filter((alternatives) => alternatives.every(({ why }) => why !== "combination"));
  if (unmet.length > 0) return unmet.flat();
  const broken = brokenConstraint(requests, inventory);
  if (broken) return [broken];
  const possible = assessed.flatMap((alternatives) => alternatives.findLast(({ why }) => why === "combination") ?? []);
  const isOfOneClaim = possible.every(({ claim }) => claim === possible[0]?.claim);
  const together = possible.map(({ resource, claim, request, count }) => ({
    request: resource ?? (isOfOneClaim ? request : `${claim}/${request}`),
    count,
  }));
  return possible.map((shortage) => ({ ...shortage, together }));
}
