import { counted } from "@/lib/base/english";
import { code, quote } from "@/lib/base/prose";
import type { AutoscalerCause, ScaleUpCause } from "@/lib/diagnose/cause";
import { figuresLike } from "@/lib/k8s/units";
import { resourceName } from "@/lib/k8s/words";
import type { Limit } from "@/lib/simulate/scale-up/node-group";
import type { CauseMessage, CauseMessages } from "../cause-message";
import { quoteIfAny } from "../phrases";
import { obstacleList } from "../reasons";

export function limitName({ resource, limit, used, fixed }: Limit): string {
  if (resource === "nodes") return `${fixed ? "its fixed size" : "its limit"} of ${counted(limit, "node")}`;
  const { needed, offered } = figuresLike(resource, limit);
  return `its ${resourceName(resource)} limit of ${offered(limit)} (${needed(used)} in use)`;
}

function scaleUpMessage({ pool, scaleUp }: ScaleUpCause): CauseMessage {
  const isKarpenter = pool.manager === "karpenter";
  const name = `${isKarpenter ? "NodePool" : "pool"} ${code(pool.name)}`;
  const manager = isKarpenter ? "Karpenter" : "the autoscaler";
  switch (scaleUp.outcome) {
    case "fits": {
      const { lastFailure } = scaleUp.group;
      const failure = lastFailure && quote(lastFailure.message ?? lastFailure.code ?? "");
      return {
        says: `it waits for a new node from ${name}, which would take it`,
        next: failure
          ? `${manager} keeps trying to add one, although its recent nodes failed to join (${failure})`
          : `${manager} should add one within minutes`,
        title: `Waiting for ${code(pool.name)} to scale up`,
      };
    }
    case "at-limit":
      return {
        says: `${name} can add no node for it, being at ${limitName(scaleUp.limit)}`,
        next: `raise that limit to at least ${figuresLike(scaleUp.limit.resource, scaleUp.limit.limit).needed(scaleUp.needed)}`,
        title: `${code(pool.name)} is at its limit`,
      };
    case "backoff": {
      const error = scaleUp.backoff.message ?? scaleUp.backoff.code;
      const stalls = isKarpenter ? `skips ${name} while that is not ready` : `is failing to add a node to ${name}`;
      return {
        says: `${manager} ${stalls}${quoteIfAny(error)}`,
        next: `${isKarpenter ? "repair the NodePool or its node class" : "clear that error"}, or offer another pool`,
        title: `${code(pool.name)} fails to scale up`,
      };
    }
    case "would-not-fit":
      return {
        says: `it selects ${name}, which has no such node now, and a new one would be ruled out by ${obstacleList(scaleUp.filterReasons.map(({ reason }) => reason))}`,
        next: "make the pod suit that pool's nodes, or none will be added",
        title: `Would not fit a new node of ${code(pool.name)}`,
      };
    case "unknown":
      return {
        says: `no node matches its selectors, and the cluster does not tell whether a new node of ${name} would take it`,
        next: `check why ${manager} adds none, if none comes within minutes`,
        title: `Waiting for a node of ${code(pool.name)}`,
      };
  }
}

export const scaleUpMessages: CauseMessages<ScaleUpCause | AutoscalerCause> = {
  "autoscaler-event": ({ message, triggered }) => ({
    says: `the autoscaler ${triggered ? "has asked for a node" : "adds no node"} (${quote(message)})`,
    title: "The autoscaler has answered",
  }),
  "scale-up": scaleUpMessage,
  "pool-at-limit": scaleUpMessage,
  "scale-up-failing": scaleUpMessage,
  "pool-empty": scaleUpMessage,
};
