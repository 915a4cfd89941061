import { ensure, groupBy, sumBy } from "@/lib/base/collections";
import { fullName } from "@/lib/k8s/kinds";
import type { ResourceClaim } from "@/lib/k8s/types/device";
import { capacityShortfall } from "./capacity";
import type { Alternative, OpenRequest } from "./device-claims";
import type { Inventory, Offer } from "./inventory";
import { type Pick, Picks } from "./picks";
import { type Abort, selects, unknownAbort } from "./selection";
import { untolerated } from "./taints";

export type Allocation = { result: "allocated"; picks: Pick[] } | { result: "impossible" } | Abort;

/** Unwinds the search from any depth. */
class Stop {
  constructor(readonly abort: Abort) {}
}

const MOST_STEPS = 200_000;
const MOST_DEVICES_PER_CLAIM = 32;

function requestError(claim: ResourceClaim, error: string, alternative?: Alternative): Stop {
  const source = `claim ${fullName(claim)}${alternative ? `, request ${alternative.path.split("/").at(-1)}` : ""}`;
  return new Stop({
    result: "error",
    reason: { code: "device-request-error", claim: claim.metadata.name, source, error },
  });
}

const wantsAll = ({ allocationMode }: Alternative): boolean => allocationMode === "All";

/** Tries devices for one request after another, and goes back when a later request cannot be met. */
class Search {
  readonly picks: Picks;
  private steps = 0;
  private readonly candidates = new Map<Alternative, Offer[]>();
  /** Some releases do not fully undo a step. The search must then take the same steps as theirs, and skip none. */
  private readonly isLiteral: boolean;

  constructor(
    private readonly requests: readonly OpenRequest[],
    private readonly inventory: Inventory,
  ) {
    const { features, offers } = inventory;
    this.picks = new Picks(features);
    const constraints = requests.flatMap(({ claim }) => claim.spec.devices?.constraints ?? []);
    const mayLeakCounters = offers.some(
      ({ device, taints }) => device.consumesCounters && taints.length + constraints.length > 0,
    );
    const misreadsCapacity = features.DRAConsumableCapacity && !features.CapacityCheckReadsOwnDevice;
    this.isLiteral = Boolean(
      (mayLeakCounters && !features.RejectedDevicesReleaseCounters) ||
        (constraints.some((each) => each.distinctAttribute) && !features.DistinctAttributeCoversEveryDevice) ||
        misreadsCapacity,
    );
  }

  run(): boolean {
    // The scheduler works out how many devices each claim needs before it picks any, and so meets those errors first.
    for (const [claim, requests] of groupBy(this.requests, ({ claim }) => claim)) {
      const fewest = sumBy(requests, (request) => this.fewestFor(request));
      if (fewest > MOST_DEVICES_PER_CLAIM)
        throw requestError(
          claim,
          `number of requested devices ${fewest} exceeds the claim limit of ${MOST_DEVICES_PER_CLAIM}`,
        );
    }
    return !this.areTooFew() && this.meetFrom(0);
  }

  private fewestFor({ claim, alternatives }: OpenRequest): number {
    return Math.min(...alternatives.map((alternative) => this.countOf(claim, alternative)));
  }

  private countOf(claim: ResourceClaim, alternative: Alternative): number {
    return wantsAll(alternative) ? this.candidatesFor(claim, alternative).length : (alternative.count ?? 1);
  }

  /** A shortcut for when there are plainly too few devices. It is not taken if a selector could raise an error. */
  private areTooFew(): boolean {
    const usable = new Set<Offer>();
    for (const { claim, alternatives } of this.requests) {
      for (const alternative of alternatives) {
        if (alternative.adminAccess || wantsAll(alternative)) return false;
        for (const offer of this.candidatesFor(claim, alternative)) {
          if (offer.isShareable || selects(claim, alternative, offer) !== true) return false;
          usable.add(offer);
        }
      }
    }
    return usable.size < sumBy(this.requests, (request) => this.fewestFor(request));
  }

  private candidatesFor(claim: ResourceClaim, alternative: Alternative): Offer[] {
    return ensure(this.candidates, alternative, () =>
      wantsAll(alternative)
        ? this.allMatching(claim, alternative)
        : this.inventory.offers.filter((offer) => {
            if (offer.use?.takenBy && !alternative.adminAccess) return false;
            const selected = selects(claim, alternative, offer);
            return selected === true ? this.isLiteral || untolerated(alternative, offer).length === 0 : selected;
          }),
    );
  }

  private allMatching(claim: ResourceClaim, alternative: Alternative): Offer[] {
    const { pools, offers, features } = this.inventory;
    const isBigEnough = ({ device, use }: Offer): boolean =>
      !features.DRAConsumableCapacity ||
      !capacityShortfall(alternative, device, features.AllModeNeedsFullDevices ? [] : [use?.consumed], features);
    return pools.flatMap((pool) => {
      if (pool.fault) {
        const state = pool.fault.type === "incomplete" ? "being updated" : "invalid";
        const error = `asks for all devices, but resource pool ${pool.driver}/${pool.name} is currently ${state}`;
        throw requestError(claim, error, alternative);
      }
      return offers.filter(
        (offer) => offer.pool === pool && this.isSelected(claim, alternative, offer) && isBigEnough(offer),
      );
    });
  }

  private isSelected(claim: ResourceClaim, alternative: Alternative, offer: Offer): boolean {
    const selected = selects(claim, alternative, offer);
    if (typeof selected !== "boolean") throw new Stop(selected);
    return selected;
  }

  private meetFrom(index: number): boolean {
    const request = this.requests[index];
    if (!request) return true;
    const { claim, alternatives } = request;
    const room = MOST_DEVICES_PER_CLAIM - this.picks.all.filter((pick) => pick.claim === claim).length;
    return alternatives.some((alternative) => {
      const count = this.countOf(claim, alternative);
      return count > 0 && count <= room && this.pickFrom(index, alternative, 0, 0);
    });
  }

  /** Picks the request's device number `nth`, from the candidates at `start` and after. */
  private pickFrom(index: number, alternative: Alternative, nth: number, start: number): boolean {
    const { claim } = this.requests[index] as OpenRequest;
    const missing = this.countOf(claim, alternative) - nth;
    if (missing === 0) return this.meetFrom(index + 1);
    const candidates = this.candidatesFor(claim, alternative);
    const needsAll = wantsAll(alternative);
    for (let position = start; position < (needsAll ? start + 1 : candidates.length); position++) {
      if (++this.steps > MOST_STEPS) throw new Stop(unknownAbort("a device search this large"));
      const offer = candidates[position] as Offer;
      if (!this.picks.isFree(claim, alternative, offer) || !this.isSelected(claim, alternative, offer)) continue;
      if (!needsAll && !this.picks.hasCapacity(alternative, offer)) continue;
      const undo = this.picks.take(claim, alternative, offer, nth, this.inventory.offers);
      if (undo === "constraint" && needsAll)
        throw requestError(
          claim,
          `cannot add device ${offer.id} because a claim constraint would not be satisfied`,
          alternative,
        );
      if (typeof undo === "string") continue;
      if (this.pickFrom(index, alternative, nth + 1, needsAll ? position + 1 : this.nextStart(offer, position)))
        return true;
      undo();
    }
    return false;
  }

  /** Before 1.36 the scheduler starts over for each device, and so can pick a shared one twice. */
  private nextStart({ isShareable }: Offer, position: number): number {
    if (this.inventory.features.AllocatorSkipsPermutations) return position + 1;
    return this.isLiteral ? 0 : position + Number(!isShareable);
  }
}

/** Finds devices on one node for all the requests together. */
export function allocate(requests: readonly OpenRequest[], inventory: Inventory): Allocation {
  if (inventory.unknown) return { result: "unknown", reasons: [inventory.unknown] };
  const search = new Search(requests, inventory);
  try {
    return search.run() ? { result: "allocated", picks: search.picks.all } : { result: "impossible" };
  } catch (stop) {
    if (stop instanceof Stop) return stop.abort;
    throw stop;
  }
}
