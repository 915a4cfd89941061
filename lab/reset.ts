import { type Api, ignoreNotFound, type KubeObject } from "./api";
import { collectionPath, listAll, type Resource, schedulingResources } from "./resources";
import { until } from "./until";

function isBuiltIn({ kind, metadata: { name } }: KubeObject): boolean {
  if (kind === "Namespace") return name === "default" || /^kube-(system|public|node-lease)$/.test(name);
  if (kind === "ConfigMap") return /^(kube-apiserver-|extension-apiserver-)/.test(name);
  if (kind === "ServiceAccount") return name === "default";
  return kind === "PriorityClass" && name.startsWith("system-");
}

async function remove(api: Api, resource: Resource, { metadata }: KubeObject): Promise<void> {
  const path = `${collectionPath(resource, metadata.namespace)}/${metadata.name}`;
  if (metadata.finalizers) await api("PATCH", path, { metadata: { finalizers: null } });
  await api("DELETE", path, { gracePeriodSeconds: 0, propagationPolicy: "Background" });
  if (resource.kind !== "Namespace") return;
  const finalized = { apiVersion: "v1", kind: "Namespace", metadata: { name: metadata.name }, spec: {} };
  await api("PUT", `${path}/finalize`, finalized);
}

/** Deletes every object of these kinds that the control plane did not make for itself, finalizers or not. */
export async function clear(api: Api, resources: Resource[]): Promise<void> {
  // Controllers may still be making objects, so only a sweep that finds nothing is the last.
  await until("the cluster to empty", async () => {
    let found = 0;
    for (const resource of resources) {
      const objects = ((await listAll(api, resource).catch(ignoreNotFound)) ?? []).filter((item) => !isBuiltIn(item));
      await Promise.all(objects.map((object) => remove(api, resource, object).catch(ignoreNotFound)));
      found += objects.length;
    }
    return found === 0;
  });
}

/** Helm keeps its releases in Secrets, and charts bring their own accounts. */
const CHART_RESOURCES: Resource[] = ["Secret", "ServiceAccount"].map((kind) => ({
  apiVersion: "v1",
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: true,
}));

/** Removes all that bears on scheduling, custom resources, namespaces and Helm releases. Roles and services stay. */
export async function reset(api: Api): Promise<void> {
  const resources = await schedulingResources(api);
  await clear(api, [...resources.filter(({ kind }) => kind !== "Namespace"), ...CHART_RESOURCES]);
  await clear(
    api,
    resources.filter(({ kind }) => kind === "Namespace"),
  );
}
