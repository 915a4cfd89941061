import { code } from "@/lib/base/prose";
import type { CauseOf } from "@/lib/diagnose/cause";
import type { DeviceReason, Shortage } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { reasonClause, reasonLabel } from "@/lib/scheduler/reasons";
import type { CauseMessage } from "../cause-message";

const CLAIM_REMEDIES: Record<Exclude<DeviceReason, Shortage>["code"], string> = {
  "device-claim-missing": "create the claim or its template",
  "device-claim-deleting": "let the deletion finish, and create the claim again",
  "device-claim-not-owned": "create the pod again, so that it gets a claim of its own",
  "device-class-missing": "install the driver that provides the class",
  "device-claim-elsewhere": "let it use those nodes, or give it a claim of its own",
  "device-binding-failed": "look at the driver's log if the next attempt fails too",
  "device-selector-error": "correct the selector",
  "device-request-error": "ask for a fixed number of devices, of 32 at most",
};

const SHORTAGE_WORDS: Record<Shortage["why"], { next: string; title?: string }> = {
  "none-offered": { next: "check that the device driver runs there and publishes its devices" },
  "none-match": { next: "change the selector, or ask the platform team for such devices" },
  "too-few": { next: "ask for fewer, or add a node with more devices", title: "No node has that many devices" },
  "capacity-unfit": { next: "ask for less of that capacity", title: "No device can give that much" },
  "too-few-free": { next: "free or add devices" },
  "capacity-used": { next: "ask for less, or free a share", title: "The shared devices are too full" },
  partitions: { next: "ask for a smaller partition, or free the ones in the way", title: "The hardware is split up" },
  "pool-withheld": { next: "have the driver publish the pool again", title: "A device pool is not usable" },
  tainted: { next: "have the taint lifted, or tolerate it in the claim", title: "The free devices are tainted" },
  constraint: {
    next: "loosen that constraint, or free devices that meet it",
    title: "A device constraint cannot be met",
  },
  combination: { next: "ask for fewer devices, or make room for all of them on one node" },
};

export function deviceMessage({ reason, scope }: CauseOf<"devices">): CauseMessage {
  const clause = reasonClause(reason, { many: true, name: () => "" });
  if (reason.code !== "devices-unavailable")
    return { says: clause, next: CLAIM_REMEDIES[reason.code], title: `A ${reasonLabel(reason)} cannot be used` };
  const { next, title = `No suitable ${code(reason.deviceClass)} device` } = SHORTAGE_WORDS[reason.why];
  return { says: `in pool ${code(scope.pool)}, ${clause}`, next, title };
}
