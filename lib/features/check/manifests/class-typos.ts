import { nearNames } from "@/lib/base/did-you-mean";
import { formatPath, type JsonObject } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { withFields } from "@/lib/fix/plan/fields";
import { claimNames, isDefaultClass } from "@/lib/k8s/claims";
import type { Pod } from "@/lib/k8s/types/pod";
import { templatePath } from "@/lib/k8s/workloads";
import { Field } from "../validation/field";
import type { Item, Runnable } from "./input";

/** A manifest that names a storage class which does not exist, and the same with the likeliest one that does. */
export interface ClassTypo {
  item: Item;
  written: string;
  meant: string;
  /** Whether `meant` is close to what was written. Otherwise it is the default class. */
  isNear: boolean;
  paths: string[];
  corrected: JsonObject;
}

function classFields({ manifest, object: { kind } }: Item): Field[] {
  const root = new Field(manifest.raw);
  const volumes = (kind === "Pod" ? root : root.at(...templatePath(kind))).at("spec", "volumes").items;
  const claims = [
    ...(kind === "PersistentVolumeClaim" ? [root] : root.at("spec", "volumeClaimTemplates").items),
    ...volumes.map((volume) => volume.at("ephemeral", "volumeClaimTemplate")),
  ];
  return claims.map((claim) => claim.at("spec", "storageClassName"));
}

/** `newClaims` are the claims of the input that the cluster does not have yet. */
export function classTypo(
  cluster: Cluster,
  workload: Item<Runnable>,
  pod: Pod,
  newClaims: Item[],
): ClassTypo | undefined {
  const classes = cluster.list("StorageClass");
  const names = classes.map(({ metadata }) => metadata.name);
  const used = newClaims.filter(
    ({ object }) =>
      object.metadata.namespace === pod.metadata.namespace && claimNames(pod).includes(object.metadata.name),
  );
  for (const item of cluster.gap("StorageClass") ? [] : [workload, ...used]) {
    const fields = classFields(item);
    const written = fields.find(({ text }) => text && !cluster.get("StorageClass", text))?.text;
    if (!written) continue;
    const [near] = nearNames(written, names);
    const meant = near?.name ?? classes.find(isDefaultClass)?.metadata.name;
    if (!meant) continue;
    const paths = fields.filter(({ text }) => text === written).map(({ path }) => path);
    const corrected = withFields(
      item.manifest.raw,
      paths.map((path) => ({ path, value: meant })),
    );
    return { item, written, meant, isNear: near !== undefined, paths: paths.map(formatPath), corrected };
  }
  return undefined;
}
