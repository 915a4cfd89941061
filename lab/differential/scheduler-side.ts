import type { KubeObject } from "../api";
import { type Pod, qualifiedName } from "../pod";
import type { Probe } from "../probe";
import { verdictOn } from "../verdicts";
import type { Opinion } from "./opinion";

export function nodeNames(objects: KubeObject[]): string[] {
  return objects.flatMap(({ kind, metadata }) => (kind === "Node" ? [metadata.name] : [])).sort();
}

/** Asks the real scheduler about one pod of the staged cluster, `objects`. */
export async function schedulerOpinion(probe: Probe, objects: KubeObject[], pod: Pod): Promise<Opinion> {
  const { feasibleNodes, rejectedBy, message } = await verdictOn(probe, pod, nodeNames(objects));
  if (feasibleNodes.length > 0) return { feasibleNodes, rejectedBy };

  const preemption = await probe(pod, "preemption");
  const namesOf = (uids: string[]): string[] =>
    objects
      .filter(({ metadata }) => uids.includes(metadata.uid ?? ""))
      .map(qualifiedName)
      .sort();
  const candidates = Object.entries(preemption.victims).map(([node, uids]) => [node, namesOf(uids)]);
  // Had the extender not refused the candidates, preemption would have succeeded, which adds nothing to the message.
  const condition = candidates.length > 0 ? message : preemption.message;
  return { feasibleNodes, rejectedBy, message, condition, victims: Object.fromEntries(candidates) };
}
