import { fullName } from "@/lib/k8s/kinds";
import type { DeviceSelector, ResourceClaim } from "@/lib/k8s/types/device";
import type { ReasonOf } from "../../reasons";
import { type UnknownReason, unmodelled } from "../../unknowns";
import { evaluateSelector } from "./cel";
import type { Alternative } from "./device-claims";
import type { Offer } from "./inventory";

/** What ends a search without an answer. */
export type Abort =
  | { result: "error"; reason: ReasonOf<"device-selector-error" | "device-request-error">; device?: string }
  | { result: "unknown"; reasons: UnknownReason[] };

export function unknownAbort(what: string): Abort {
  return { result: "unknown", reasons: [unmodelled(what)] };
}

function passes(selectors: DeviceSelector[], offer: Offer, claim: ResourceClaim, ofClass?: string): boolean | Abort {
  for (const [index, { cel }] of selectors.entries()) {
    if (!cel) return unknownAbort("device selectors other than CEL");
    const { expression } = cel;
    const value = evaluateSelector(expression, offer.pool.driver, offer.device);
    if (value === true) continue;
    if (value === false) return false;
    if ("unsupported" in value) return unknownAbort(`the CEL selector ${expression} (${value.unsupported})`);
    const source = `${ofClass ? `class ${ofClass}` : `claim ${fullName(claim)}`}: selector #${index}`;
    const facts = { claim: claim.metadata.name, expression, source, error: `CEL runtime error: ${value.error}` };
    return { result: "error", reason: { code: "device-selector-error", ...facts }, device: offer.id };
  }
  return true;
}

export function isOfClass(claim: ResourceClaim, alternative: Alternative, offer: Offer): boolean | Abort {
  return passes(alternative.classSelectors, offer, claim, alternative.deviceClassName);
}

/** Whether the class's selectors and the request's accept a device. */
export function selects(claim: ResourceClaim, alternative: Alternative, offer: Offer): boolean | Abort {
  const ofClass = isOfClass(claim, alternative, offer);
  return ofClass === true ? passes(alternative.selectors ?? [], offer, claim) : ofClass;
}
