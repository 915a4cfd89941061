import type { DeviceClass, DeviceTaintRule, ResourceClaim, ResourceClaimTemplate, ResourceSlice } from "./types/device";
import type { KubeObject } from "./types/meta";
import type { Namespace, Node } from "./types/node";
import type { Pod } from "./types/pod";
import type { LimitRange, PodDisruptionBudget, PriorityClass, ResourceQuota, RuntimeClass } from "./types/policy";
import type { ConfigMap, Event } from "./types/records";
import type { Service } from "./types/service";
import type {
  CSIDriver,
  CSINode,
  CSIStorageCapacity,
  PersistentVolume,
  PersistentVolumeClaim,
  StorageClass,
  VolumeAttachment,
} from "./types/storage";
import type { Workload } from "./types/workload";

export type BuiltInObject =
  | Namespace
  | Node
  | Pod
  | Workload
  | PersistentVolume
  | PersistentVolumeClaim
  | StorageClass
  | CSINode
  | CSIDriver
  | CSIStorageCapacity
  | VolumeAttachment
  | PriorityClass
  | RuntimeClass
  | PodDisruptionBudget
  | ResourceQuota
  | LimitRange
  | DeviceClass
  | DeviceTaintRule
  | ResourceSlice
  | ResourceClaim
  | ResourceClaimTemplate
  | Service
  | Event
  | ConfigMap;

export type BuiltInKind = BuiltInObject["kind"];
export type ObjectOfKind<Kind extends BuiltInKind> = Extract<BuiltInObject, { kind: Kind }>;

export interface KindInfo {
  apiVersion: string;
  plural: string;
  namespaced: boolean;
}

const inNamespace = (apiVersion: string, plural: string): KindInfo => ({ apiVersion, plural, namespaced: true });
const clusterWide = (apiVersion: string, plural: string): KindInfo => ({ apiVersion, plural, namespaced: false });

export const BUILT_IN_KINDS: Readonly<Record<BuiltInKind, KindInfo>> = {
  Namespace: clusterWide("v1", "namespaces"),
  Node: clusterWide("v1", "nodes"),
  Pod: inNamespace("v1", "pods"),
  Deployment: inNamespace("apps/v1", "deployments"),
  ReplicaSet: inNamespace("apps/v1", "replicasets"),
  ReplicationController: inNamespace("v1", "replicationcontrollers"),
  StatefulSet: inNamespace("apps/v1", "statefulsets"),
  DaemonSet: inNamespace("apps/v1", "daemonsets"),
  Job: inNamespace("batch/v1", "jobs"),
  CronJob: inNamespace("batch/v1", "cronjobs"),
  PersistentVolume: clusterWide("v1", "persistentvolumes"),
  PersistentVolumeClaim: inNamespace("v1", "persistentvolumeclaims"),
  StorageClass: clusterWide("storage.k8s.io/v1", "storageclasses"),
  CSINode: clusterWide("storage.k8s.io/v1", "csinodes"),
  CSIDriver: clusterWide("storage.k8s.io/v1", "csidrivers"),
  CSIStorageCapacity: inNamespace("storage.k8s.io/v1", "csistoragecapacities"),
  VolumeAttachment: clusterWide("storage.k8s.io/v1", "volumeattachments"),
  PriorityClass: clusterWide("scheduling.k8s.io/v1", "priorityclasses"),
  RuntimeClass: clusterWide("node.k8s.io/v1", "runtimeclasses"),
  PodDisruptionBudget: inNamespace("policy/v1", "poddisruptionbudgets"),
  ResourceQuota: inNamespace("v1", "resourcequotas"),
  LimitRange: inNamespace("v1", "limitranges"),
  DeviceClass: clusterWide("resource.k8s.io/v1", "deviceclasses"),
  DeviceTaintRule: clusterWide("resource.k8s.io/v1", "devicetaintrules"),
  ResourceSlice: clusterWide("resource.k8s.io/v1", "resourceslices"),
  ResourceClaim: inNamespace("resource.k8s.io/v1", "resourceclaims"),
  ResourceClaimTemplate: inNamespace("resource.k8s.io/v1", "resourceclaimtemplates"),
  Service: inNamespace("v1", "services"),
  Event: inNamespace("v1", "events"),
  ConfigMap: inNamespace("v1", "configmaps"),
};

/** A built-in kind's name, or `Kind.group` for any other, since two groups may use the same kind name. */
export type KindKey = string;

export interface ObjectRef {
  kind: KindKey;
  namespace?: string;
  name: string;
}

export function apiGroup(apiVersion: string): string {
  const slash = apiVersion.indexOf("/");
  return slash < 0 ? "" : apiVersion.slice(0, slash);
}

export function isBuiltInKind(kind: KindKey): kind is BuiltInKind {
  return Object.hasOwn(BUILT_IN_KINDS, kind);
}

export function kindKey({ apiVersion, kind }: { apiVersion: string; kind: string }): KindKey {
  const group = apiGroup(apiVersion);
  if (group === "" || (isBuiltInKind(kind) && apiGroup(BUILT_IN_KINDS[kind].apiVersion) === group)) return kind;
  return `${kind}.${group}`;
}

export function isKind<Kind extends BuiltInKind>(object: KubeObject, kind: Kind): object is ObjectOfKind<Kind> {
  return object.kind === kind && kindKey(object) === kind;
}

export function refOf(object: KubeObject): ObjectRef {
  return { kind: kindKey(object), namespace: object.metadata.namespace, name: object.metadata.name };
}

/** `namespace/name`, or the bare name of a cluster-wide object. */
export function fullName({ metadata: { namespace, name } }: KubeObject): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function namesOf(objects: readonly KubeObject[]): string[] {
  return objects.map(({ metadata }) => metadata.name);
}

export function namespaceOf(object: KubeObject): string {
  return object.metadata.namespace ?? "default";
}
