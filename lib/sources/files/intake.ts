import { type JsonObject, recordOf } from "@/lib/base/json-tree";
import type { WritableCluster } from "@/lib/cluster/cluster";
import { slim } from "@/lib/k8s/readers/slim";
import type { KubeObject } from "@/lib/k8s/types/meta";
import { isReleaseSecret, NewestReleases } from "../helm-releases";
import { fillApiDefaults } from "./manifest-pod";
import { Merge } from "./merge";

/** The field of its status in which a controller counts its pods. */
const POD_COUNT_FIELDS = new Map([
  ["Deployment", "replicas"],
  ["ReplicaSet", "replicas"],
  ["ReplicationController", "replicas"],
  ["StatefulSet", "replicas"],
  ["DaemonSet", "currentNumberScheduled"],
  ["Job", "active"],
]);

export function controllerKey(kind: string, namespace: string | undefined, name: string): string {
  return `${kind} ${namespace}/${name}`;
}

/** Reduces the files' objects into a cluster, and keeps what tells whether the files are whole. */
export class Intake {
  count = 0;
  readonly faults: string[] = [];
  readonly merge: Merge;
  /** How many pods each controller says that it has. */
  readonly podCounts = new Map<string, { controller: KubeObject; count: number }>();
  private readonly releases = new NewestReleases();
  private readonly noteFault = (fault: string): void => void this.faults.push(fault);

  constructor(
    private readonly cluster: WritableCluster,
    private readonly readHelmReleases: boolean,
    private readonly counted: (count: number) => void,
  ) {
    this.merge = new Merge(cluster);
  }

  take(raw: JsonObject, origin: string): void {
    this.merge.note(raw, origin);
    if (this.readHelmReleases && isReleaseSecret(raw)) this.releases.offer(raw);
    const object = slim(raw, this.noteFault);
    if (object) fillApiDefaults(object);
    if (object && this.merge.put(object, raw, origin)) this.notePodCount(object, raw);
    this.counted(++this.count);
  }

  finish(): void {
    for (const digest of this.releases.digests(this.noteFault)) this.cluster.put(digest);
  }

  private notePodCount(controller: KubeObject, { status }: JsonObject): void {
    const field = POD_COUNT_FIELDS.get(controller.kind);
    if (!field) return;
    const { namespace, name } = controller.metadata;
    const count = Number(recordOf(status)[field]) || 0;
    this.podCounts.set(controllerKey(controller.kind, namespace, name), { controller, count });
  }
}
