import { valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { labelValue } from "@/lib/k8s/selectors";
import { type FieldEdit, startsWith } from "../plan/fields";
import { parsePath } from "./catalogue/layouts";
import { operatorEntry } from "./catalogue/lookup";
import type { Owner } from "./lineage";

/** The resource from which this one takes its pod template, as a Strimzi node pool does from its Kafka. */
export function inheritedFrom(cluster: Cluster, owner: Owner): Pick<Owner, "apiVersion" | "kind" | "name"> | undefined {
  const { apiVersion, object } = owner;
  const inherits = operatorEntry(cluster, owner)?.inherits;
  if (!inherits || valueAt(object, parsePath(inherits.unless)) !== undefined) return undefined;
  const name = labelValue(object?.metadata.labels, inherits.nameLabel);
  return name ? { apiVersion, kind: inherits.kind, name } : undefined;
}

/** Setting one field of an inherited template would replace all of it. An unread resource may inherit too. */
export function replacesInherited(cluster: Cluster, owner: Owner, { path }: FieldEdit): boolean {
  const inherits = operatorEntry(cluster, owner)?.inherits;
  if (!inherits || !startsWith(path, parsePath(inherits.unless))) return false;
  return !owner.object || inheritedFrom(cluster, owner) !== undefined;
}
