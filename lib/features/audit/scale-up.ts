import { ensure, groupBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { shapeKey } from "@/lib/cluster/shape";
import type { Subject } from "@/lib/cluster/subject";
import { requestedBy } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import { SchedulingCycle } from "@/lib/scheduler/cycle";
import { Demands, isJudgedByDemand } from "@/lib/simulate/demand";
import { capacityOf, zoneOf } from "@/lib/simulate/scale-up/likeness";
import type { NodeGroup } from "@/lib/simulate/scale-up/node-group";
import { isZoneDown, maySelect } from "@/lib/simulate/scale-up/node-plans";
import { scaleUpPredictor } from "@/lib/simulate/scale-up/predict";
import { alternativesOf } from "@/lib/simulate/scale-up/requirements";
import { scalablePools } from "@/lib/simulate/scale-up/scalable-pools";
import type { Audited } from "./workloads";

/** A pod that found no node, and the node that it last ran on. */
export interface UnplacedPod {
  pod: Pod;
  from?: string;
}

interface Rescue {
  pool: string;
  group: NodeGroup;
}

function homeOf(cluster: Cluster, from: string): string | undefined {
  const node = cluster.node(from);
  return node && cluster.poolOf(node).name;
}

function rescueOf(cluster: Cluster, { pod, from = "" }: UnplacedPod): Rescue | undefined {
  const home = homeOf(cluster, from);
  const isOwn = ({ name }: { name: string }): number => Number(name === home);
  const predict = scaleUpPredictor(cluster, pod);
  const wanted = alternativesOf(pod.spec);
  const selectable = scalablePools(cluster).filter(({ groups }) => groups.some((group) => maySelect(wanted, group)));
  for (const pool of selectable.sort((a, b) => isOwn(b) - isOwn(a))) {
    const scaleUp = predict(pool);
    if (scaleUp.outcome !== "fits") continue;
    if (!isZoneDown(cluster, scaleUp.zone ?? scaleUp.group.zone ?? zoneOf(scaleUp.group.blueprint?.labels ?? {})))
      return { pool: pool.name, group: scaleUp.group };
  }
  return undefined;
}

/** A prediction is of one new node. All the pods that count on a group must also stay within its limits. */
function holdsAll(cluster: Cluster, { limits, nodes, lookalikes = [] }: NodeGroup, members: UnplacedPod[]): boolean {
  const pods = members.map(({ pod }) => pod);
  const asked = (resource: string): number => requestedBy(pods, resource, cluster.features);
  const [sample] = [...nodes, ...lookalikes];
  const inNodes = (resource: string): number => (sample ? asked(resource) / capacityOf(sample.object, resource) : 0);
  return limits.every(
    ({ resource, limit, used }) =>
      used + (resource === "nodes" ? Math.max(inNodes("cpu"), inNodes("memory")) : asked(resource)) <= limit,
  );
}

/** For each pod that an autoscaler would add a node for, the pool that would grow. */
export function scaleUpsFor(cluster: Cluster, unplaced: readonly UnplacedPod[]): Map<Pod, string> {
  if (scalablePools(cluster).length === 0) return new Map();
  const [demands, known] = [new Demands(cluster), new Map<string, Rescue | undefined>()];
  const rescued = unplaced.flatMap((each) => {
    const { pod, from = "" } = each;
    const likeness = isJudgedByDemand(new SchedulingCycle(cluster, pod)) ? demands.keyOf(pod) : shapeKey(pod);
    const rescue = ensure(known, `${homeOf(cluster, from)} ${likeness}`, () => rescueOf(cluster, each));
    return rescue ? { ...rescue, pod } : [];
  });
  const within = [...groupBy(rescued, ({ group }) => group)].filter(([group, members]) =>
    holdsAll(cluster, group, members),
  );
  return new Map(within.flatMap(([, members]) => members.map(({ pod, pool }) => [pod, pool])));
}

/** The pool that would grow for one stuck pod. A new node is of no use to a DaemonSet's pod, or to a refused one. */
export function scaleUpFor(
  cluster: Cluster,
  { kind }: Audited,
  { state, pod }: Subject,
  from?: string,
): string | undefined {
  return state === "pending" && kind !== "DaemonSet" ? scaleUpsFor(cluster, [{ pod, from }]).get(pod) : undefined;
}
