import { UserError } from "@/lib/base/errors";
import { recordOf } from "@/lib/base/json-tree";
import type { TracedObject } from "@/lib/fix/chart/paths";
import { apiGroup, BUILT_IN_KINDS, isBuiltInKind, isKind, kindKey } from "@/lib/k8s/kinds";
import { NODE_GROUP_KINDS } from "@/lib/k8s/readers/node-groups";
import { DEFINITION_KIND, slim } from "@/lib/k8s/readers/slim";
import { MOST_PODS } from "@/lib/k8s/readers/workload";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { isWorkload, replicasOf } from "@/lib/k8s/workloads";
import { BadManifest, type Manifest, type ManifestFile, parseManifests } from "./documents";
import { pathInFault } from "./locate";

/** Something that makes pods, or is one. */
export type Runnable = Workload | Pod;

export interface Item<Reduced extends KubeObject = KubeObject> {
  manifest: Manifest;
  object: Reduced;
}

export interface Input {
  runnables: Item<Runnable>[];
  /** Claims, classes, namespaces, quotas and the like, which the pods are judged with. */
  supporting: Item[];
  custom: Item[];
  /** Of the objects that have no bearing on placement. */
  skippedKinds: string[];
  /** The namespaces and ServiceAccounts in it, as in `Namespace shop` and `ServiceAccount shop/web`. */
  created: Set<string>;
  /** If podfit rendered it from a chart: the values that reach each object. */
  traced?: TracedObject[];
}

const OTHER_SUPPORTING_KINDS = [DEFINITION_KIND, ...NODE_GROUP_KINDS.map(kindKey)];

/** A manifest's status, if it was copied from a cluster, says nothing of what would happen now. */
export function reduce(manifest: Manifest, namespace: string | undefined): KubeObject | undefined {
  const { status, ...raw } = manifest.raw;
  const metadata = recordOf(raw.metadata);
  const placed = { ...raw, metadata: { ...metadata, namespace: metadata.namespace || namespace } };
  return slim(raw.kind === "Node" ? { ...placed, status } : placed, (fault) => {
    throw new BadManifest(manifest.locate(pathInFault(fault)), `${fault}.`);
  });
}

export function isRunnable(object: KubeObject): object is Runnable {
  return isWorkload(object) || isKind(object, "Pod");
}

function refuseRetiredVersion({ raw: { apiVersion, kind }, locate }: Manifest): void {
  if (typeof kind !== "string" || !isBuiltInKind(kind) || typeof apiVersion !== "string") return;
  const current = BUILT_IN_KINDS[kind].apiVersion;
  const isOld =
    /^(apps|batch|extensions)$/.test(apiGroup(apiVersion)) || (apiVersion === "v1" && apiGroup(current) !== "");
  if (isOld && apiVersion !== current) {
    throw new BadManifest(
      locate(["apiVersion"]),
      `no cluster serves ${kind} as ${apiVersion}. Write apiVersion: ${current}.`,
    );
  }
}

/** Each count is within the limit by now, but many together need not be. */
function refuseTooManyPods(runnables: Item<Runnable>[]): void {
  let total = 0;
  for (const { manifest, object } of runnables) {
    total += (isWorkload(object) ? replicasOf(object) : undefined) ?? 1;
    if (total <= MOST_PODS) continue;
    const fault = `the manifests up to here make ${total} pods, and podfit takes at most ${MOST_PODS.toLocaleString("en-US")}.`;
    throw new BadManifest(manifest.locate([]), fault);
  }
}

/** `namespace` is for objects that name none, as with `kubectl apply -n`. */
export function readInput(files: readonly ManifestFile[], namespace: string | undefined): Input {
  const manifests = files.flatMap(parseManifests);
  if (manifests.length === 0) {
    throw new UserError(`There is no Kubernetes object in ${files.map(({ name }) => name).join(", ")}.`);
  }
  const input: Input = { runnables: [], supporting: [], custom: [], skippedKinds: [], created: new Set() };
  for (const manifest of manifests) {
    refuseRetiredVersion(manifest);
    const object = reduce(manifest, namespace);
    const { name, namespace: own } = recordOf(manifest.raw.metadata);
    if (manifest.raw.kind === "Namespace") input.created.add(`Namespace ${name}`);
    if (manifest.raw.kind === "ServiceAccount")
      input.created.add(`ServiceAccount ${own || namespace || "default"}/${name}`);
    const key = object && kindKey(object);
    if (!object || !key) input.skippedKinds.push(String(manifest.raw.kind));
    else if (isRunnable(object)) input.runnables.push({ manifest, object });
    else if (isBuiltInKind(key) || OTHER_SUPPORTING_KINDS.includes(key)) input.supporting.push({ manifest, object });
    else input.custom.push({ manifest, object });
    // A Service is read only for its selector, which default spread constraints use. Nothing about it is checked.
    if (key === "Service") input.skippedKinds.push(key);
  }
  refuseTooManyPods(input.runnables);
  return input;
}
