import { refOf } from "@/lib/k8s/kinds";
import { unbound } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Cluster } from "@/lib/model/cluster";
import { Judgement } from "./judgement";

export type { Finding, Judgement, Outcome, Verdict } from "./judgement";

/** Runs every filter on every node, for a pod that occupies none. */
export function judge(cluster: Cluster, pod: Pod): Judgement {
  return new Judgement(cluster, pod);
}

/** Judges any pod. A bound one is first lifted off its node, so that it is not counted against itself. */
export function withJudgement<Result>(cluster: Cluster, pod: Pod, read: (judgement: Judgement) => Result): Result {
  if (!pod.spec.nodeName || cluster.get("Pod", pod.metadata.name, pod.metadata.namespace) !== pod) {
    return read(judge(cluster, pod));
  }
  return cluster.suppose(() => {
    cluster.remove(refOf(pod));
    return read(judge(cluster, unbound(pod)));
  });
}
