import { isRecord, type JsonObject, recordOf } from "@/lib/base/json-tree";
import { apiGroup, BUILT_IN_KINDS, type BuiltInKind, isBuiltInKind, type KindKey, kindKey } from "../kinds";
import type { KubeObject, ObjectMeta } from "../types/meta";
import { slimCustomResource, slimDefinition } from "./custom-resource";
import { deviceClass, deviceTaintRule, resourceClaim, resourceClaimTemplate, resourceSlice } from "./device";
import { note, objectMeta, podMeta } from "./meta";
import { namespace, node } from "./node";
import { NODE_GROUP_KINDS, nodeGroup } from "./node-groups";
import { pod } from "./pod";
import { limitRange, podDisruptionBudget, priorityClass, resourceQuota, runtimeClass } from "./policy";
import { QUEUE_BODIES } from "./queues";
import { Malformed, type Optional } from "./readers";
import { configMap, event } from "./records";
import { service } from "./service";
import * as storage from "./storage";
import * as workload from "./workload";

export const DEFINITION_KIND = "CustomResourceDefinition.apiextensions.k8s.io";
const OWN_GROUP = "podfit.dev";

const BODIES: Readonly<Record<BuiltInKind, Optional<object>>> = {
  Namespace: namespace,
  Node: node,
  Pod: pod,
  Deployment: workload.deployment,
  ReplicaSet: workload.replicaSet,
  ReplicationController: workload.replicationController,
  StatefulSet: workload.statefulSet,
  DaemonSet: workload.daemonSet,
  Job: workload.job,
  CronJob: workload.cronJob,
  PersistentVolume: storage.persistentVolume,
  PersistentVolumeClaim: storage.persistentVolumeClaim,
  StorageClass: storage.storageClass,
  CSINode: storage.csiNode,
  CSIDriver: storage.csiDriver,
  CSIStorageCapacity: storage.csiStorageCapacity,
  VolumeAttachment: storage.volumeAttachment,
  PriorityClass: priorityClass,
  RuntimeClass: runtimeClass,
  PodDisruptionBudget: podDisruptionBudget,
  ResourceQuota: resourceQuota,
  LimitRange: limitRange,
  DeviceClass: deviceClass,
  DeviceTaintRule: deviceTaintRule,
  ResourceSlice: resourceSlice,
  ResourceClaim: resourceClaim,
  ResourceClaimTemplate: resourceClaimTemplate,
  Service: service,
  Event: event,
  ConfigMap: configMap,
};

/** Kubernetes' own groups. Their kinds that podfit has no type for, such as Secret, have no bearing on placement. */
const KUBERNETES_GROUP =
  /^(|apps|batch|policy|autoscaling|(admissionregistration|apiregistration|certificates|coordination|discovery|flowcontrol\.apiserver|networking|rbac\.authorization|resource|storage)\.k8s\.io)$/;

/** The type under which a raw object is stored. Both event APIs describe the same events. */
export function storedType(raw: JsonObject): { apiVersion: string; kind: string } | undefined {
  const { kind, apiVersion } = raw;
  if (typeof kind !== "string" || kind === "") return undefined;
  const written = typeof apiVersion === "string" ? apiVersion : "";
  if (!isBuiltInKind(kind)) return { apiVersion: written, kind };
  const current = BUILT_IN_KINDS[kind].apiVersion;
  const isBuiltIn = ["", "events.k8s.io", apiGroup(current)].includes(apiGroup(written));
  return { apiVersion: isBuiltIn ? current : written, kind };
}

function isNodeGroupKind(key: KindKey): boolean {
  return NODE_GROUP_KINDS.some((type) => kindKey(type) === key);
}

function refuseMisspelt(kind: string): undefined {
  const letters = kind.normalize("NFKC").replace(/\W/g, "").toLowerCase();
  const meant = Object.keys(BUILT_IN_KINDS).find((known) => known.toLowerCase() === letters);
  if (meant && meant !== kind) throw new Malformed(`must be written ${meant}`).within(".kind");
}

function customBody(raw: JsonObject, key: KindKey, group: string): object | undefined {
  if (KUBERNETES_GROUP.test(group)) return refuseMisspelt(String(raw.kind));
  if (key === DEFINITION_KIND) return slimDefinition(raw);
  if (Object.hasOwn(QUEUE_BODIES, key)) return QUEUE_BODIES[key]?.(raw);
  return isNodeGroupKind(key) ? nodeGroup(raw) : slimCustomResource(raw);
}

function metadataOf(raw: JsonObject, key: KindKey): ObjectMeta {
  const written = recordOf(raw.metadata);
  const named = written.name || !written.generateName ? written : { ...written, name: `${written.generateName}xxxxx` };
  try {
    const metadata = (key === "Pod" || key === "Event" ? podMeta : objectMeta)(named) as ObjectMeta;
    if (!isBuiltInKind(key)) return metadata;
    if (BUILT_IN_KINDS[key].namespaced) metadata.namespace ??= "default";
    else if (metadata.namespace !== undefined) delete metadata.namespace;
    return metadata;
  } catch (error) {
    throw error instanceof Malformed ? error.within(".metadata") : error;
  }
}

function reduce(raw: JsonObject): KubeObject | undefined {
  const type = storedType(raw);
  if (!type) throw new Malformed("is missing").within(".kind");
  const key = kindKey(type);
  const group = apiGroup(type.apiVersion);
  if (group === OWN_GROUP) return { ...raw, ...type, metadata: metadataOf(raw, key) };
  const body = isBuiltInKind(key) ? BODIES[key](raw) : customBody(raw, key, group);
  return body && Object.assign({ apiVersion: type.apiVersion, kind: type.kind, metadata: metadataOf(raw, key) }, body);
}

function describeRaw(raw: JsonObject): string {
  const { namespace, name } = recordOf(raw.metadata);
  const fullName = [note(namespace), note(name)].filter(Boolean).join("/");
  return `${note(raw.kind) ?? "An object"} ${fullName}`.trim();
}

/**
 * Reduces an object to the fields that bear on placement, by allow-list. Gives nothing for an object that has no
 * bearing, or for a malformed one, of which `onMalformed` is told: "Pod a/b: spec.containers is not a list".
 */
export function slim(raw: unknown, onMalformed?: (fault: string) => void): KubeObject | undefined {
  if (!isRecord(raw)) return undefined;
  try {
    return reduce(raw);
  } catch (error) {
    const fault = error instanceof Malformed ? `${error.path.slice(1)} ${error.message}` : "it has an unexpected form";
    onMalformed?.(`${describeRaw(raw)}: ${fault}`);
    return undefined;
  }
}
