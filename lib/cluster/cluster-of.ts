import { UserError } from "@/lib/base/errors";
import { BUILT_IN_KINDS, type KindKey, kindKey } from "@/lib/k8s/kinds";
import { QUEUE_KINDS } from "@/lib/k8s/queues";
import { NODE_GROUP_KINDS } from "@/lib/k8s/readers/node-groups";
import { slim } from "@/lib/k8s/readers/slim";
import { type ClusterOptions, newCluster, type WritableCluster } from "./cluster";

/** Every kind that is read whole, as opposed to object by object on demand. */
export function listedKinds(): KindKey[] {
  return [...new Set([...Object.keys(BUILT_IN_KINDS), ...[...NODE_GROUP_KINDS, ...QUEUE_KINDS].map(kindKey)])];
}

/** Adds raw objects that are known to be all there is. A malformed one is an error. */
export function fillCluster(cluster: WritableCluster, rawObjects: Iterable<unknown>): void {
  for (const raw of rawObjects) {
    const object = slim(raw, (fault) => {
      throw new UserError(`${fault}.`);
    });
    if (object) cluster.put(object);
  }
  for (const kind of [...listedKinds(), ...cluster.kinds()]) cluster.setCoverage(kind, "all");
}

export function clusterOf(rawObjects: Iterable<unknown>, options: ClusterOptions = {}): WritableCluster {
  const cluster = newCluster(options);
  fillCluster(cluster, rawObjects);
  return cluster;
}
