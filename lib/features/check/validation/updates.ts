import { isRecord, isSameJson, valueAt } from "@/lib/base/json-tree";
import { code } from "@/lib/base/prose";
import { claimSize } from "@/lib/k8s/claims";
import { isKind } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { PodTemplate } from "@/lib/k8s/types/pod";
import type { Job, StatefulSet } from "@/lib/k8s/types/workload";
import { essence } from "../manifests/apply";
import type { Field, Refusals } from "./field";

/** Fields that cannot change, each with the value that the API server gives it when it is left out. */
const IMMUTABLE: Readonly<Record<string, Record<string, unknown>>> = {
  Deployment: { "spec.selector": undefined },
  ReplicaSet: { "spec.selector": undefined },
  DaemonSet: { "spec.selector": undefined },
  StatefulSet: {
    "spec.selector": undefined,
    "spec.serviceName": undefined,
    "spec.podManagementPolicy": "OrderedReady",
  },
  Job: { "spec.completionMode": undefined, "spec.backoffLimitPerIndex": undefined },
  PersistentVolumeClaim: { "spec.storageClassName": undefined, "spec.accessModes": undefined },
  StorageClass: { provisioner: undefined, volumeBindingMode: "Immediate" },
  PriorityClass: { value: undefined },
};

/** Helm and Argo CD delete a hook before they create it again, and Flux and Argo CD can be told to for any object. */
function isRecreated(root: Field): boolean {
  const annotations = root.at("metadata", "annotations");
  const marks = ["helm.sh/hook", "argocd.argoproj.io/hook", "kustomize.toolkit.fluxcd.io/force"];
  return (
    marks.some((key) => annotations.at(key).exists) ||
    /Force=true/.test(annotations.at("argocd.argoproj.io/sync-options").text)
  );
}

/** Snapshots from earlier releases lack these fields, so a difference in them proves nothing. */
function comparable({ metadata, spec }: PodTemplate): unknown {
  const volumes = spec.volumes?.filter(({ emptyDir, hostPath }) => !emptyDir && !hostPath);
  return essence({ metadata, spec: { ...spec, volumes, restartPolicy: undefined, serviceAccountName: undefined } });
}

function changedInJob(next: Job, previous: Job): string[] {
  const { completions = previous.spec.completions, completionMode } = next.spec;
  const isSameTemplate =
    previous.spec.suspend || isSameJson(comparable(next.spec.template), comparable(previous.spec.template));
  return [
    ...(isSameTemplate ? [] : ["spec.template"]),
    ...(completionMode === "Indexed" || completions === previous.spec.completions ? [] : ["spec.completions"]),
  ];
}

function claimsOf({ spec }: StatefulSet): unknown {
  return (
    spec.volumeClaimTemplates?.map(({ metadata, spec }) => [
      metadata.name,
      spec.storageClassName,
      spec.accessModes,
      essence(spec.resources ?? {}),
    ]) ?? []
  );
}

/** A live pod also has what admission added, so only what the manifest states is compared. */
function isWithin(stated: unknown, live: unknown): boolean {
  if (Array.isArray(stated)) return stated.every((item, index) => isWithin(item, valueAt(live, [index])));
  if (isRecord(stated)) return Object.entries(stated).every(([key, value]) => isWithin(value, valueAt(live, [key])));
  return stated === undefined || stated === live;
}

function changedInPod(next: KubeObject, previous: KubeObject): string[] {
  const fixedPart = (pod: KubeObject, field: string): unknown =>
    essence(
      JSON.parse(JSON.stringify([valueAt(pod, ["spec", field])]), (key, value) =>
        key === "image" ? undefined : value,
      ),
    );
  const isStated = (field: string): boolean => valueAt(next, ["spec", field]) !== undefined;
  return ["nodeSelector", "affinity", "topologySpreadConstraints", "containers", "priorityClassName", "nodeName"]
    .filter((field) => isStated(field) && !isWithin(fixedPart(next, field), fixedPart(previous, field)))
    .map((field) => `spec.${field}`);
}

function changedFields(next: KubeObject, previous: KubeObject): string[] {
  const plain = Object.entries(IMMUTABLE[next.kind] ?? {}).flatMap(([path, byDefault]) => {
    const [now, then] = [next, previous].map((object) => valueAt(object, path.split(".")) ?? byDefault);
    return now !== undefined && then !== undefined && !isSameJson(essence([now]), essence([then])) ? path : [];
  });
  if (isKind(next, "Job")) return [...plain, ...changedInJob(next, previous as Job)];
  if (isKind(next, "Pod")) return valueAt(previous, ["spec", "schedulingGates", 0]) ? [] : changedInPod(next, previous);
  const hasOtherClaims = isKind(next, "StatefulSet") && !isSameJson(claimsOf(next), claimsOf(previous as StatefulSet));
  return hasOtherClaims ? [...plain, "spec.volumeClaimTemplates"] : plain;
}

/** What cannot be changed in an object that exists. Both versions are reduced, and `root` is the new one as written. */
export function* updateRefusals(root: Field, next: KubeObject, previous: KubeObject): Refusals {
  if (isRecreated(root)) return;
  const name = `${next.kind} ${code(next.metadata.name)}`;
  const way =
    next.kind === "PersistentVolumeClaim" ? "Use a claim with another name" : "Delete that first, or use another name";
  const complaint = `cannot be changed, and differs from that of the ${name} that exists. ${way}`;
  for (const path of changedFields(next, previous)) yield root.at(...path.split(".")).refuse(complaint);
  if (isKind(next, "PersistentVolumeClaim") && claimSize(next) < claimSize(previous as typeof next)) {
    yield root
      .at("spec", "resources", "requests", "storage")
      .refuse(`is less than ${name} has, and a claim cannot shrink`);
  }
}
