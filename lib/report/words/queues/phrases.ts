import { code } from "@/lib/base/prose";
import { formatRequirement } from "@/lib/k8s/selectors";
import { taintList } from "@/lib/k8s/words";
import type { FlavorMismatch } from "@/lib/simulate/queues/flavors";
import type { Standing } from "@/lib/simulate/queues/standing";

export function queueName({ queue, workload }: Standing): string {
  const name = queue?.metadata.name ?? workload.status?.admission?.clusterQueue;
  if (name !== undefined) return `ClusterQueue ${code(name)}`;
  return workload.spec.queueName === undefined ? "Kueue" : `LocalQueue ${code(workload.spec.queueName)}`;
}

export function mismatchClause(mismatch: FlavorMismatch): string {
  const flavor = `flavor ${code(mismatch.flavor)}`;
  switch (mismatch.why) {
    case "taint":
      return `it does not tolerate the ${taintList([mismatch.taint])} of ${flavor}`;
    case "labels":
      return `it selects ${code(formatRequirement(mismatch.requirement))} where ${flavor} has ${code(mismatch.has)}`;
    case "no-topology":
      return mismatch.level
        ? `it asks for topology level ${code(mismatch.level)}, which ${flavor} lacks`
        : `it asks for placement by topology, which ${flavor} lacks`;
    case "topology-only":
      return `${flavor} takes only pods that ask for a topology`;
  }
}
