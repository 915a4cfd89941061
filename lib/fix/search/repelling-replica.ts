import { maxBy } from "@/lib/base/collections";
import type { Pod } from "@/lib/k8s/types/pod";
import { isAvailable } from "@/lib/simulate/controllers/stage";
import type { PatchTarget } from "../plan/patch-target";
import type { Placement } from "../plan/placement";
import { changesAntiAffinity } from "../plan/spec-edits";

/**
 * A running replica keeps the anti-affinity that it was made with, and so turns a new one away. A StatefulSet updates
 * no running pod while one is waiting, so the last of them may have to be deleted by hand.
 */
export function repellingReplica({ ref, before, pods }: PatchTarget, after: Placement): Pod | undefined {
  if (ref.kind !== "StatefulSet" || after.strategy?.rollingUpdate?.partition || pods.every(isAvailable))
    return undefined;
  if (!changesAntiAffinity(before, after)) return undefined;
  return maxBy(pods.filter(isAvailable), ({ metadata }) => Number(/\d+$/.exec(metadata.name)?.[0]));
}
