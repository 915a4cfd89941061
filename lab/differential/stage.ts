import type { KubeObject } from "../api";
import type { Lab } from "../lab";
import { clear } from "../reset";
import { dump, schedulingResources } from "../resources";
import { CLASSES } from "./generate/cluster";
import { NAMESPACES } from "./generate/vocabulary";
import { awaitScheduler, SENTINEL } from "./sentinel";

/** Replaces the lab's cluster with these objects, and gives them back as the API server stored them. */
export type Stage = (objects: KubeObject[]) => Promise<KubeObject[]>;

/** Admission caches these, so they are made once and kept. */
const KEPT = ["Namespace", "PriorityClass", "RuntimeClass"];
const NEVER_GENERATED = /^(Event|ConfigMap|.*Job|Deployment|.*Set|ResourceQuota|LimitRange|.*Template|.*Definition)$/;

function namespace(name: string, labels?: Record<string, string>): KubeObject {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
}

/** Takes over an empty lab that has no controllers and holds its pods. */
export async function prepareStage(lab: Lab): Promise<Stage> {
  const { api } = lab;
  const resources = (await schedulingResources(api)).filter(({ kind }) => !NEVER_GENERATED.test(kind));
  const replaced = resources.filter(({ kind }) => !KEPT.includes(kind));
  const relabel = (object: KubeObject): Promise<unknown> =>
    api("PUT", `/api/v1/namespaces/${object.metadata.name}`, object);
  await lab.create([...CLASSES, ...[...NAMESPACES, SENTINEL].map((name) => namespace(name))]);
  let staged = 0;

  return async (objects) => {
    const mark = `${SENTINEL}-${staged++}`;
    await clear(api, replaced);
    await Promise.all(objects.filter(({ kind }) => kind === "Namespace").map(relabel));
    await relabel(namespace(SENTINEL, { [SENTINEL]: mark }));
    await lab.create(objects.filter(({ kind }) => kind !== "Namespace"));
    await awaitScheduler(lab, mark);
    return dump(api, resources);
  };
}
