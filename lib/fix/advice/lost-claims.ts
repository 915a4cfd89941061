import { capitalise, plainText } from "@/lib/base/prose";
import { isTemplateClaim, releaseCure } from "@/lib/diagnose/cures";
import { deletePods } from "../plan/steps";
import { targetOf } from "../plan/target";
import { COST } from "../search/costs";
import { type Adviser, advise, askPlatform } from "./adviser";

// A claim was deleted, and its pod or its volume is still there.

export const remakeClaim: Adviser = (cause, { target: { ref, subject } }) => {
  if (cause.code !== "volume" || cause.reason.code !== "claim-missing" || subject.state !== "pending") return [];
  const { claim } = cause.reason;
  if (!isTemplateClaim(claim, subject)) return [];
  return advise(COST.mendOther, {
    title: `Delete pod ${subject.pod.metadata.name}, so that its StatefulSet makes claim ${claim} again`,
    target: ref,
    steps: deletePods([subject.pod]),
    alsoNeeds: [`The new claim is empty. If the old volume was retained, bind a claim named ${claim} to it first.`],
    notes: ["Not verified: podfit cannot check that the new claim gets a volume."],
  });
};

/** The volume is reserved for this claim by name, so that no other claim can take its data. */
export const reuseVolume: Adviser = (cause, context) => {
  if ((cause.code !== "volume" && cause.code !== "claim-unbound") || !cause.released) return [];
  const { volume, claim } = cause.released;
  const { namespace } = context.target.ref;
  const { namespace: oldNamespace, name: oldName } = volume.spec.claimRef ?? {};
  const isOwnData = oldNamespace === namespace && oldName === claim;
  const wish = plainText(releaseCure(volume, claim));
  const object = targetOf(volume);
  const patch = { spec: { claimRef: { namespace, name: claim, uid: null, resourceVersion: null } } };
  const exposure = `The pod can then read and overwrite what claim ${oldNamespace}/${oldName} left there.`;
  return advise(COST.mendOther, {
    title: capitalise(wish),
    target: object,
    paths: ["spec.claimRef"],
    // Another claim's data is not handed over by a pasted command.
    steps: isOwnData ? [{ type: "patch", object, patchType: "merge", patch }] : [],
    weakens: isOwnData ? [] : [exposure],
    notes: [
      isOwnData
        ? "The volume still names an earlier claim of the same name. The command removes that claim's UID, and leaves the data alone."
        : "Empty the volume or ask its owner, and then remove its `claimRef`. Otherwise create another volume.",
    ],
    ...askPlatform(context, wish, `claim ${claim} finds no free volume`),
  });
};
